import type { Milliseconds } from '../../cpu/clock'
import type { InstructionStatus, PipelineStage } from '../../cpu/events'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import { contains, type TimeRange } from '../recording/scope'
import { Field } from '../segment/format'
import { Picker, type Segment } from '../segment/segment'

/** Every condition that is set must hold. Of `tags`, any one is enough. */
export interface EventFilter {
  instructionType?: string
  correlationId?: string
  eventType?: string
  pipelineStage?: PipelineStage
  instructionStatus?: InstructionStatus
  timeRange?: TimeRange
  tags?: readonly string[]
  minLatency?: Milliseconds
  maxLatency?: Milliseconds
}

export interface Page {
  offset?: number
  limit?: number
}

const TAGS = new Picker(['tags'])

export function tagsAt(segment: Segment, index: number): readonly unknown[] {
  const [tags] = segment.pick(index, Field.Metadata, TAGS)
  return Array.isArray(tags) ? tags : []
}

export function pageOf<Item>(items: readonly Item[], { offset = 0, limit = Infinity }: Page = {}): Item[] {
  if (!(offset >= 0 && limit >= 0)) throw new RangeError('offset and limit must be numbers from 0 up.')
  return items.slice(offset, offset + limit)
}

/** Positions by time; equal times keep their order of arrival. */
export function inTimeOrder({ table }: RecordingData, positions: Position[]): Position[] {
  const times = new Float64Array(positions.length)
  let isSorted = true
  for (let index = 0; index < positions.length; index++) {
    times[index] = table.time(positions[index])
    if (index > 0 && times[index] < times[index - 1]) isSorted = false
  }
  if (isSorted) return positions
  const order = positions.map((_, index) => index).sort((a, b) => times[a] - times[b] || a - b)
  return order.map((index) => positions[index])
}

/** Which of a segment's triples have the wanted parts, worked out once each: 0 not yet, 1 yes, 2 no. */
function tripleMatcher(segment: Segment, wanted: (string | undefined)[]): (triple: number) => boolean {
  const verdicts = new Uint8Array(segment.tripleCount)
  const check = (triple: number, part: 0 | 1 | 2): boolean =>
    wanted[part] === undefined || segment.tripleText(triple, part) === wanted[part]
  return (triple) =>
    (verdicts[triple] ||= check(triple, 0) && check(triple, 1) && check(triple, 2) ? 1 : 2) === 1
}

/** The positions of the matching events, in time order. */
export function filterEvents(data: RecordingData, filter: EventFilter): Position[] {
  const { timeRange, tags, minLatency, maxLatency } = filter
  const hasLatencyInRange = (position: Position): boolean => {
    const latency = data.latencyAt(position)
    return (
      latency !== undefined && latency >= (minLatency ?? -Infinity) && latency <= (maxLatency ?? Infinity)
    )
  }
  const found: Position[] = []
  data.table.forEachSegment(timeRange, (segment, first) => {
    const { kinds, subjects, times } = segment.columns
    const isKind = tripleMatcher(segment, [filter.eventType, filter.pipelineStage, filter.instructionStatus])
    const isSubject = tripleMatcher(segment, [undefined, filter.instructionType, filter.correlationId])
    for (let index = 0; index < kinds.length; index++) {
      if (!isKind(kinds[index]) || !isSubject(subjects[index])) continue
      if (timeRange && !contains(timeRange, times[index])) continue
      if (tags && !tagsAt(segment, index).some((tag) => tags.includes(tag as string))) continue
      if ((minLatency !== undefined || maxLatency !== undefined) && !hasLatencyInRange(first + index))
        continue
      found.push(first + index)
    }
  })
  return inTimeOrder(data, found)
}
