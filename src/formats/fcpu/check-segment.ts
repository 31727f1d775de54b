import * as v from 'valibot'
import {
  columnsOf,
  Field,
  MAX_SEGMENT_EVENTS,
  type SegmentData,
  Tag,
  TEMPLATE_KEYS,
} from '../../recording/segment/format'
import { type Kind, valueCount } from '../../recording/segment/kind'
import { Segment } from '../../recording/segment/segment'
import { LIMITS } from '../reading/limits'
import { MAX_TIME } from '../reading/spellings'
import { MAX_BIGINT_DIGITS } from '../tagged-values'

const Primitive = v.union([v.string(), v.number(), v.boolean(), v.null()])
const StoredKind = v.tuple([
  v.string(),
  v.string(),
  v.string(),
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(Field.Latency * 2 - 1)),
  v.nullish(v.array(v.string())),
  v.optional(v.tuple([v.array(Primitive), v.array(v.string()), v.nullable(v.number())])),
])
const WRAPPED = new Map<number, number[]>([
  [Tag.BigInt, [Tag.String]],
  [Tag.Date, [Tag.Integer, Tag.Float]],
  [Tag.Map, [Tag.Array]],
  [Tag.Set, [Tag.Array]],
  [Tag.Error, [Tag.Object]],
])
/** Fields of the columns, which an event's unknown fields would otherwise replace. */
const COLUMN_FIELDS = new Set(['eventId', 'eventType', 'timestamp', 'instructionId', 'instructionType'])

function insist(condition: boolean): asserts condition {
  if (!condition) throw new RangeError('The segment is not well formed.')
}

/**
 * A segment from a file, in which anything may stand. The rest of the program trusts every number in a
 * segment, so each is checked here. Throws if one is out of place.
 */
export function checkedSegment(data: SegmentData): Segment {
  const { times, stringEnds, kindTexts, subjectTexts, idRuns, shapes, subjects } = columnsOf(data.buffer)
  const isString = (number: number): boolean => number < stringEnds.length
  insist(
    times.length > 0 &&
      times.length <= MAX_SEGMENT_EVENTS &&
      times.every((time) => Math.abs(time) <= MAX_TIME),
  )
  insist(stringEnds.every((end, index) => index === 0 || end >= stringEnds[index - 1]))
  insist(kindTexts.every(isString) && new Set(kindTexts).size === kindTexts.length)
  insist(subjectTexts.every(isString) && subjects.every((subject) => subject * 3 < subjectTexts.length))
  insist(idRuns[0] === 0 && idRuns.every((word, index) => index % 3 !== 1 || isString(word)))
  let shapeCount = 0
  for (let start = 0; start < shapes.length; start += shapes[start] + 1, shapeCount++) {
    const keys = shapes.subarray(start + 1, start + 1 + shapes[start])
    insist(keys.length === shapes[start] && keys.every(isString))
  }
  const segment = new Segment(data)
  for (const kind of segment.kinds) checkKind(kind)
  new BodyCheck(segment, shapeCount).run()
  return segment
}

/** Segments share their kinds. */
const soundKinds = new WeakSet<Kind>()

function checkKind(kind: Kind): void {
  if (soundKinds.has(kind)) return
  insist(v.is(StoredKind, JSON.parse(kind.text)))
  insist(!kind.template || (kind.fields & Field.Payload) !== 0)
  soundKinds.add(kind)
}

class BodyCheck {
  constructor(
    private readonly segment: Segment,
    private readonly shapeCount: number,
  ) {}

  run(): void {
    const { reader, kinds, count, columns } = this.segment
    const blanks = kinds.map(blankCount)
    let latencies = 0
    reader.offset = 0
    for (let index = 0; index < count; index++) {
      const number = columns.kinds[index]
      // Bodies that overlap could make a small file stand for endless work.
      insist(number < kinds.length && columns.offsets[index] >= reader.offset)
      const { fields, template } = kinds[number]
      reader.offset = columns.offsets[index]
      if (fields & Field.Latency) insist(columns.latencyEvents[latencies++] === index)
      this.values(valueCount(fields & (Field.Payload - 1)), 1)
      if (template) {
        insist(reader.tag() === Tag.Array && reader.operand === blanks[number])
        this.values(blanks[number], 2)
      } else if (fields & Field.Payload) this.value(1)
      if (fields & Field.UnknownFields) this.unknownFields()
    }
    insist(reader.offset <= columns.body.length && latencies === columns.latencies.length)
  }

  private unknownFields(): void {
    const { reader } = this.segment
    const start = reader.offset
    insist(this.value(0) === Tag.Object)
    const end = reader.offset
    reader.offset = start
    reader.tag()
    insist(!reader.keysOf(reader.operand).some((key) => COLUMN_FIELDS.has(key)))
    reader.offset = end
  }

  private values(count: number, depth: number): void {
    for (let left = count; left > 0; left--) this.value(depth)
  }

  /** Passes over one value, and returns its tag. The reader throws at the end of the body. */
  private value(depth: number): number {
    const { reader, columns } = this.segment
    const tag = reader.tag()
    const { operand } = reader
    if (tag === Tag.String) insist(operand >= 0 && operand < columns.stringEnds.length)
    else if (tag === Tag.Float) reader.offset += 8
    else if (tag === Tag.Object || tag === Tag.Array) {
      insist(operand >= 0 && depth < LIMITS.depth && (tag === Tag.Array || operand < this.shapeCount))
      this.values(reader.childCount(tag), depth + 1)
    } else if (tag >= Tag.BigInt) {
      insist(reader.bytes[reader.offset] < Tag.BigInt && !!WRAPPED.get(tag)?.includes(this.value(depth)))
      if (tag === Tag.BigInt) insist(reader.cut(reader.operand).length <= MAX_BIGINT_DIGITS)
    }
    return tag
  }
}

function blankCount({ template, text }: Kind): number {
  if (!template) return 0
  const [, , , , , [values, furtherKeys] = [[], []]] = JSON.parse(text) as v.InferOutput<typeof StoredKind>
  insist(values.length === TEMPLATE_KEYS.length + furtherKeys.length)
  return values.filter((value) => value === null).length
}
