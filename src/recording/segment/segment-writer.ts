import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { byteLength, MAX_SEGMENT_EVENTS, MAX_SEGMENT_SIZE, SEGMENT_VERSION, type SegmentData } from './format'
import type { ValueWriter } from './value-writer'

interface EncodedInstruction {
  id: string
  type: string
  correlationId: string
  number: number
}

/** A column that is being written. It keeps its room from one segment to the next. */
class Column {
  length = 0
  private values = new Float64Array(256)

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Float64Array(this.length * 4)
      larger.set(this.values)
      this.values = larger
    }
    this.values[this.length++] = value
  }

  /** Empties it into `view` at `offset`, in numbers of so many bytes. Returns where they end. */
  moveTo(view: DataView, offset: number, bytes: 2 | 4 | 8): number {
    const { values, length } = this
    for (let index = 0; index < length; index++, offset += bytes) {
      if (bytes === 2) view.setUint16(offset, values[index], true)
      else if (bytes === 4) view.setUint32(offset, values[index], true)
      else view.setFloat64(offset, values[index], true)
    }
    this.length = 0
    return offset
  }
}

/** Collects the columns of a segment. The caller writes each event's body through `values`. */
export class SegmentWriter {
  private readonly times = new Column()
  private readonly latencies = new Column()
  private readonly offsets = new Column()
  private readonly kindTexts = new Column()
  private readonly subjectTexts = new Column()
  private readonly idRuns = new Column()
  private readonly kinds = new Column()
  private readonly subjects = new Column()
  private readonly latencyEvents = new Column()
  private readonly words = new Column()
  private kindNumbers = new Map<string, number>()
  private subjectsById = new Map<string, EncodedInstruction>()
  private lastSubject: EncodedInstruction | undefined
  private idPrefix: string | undefined
  private nextIdNumber = 0

  constructor(readonly values: ValueWriter) {}

  get count(): number {
    return this.times.length
  }

  get size(): number {
    return this.values.length + this.values.textLength
  }

  get isFull(): boolean {
    return this.count >= MAX_SEGMENT_EVENTS || this.size >= MAX_SEGMENT_SIZE
  }

  /** `text` is a `StoredKind` as JSON, redacted already. */
  kind(text: string): number {
    let number = this.kindNumbers.get(text)
    if (number === undefined) {
      this.kindTexts.push(this.values.addString(text))
      this.kindNumbers.set(text, (number = this.kindTexts.length - 1))
    }
    return number
  }

  subject(id: string, type: string, correlationId: string): number {
    let known = this.lastSubject?.id === id ? this.lastSubject : this.subjectsById.get(id)
    if (known?.type !== type || known.correlationId !== correlationId) {
      const { values, subjectTexts } = this
      // What can throw comes first, here and below, so that no column is left with part of an entry.
      const texts = [values.intern(id), values.intern(type), values.intern(correlationId)]
      known = { id, type, correlationId, number: subjectTexts.length / 3 }
      for (const text of texts) subjectTexts.push(text)
      this.subjectsById.set(id, known)
    }
    return (this.lastSubject = known).number
  }

  /** Gives the next event its id: `prefix`, and then `number` unless that is 0. */
  addId(prefix: string, number: number): void {
    if (prefix !== this.idPrefix || number !== this.nextIdNumber) {
      const text = this.values.intern(prefix)
      this.idRuns.push(this.count)
      this.idRuns.push(text)
      this.idRuns.push(number)
      this.idPrefix = prefix
    }
    this.nextIdNumber = number && number + 1
  }

  /** For the next event, whose kind must say that it has one. */
  addLatency(latency: Milliseconds): void {
    this.latencies.push(latency)
    this.latencyEvents.push(this.count)
  }

  /** Enters an event whose body has been written from `offset` on. */
  addEvent(time: EpochMilliseconds, kind: number, subject: number, offset: number): void {
    this.times.push(time)
    this.offsets.push(offset)
    this.kinds.push(kind)
    this.subjects.push(subject)
  }

  /** Returns the segment, and starts the next. One view serves all columns: making each costs more than filling it. */
  finish(): SegmentData {
    const { values, words } = this
    const lengths = {
      events: this.count,
      latencies: this.latencies.length,
      strings: values.strings.length,
      kinds: this.kindTexts.length,
      subjects: this.subjectTexts.length / 3,
      idRuns: this.idRuns.length / 3,
      shapes: values.shapes.length,
      body: values.length,
    }
    const view = new DataView(new ArrayBuffer(byteLength(lengths)))
    const text = values.strings.join('')
    new Uint8Array(view.buffer).set(values.bytes.subarray(0, lengths.body), view.byteLength - lengths.body)
    words.length = 0
    words.push(SEGMENT_VERSION)
    for (const name in lengths) words.push(lengths[name as keyof typeof lengths])
    words.push(0)
    let offset = words.moveTo(view, 0, 4)
    offset = this.times.moveTo(view, offset, 8)
    offset = this.latencies.moveTo(view, offset, 8)
    offset = this.offsets.moveTo(view, offset, 4)
    let end = 0
    for (const text of values.strings) words.push((end += text.length))
    offset = words.moveTo(view, offset, 4)
    offset = this.kindTexts.moveTo(view, offset, 4)
    offset = this.subjectTexts.moveTo(view, offset, 4)
    offset = this.idRuns.moveTo(view, offset, 4)
    for (const word of values.shapes) words.push(word)
    offset = words.moveTo(view, offset, 4)
    offset = this.kinds.moveTo(view, offset, 2)
    offset = this.subjects.moveTo(view, offset, 2)
    this.latencyEvents.moveTo(view, offset, 2)

    values.reset()
    this.kindNumbers = new Map()
    this.subjectsById = new Map()
    this.lastSubject = this.idPrefix = undefined
    return { buffer: view.buffer, text }
  }
}
