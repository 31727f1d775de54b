import { Tag } from './format'
import { valueCount } from './kind'
import { Part, Segment } from './segment'
import { SegmentWriter } from './segment-writer'
import { ValueWriter } from './value-writer'

/**
 * Copies segments into one without decoding payloads; together they must fit in one. `keep` is asked about
 * each event, by its index in the sources laid end to end.
 */
export function mergeSegments(sources: readonly Segment[], keep?: (index: number) => boolean): Segment {
  const target = new SegmentWriter(new ValueWriter())
  const shapeNumbers = new Map<string, number>()
  let first = 0
  for (const source of sources) {
    const copy = eventCopier(source, target, shapeNumbers)
    for (let index = 0; index < source.count; index++) if (!keep || keep(first + index)) copy(index)
    first += source.count
  }
  return new Segment(target.finish())
}

function eventCopier(
  source: Segment,
  target: SegmentWriter,
  shapeNumbers: Map<string, number>,
): (index: number) => void {
  const { reader, columns } = source
  const writer = target.values
  const strings = new Int32Array(columns.stringEnds.length).fill(-1)
  const kinds = new Int32Array(source.kinds.length).fill(-1)
  const subjects = new Int32Array(source.subjectCount).fill(-1)
  const shapes: (number | undefined)[] = []

  function copySubject(subject: number): number {
    if (subjects[subject] < 0) {
      subjects[subject] = target.subject(
        source.subjectText(subject, Part.Id),
        source.subjectText(subject, Part.Type),
        source.subjectText(subject, Part.CorrelationId),
      )
    }
    return subjects[subject]
  }

  function copyShape(shape: number): number {
    const keys = reader.keysOf(shape)
    const name = JSON.stringify(keys)
    const number = shapeNumbers.get(name) ?? writer.addShape(keys)
    shapeNumbers.set(name, number)
    return number
  }

  return (index) => {
    const offset = writer.length
    reader.offset = columns.offsets[index]
    const kind = columns.kinds[index]
    const { fields, text } = source.kinds[kind]
    for (let left = valueCount(fields); left > 0; left--) {
      const tag = reader.tag()
      const { operand } = reader
      if (tag === Tag.String) {
        if (strings[operand] < 0) strings[operand] = writer.intern(reader.stringAt(operand))
        writer.stringNumber(strings[operand])
      } else if (tag === Tag.Integer) writer.number(operand)
      else if (tag === Tag.Float) writer.number(reader.float())
      else {
        left += reader.childCount(tag)
        if (tag === Tag.Object) writer.beginObject((shapes[operand] ??= copyShape(operand)))
        else if (tag === Tag.Array) writer.beginArray(operand)
        else writer.byte(tag)
      }
    }
    const latency = source.latencyAt(index)
    if (latency !== undefined) target.addLatency(latency)
    target.addId(...source.idAt(index))
    if (kinds[kind] < 0) kinds[kind] = target.kind(text)
    target.addEvent(columns.times[index], kinds[kind], copySubject(columns.subjects[index]), offset)
  }
}
