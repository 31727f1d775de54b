import type { EpochMilliseconds } from '../../cpu/clock'
import type { CPUEvent } from '../../cpu/events'
import { type Columns, columnsOf, Field, type SegmentData, Tag } from './format'
import { ValueReader } from './value-reader'

let pickers = 0

/** Reads a few keys of an encoded object without building the rest. */
export class Picker {
  /** The last values read, in the order of `keys`; overwritten by the next read. */
  readonly values: unknown[]
  readonly number = pickers++

  constructor(readonly keys: readonly string[]) {
    this.values = keys.map(() => undefined)
  }
}

/** Reads one segment. Indexes count its events from 0. */
export class Segment {
  readonly count: number
  readonly columns: Columns
  readonly reader: ValueReader
  readonly firstTime: EpochMilliseconds = Infinity
  readonly lastTime: EpochMilliseconds = -Infinity

  /** By picker and shape: where each of the shape's values goes, or −1. */
  private readonly plans: ((number[] | undefined)[] | undefined)[] = []

  private distinctKinds: number[] | undefined

  /** Throws if `data` is not a whole segment. */
  constructor(readonly data: SegmentData) {
    this.columns = columnsOf(data.buffer)
    const { times, stringEnds } = this.columns
    if ((stringEnds.at(-1) ?? 0) !== data.text.length) throw new Error("The segment's text is cut off.")
    this.count = times.length
    this.reader = new ValueReader(this.columns, data.text)
    let [first, last] = [Infinity, -Infinity]
    for (let index = 0; index < times.length; index++) {
      if (times[index] < first) first = times[index]
      if (times[index] > last) last = times[index]
    }
    this.firstTime = first
    this.lastTime = last
  }

  /** About the bytes it takes. */
  get size(): number {
    return this.data.buffer.byteLength + this.data.text.length
  }

  get tripleCount(): number {
    return this.columns.triples.length / 3
  }

  tripleText(triple: number, part: 0 | 1 | 2): string {
    return this.reader.stringAt(this.columns.triples[triple * 3 + part])
  }

  /** Compares in place, without making a string. */
  tripleIs(triple: number, part: 0 | 1 | 2, text: string): boolean {
    const { triples, stringEnds } = this.columns
    const number = triples[triple * 3 + part]
    const start = number === 0 ? 0 : stringEnds[number - 1]
    return stringEnds[number] - start === text.length && this.data.text.startsWith(text, start)
  }

  /** The triples that events use as their kind. There are few. */
  get kindTriples(): readonly number[] {
    return (this.distinctKinds ??= distinct(this.columns.kinds, this.tripleCount))
  }

  eventType(index: number): string {
    return this.tripleText(this.columns.kinds[index], 0)
  }

  /** Decodes one field of an event; undefined if it has none. */
  field(index: number, field: number): unknown {
    return this.seek(index, field) ? this.reader.value() : undefined
  }

  /** The values of the picker's keys in an object-valued field; undefined for those it lacks. */
  pick(index: number, field: number, picker: Picker): readonly unknown[] {
    const { reader } = this
    const { values } = picker
    for (let slot = 0; slot < values.length; slot++) values[slot] = undefined
    if (!this.seek(index, field) || reader.tag() !== Tag.Object) return values
    const plan = this.planFor(picker, reader.operand)
    for (let key = 0; key < plan.length; key++) {
      if (plan[key] < 0) reader.skip()
      else values[plan[key]] = reader.value()
    }
    return values
  }

  event(index: number): CPUEvent {
    const { reader, columns } = this
    const kind = columns.kinds[index]
    const subject = columns.subjects[index]
    reader.offset = columns.offsets[index]
    const fields = reader.byte()
    const id = reader.value() as string
    const event = {
      eventId: fields & Field.NumberedId ? `${id}${reader.value() as number}` : id,
      eventType: this.tripleText(kind, 0),
      timestamp: columns.times[index],
      instructionId: this.tripleText(subject, 0),
      instructionType: this.tripleText(subject, 1),
      correlationId: this.tripleText(subject, 2),
      pipelineStage: this.tripleText(kind, 1),
      instructionStatus: this.tripleText(kind, 2),
    } as CPUEvent
    if (fields & Field.Latency) event.latency = reader.value() as CPUEvent['latency']
    if (fields & Field.Duration) event.duration = reader.value() as CPUEvent['duration']
    if (fields & Field.Metadata) event.metadata = reader.value() as CPUEvent['metadata']
    if (fields & Field.CallSource) event.callSource = reader.value() as CPUEvent['callSource']
    if (fields & Field.Payload) event.payload = reader.value()
    return fields & Field.UnknownFields ? { ...event, ...(reader.value() as object) } : event
  }

  private seek(index: number, field: number): boolean {
    const { reader } = this
    reader.offset = this.columns.offsets[index]
    const fields = reader.byte()
    if (!(fields & field)) return false
    reader.skip(valueCount(fields & (field - 1)))
    return true
  }

  private planFor(picker: Picker, shape: number): number[] {
    const plans = (this.plans[picker.number] ??= [])
    let plan = plans[shape]
    if (!plan) {
      plan = plans[shape] = this.reader.keysOf(shape).map((key) => picker.keys.indexOf(key))
      while (plan.at(-1) === -1) plan.pop()
    }
    return plan
  }
}

/** How many values follow these flags: the id, and one for each flag. */
export function valueCount(fields: number): number {
  let count = 1
  for (; fields > 0; fields &= fields - 1) count++
  return count
}

function distinct(numbers: Uint16Array, limit: number): number[] {
  const seen = new Uint8Array(limit)
  const found: number[] = []
  for (let index = 0; index < numbers.length; index++) {
    if (seen[numbers[index]] === 1) continue
    seen[numbers[index]] = 1
    found.push(numbers[index])
  }
  return found
}
