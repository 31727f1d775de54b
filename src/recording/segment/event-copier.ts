import { type SegmentData, Tag } from './format'
import { valueCount } from './kind'
import { Part, type Segment } from './segment'
import { SegmentWriter } from './segment-writer'
import { ValueWriter } from './value-writer'

/** A source's numbers, and those that they have in the target. Sparse, since few of its events may be copied. */
interface Renumbering {
  source: Segment
  strings: (number | undefined)[]
  kinds: (number | undefined)[]
  subjects: (number | undefined)[]
  shapes: (number | undefined)[]
}

/** Copies events from any segments into a new one, without decoding their payloads. */
export class EventCopier {
  private readonly target = new SegmentWriter(new ValueWriter())
  private readonly shapeNumbers = new Map<string, number>()
  private readonly renumberings = new Map<Segment, Renumbering>()
  private latest: Renumbering | undefined

  get isFull(): boolean {
    return this.target.isFull
  }

  copy(source: Segment, index: number): void {
    const { target } = this
    const { columns } = source
    const numbers = this.latest?.source === source ? this.latest : this.turnTo(source)
    const offset = target.values.length
    const kind = columns.kinds[index]
    const subject = columns.subjects[index]
    const { fields, text } = source.kinds[kind]
    source.reader.offset = columns.offsets[index]
    this.copyValues(valueCount(fields), numbers)
    const latency = source.latencyAt(index)
    if (latency !== undefined) target.addLatency(latency)
    target.addId(...source.idAt(index))
    target.addEvent(
      columns.times[index],
      (numbers.kinds[kind] ??= target.kind(text)),
      (numbers.subjects[subject] ??= target.subject(
        source.subjectText(subject, Part.Id),
        source.subjectText(subject, Part.Type),
        source.subjectText(subject, Part.CorrelationId),
      )),
      offset,
    )
  }

  finish(): SegmentData {
    this.shapeNumbers.clear()
    this.renumberings.clear()
    this.latest = undefined
    return this.target.finish()
  }

  private turnTo(source: Segment): Renumbering {
    this.latest = this.renumberings.get(source) ?? {
      source,
      strings: [],
      kinds: [],
      subjects: [],
      shapes: [],
    }
    this.renumberings.set(source, this.latest)
    return this.latest
  }

  private copyValues(count: number, { source: { reader }, strings, shapes }: Renumbering): void {
    const writer = this.target.values
    for (let left = count; left > 0; left--) {
      const tag = reader.tag()
      const { operand } = reader
      if (tag === Tag.String)
        writer.stringNumber((strings[operand] ??= writer.intern(reader.stringAt(operand))))
      else if (tag === Tag.Integer) writer.number(operand)
      else if (tag === Tag.Float) writer.number(reader.float())
      else {
        left += reader.childCount(tag)
        if (tag === Tag.Object)
          writer.beginObject((shapes[operand] ??= this.copyShape(reader.keysOf(operand))))
        else if (tag === Tag.Array) writer.beginArray(operand)
        else writer.byte(tag)
      }
    }
  }

  private copyShape(keys: readonly string[]): number {
    const name = JSON.stringify(keys)
    const number = this.shapeNumbers.get(name) ?? this.target.values.addShape(keys)
    this.shapeNumbers.set(name, number)
    return number
  }
}
