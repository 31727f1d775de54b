import type { EpochMilliseconds } from '../../cpu/clock'
import { allocate, columnsOf, MAX_SEGMENT_EVENTS, MAX_SEGMENT_SIZE, type SegmentData } from './format'
import type { ValueWriter } from './value-writer'

interface Triple {
  second: string
  third: string
  number: number
  next: Triple | undefined
}

/** Enough for the stages and statuses of one event type; beyond it a triple is written again. */
const TRIPLES_PER_FIRST = 12

/** Collects the columns of a segment. The caller writes each event's body through `values`. */
export class SegmentWriter {
  private times: number[] = []
  private offsets: number[] = []
  private kinds: number[] = []
  private subjects: number[] = []
  private triples: number[] = []
  private tripleByFirst = new Map<string, Triple>()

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

  triple(first: string, second: string, third: string): number {
    const known = this.tripleByFirst.get(first)
    let searched = 0
    for (let triple = known; triple && searched < TRIPLES_PER_FIRST; triple = triple.next, searched++) {
      if (triple.second === second && triple.third === third) return triple.number
    }
    const { values, triples } = this
    const number = triples.length / 3
    triples.push(values.intern(first), values.intern(second), values.intern(third))
    this.tripleByFirst.set(first, { second, third, number, next: known })
    return number
  }

  /** Enters an event whose body has been written from `offset` on. */
  addEvent(time: EpochMilliseconds, kind: number, subject: number, offset: number): void {
    this.times.push(time)
    this.offsets.push(offset)
    this.kinds.push(kind)
    this.subjects.push(subject)
  }

  /** Returns the segment, and starts the next. */
  finish(): SegmentData {
    const { values } = this
    const buffer = allocate({
      events: this.count,
      strings: values.strings.length,
      triples: this.triples.length,
      shapes: values.shapes.length,
      body: values.length,
    })
    const columns = columnsOf(buffer)
    columns.times.set(this.times)
    columns.offsets.set(this.offsets)
    columns.kinds.set(this.kinds)
    columns.subjects.set(this.subjects)
    columns.triples.set(this.triples)
    columns.shapes.set(values.shapes)
    columns.body.set(values.bytes.subarray(0, values.length))
    let end = 0
    values.strings.forEach((text, number) => (columns.stringEnds[number] = end += text.length))
    const text = values.strings.join('')

    values.reset()
    this.times = []
    this.offsets = []
    this.kinds = []
    this.subjects = []
    this.triples = []
    this.tripleByFirst = new Map()
    return { buffer, text }
  }
}
