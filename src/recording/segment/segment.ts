import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { CPUEvent } from '../../model/events'
import { type Columns, columnsOf, Field, type SegmentData, Tag } from './format'
import { type Kind, kindOf, valueCount } from './kind'
import type { Picker } from './picker'
import { ValueReader } from './value-reader'

export const Part = { Id: 0, Type: 1, CorrelationId: 2 } as const
export type Part = (typeof Part)[keyof typeof Part]

/** Reads one segment. Indexes count its events from 0. */
export class Segment {
  readonly count: number
  readonly columns: Columns
  readonly kinds: readonly Kind[]
  readonly reader: ValueReader
  readonly firstTime: EpochMilliseconds
  readonly lastTime: EpochMilliseconds

  private readonly plans: ((number[] | undefined)[] | undefined)[] = []

  /** Throws if `data` is not a whole segment. */
  constructor(readonly data: SegmentData) {
    this.columns = columnsOf(data.buffer)
    const { times, stringEnds, kindTexts } = this.columns
    if ((stringEnds.at(-1) ?? 0) !== data.text.length) throw new Error("The segment's text is cut off.")
    this.count = times.length
    this.reader = new ValueReader(this.columns, data.text)
    this.kinds = Array.from(kindTexts, (number) => kindOf(this.reader.cut(number)))
    this.firstTime = least(times)
    this.lastTime = most(times)
  }

  get size(): number {
    return this.data.buffer.byteLength + this.data.text.length
  }

  get subjectCount(): number {
    return this.columns.subjectTexts.length / 3
  }

  subjectText(subject: number, part: Part): string {
    return this.reader.stringAt(this.columns.subjectTexts[subject * 3 + part])
  }

  subjectIs(subject: number, part: Part, text: string): boolean {
    const { subjectTexts, stringEnds } = this.columns
    const number = subjectTexts[subject * 3 + part]
    const start = number === 0 ? 0 : stringEnds[number - 1]
    return stringEnds[number] - start === text.length && this.data.text.startsWith(text, start)
  }

  kindAt(index: number): Kind {
    return this.kinds[this.columns.kinds[index]]
  }

  idAt(index: number): [prefix: string, number: number] {
    const { idRuns } = this.columns
    const run = lastUpTo(idRuns, 3, index) * 3
    const first = idRuns[run + 2]
    return [this.reader.stringAt(idRuns[run + 1]), first && first + index - idRuns[run]]
  }

  latencyAt(index: number): Milliseconds | undefined {
    const { latencies, latencyEvents } = this.columns
    return this.kindAt(index).fields & Field.Latency
      ? latencies[lastUpTo(latencyEvents, 1, index)]
      : undefined
  }

  field(index: number, field: number): unknown {
    const kind = this.kindAt(index)
    if (field === Field.Metadata && kind.tags) return { tags: [...kind.tags] }
    if (!this.seek(index, kind, field)) return undefined
    return field === Field.Payload ? this.payload(index, kind) : this.reader.value()
  }

  pick(index: number, field: number, picker: Picker): readonly unknown[] {
    const { reader } = this
    const { values, keys } = picker
    const kind = this.kindAt(index)
    const isInBody = this.seek(index, kind, field)
    if (field === Field.Payload && kind.template) {
      kind.template.pick(reader, this.columns.times[index], picker)
      return values
    }
    for (let slot = 0; slot < values.length; slot++) values[slot] = undefined
    if (field === Field.Metadata && kind.tags && keys.includes('tags'))
      values[keys.indexOf('tags')] = kind.tags
    if (!isInBody || reader.tag() !== Tag.Object) return values
    const plans = (this.plans[picker.number] ??= [])
    reader.valuesInto(values, (plans[reader.operand] ??= picker.slotsOf(reader.keysOf(reader.operand))))
    return values
  }

  /** Where in the body a field starts, or the value of one of its keys; −1 if it is not there. */
  offsetOf(index: number, field: number, key?: string): number {
    const { reader } = this
    if (!this.seek(index, this.kindAt(index), field)) return -1
    if (key === undefined) return reader.offset
    const place = reader.tag() === Tag.Object ? reader.keysOf(reader.operand).indexOf(key) : -1
    reader.skip(place)
    return place < 0 ? -1 : reader.offset
  }

  event(index: number): CPUEvent {
    const { reader, columns } = this
    const kind = this.kindAt(index)
    const { fields } = kind
    const subject = columns.subjects[index]
    const [prefix, number] = this.idAt(index)
    const event = {
      eventId: number ? prefix + number : prefix,
      eventType: kind.type,
      timestamp: columns.times[index],
      instructionId: this.subjectText(subject, Part.Id),
      instructionType: this.subjectText(subject, Part.Type),
      correlationId: this.subjectText(subject, Part.CorrelationId),
      pipelineStage: kind.stage,
      instructionStatus: kind.status,
    } as CPUEvent
    reader.offset = columns.offsets[index]
    if (fields & Field.Latency) event.latency = this.latencyAt(index)
    if (fields & Field.Duration) event.duration = reader.value() as CPUEvent['duration']
    if (fields & Field.Metadata) event.metadata = reader.value() as CPUEvent['metadata']
    else if (kind.tags) event.metadata = { tags: [...kind.tags] }
    if (fields & Field.CallSource) event.callSource = reader.value() as CPUEvent['callSource']
    if (fields & Field.Payload) event.payload = this.payload(index, kind)
    return fields & Field.UnknownFields ? { ...event, ...(reader.value() as object) } : event
  }

  private payload(index: number, { template }: Kind): unknown {
    return template ? template.fill(this.reader, this.columns.times[index]) : this.reader.value()
  }

  private seek(index: number, { fields }: Kind, field: number): boolean {
    if (!(fields & field)) return false
    this.reader.offset = this.columns.offsets[index]
    this.reader.skip(valueCount(fields & (field - 1)))
    return true
  }
}

/**
 * Finds the last record whose first number is at most `value`. Records have `stride` numbers, and ascend by the first.
 */
function lastUpTo(records: Uint16Array | Uint32Array, stride: number, value: number): number {
  let low = 0
  for (let high = records.length / stride - 1; low < high;) {
    const middle = (low + high + 1) >> 1
    if (records[middle * stride] <= value) low = middle
    else high = middle - 1
  }
  return low
}

function least(values: Float64Array): number {
  let found = Infinity
  for (let index = 0; index < values.length; index++) if (values[index] < found) found = values[index]
  return found
}

function most(values: Float64Array): number {
  let found = -Infinity
  for (let index = 0; index < values.length; index++) if (values[index] > found) found = values[index]
  return found
}
