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
    if (index > 0 && (times[index] - times[index - 1] || positions[index] - positions[index - 1]) < 0)
      isSorted = false
  }
  if (isSorted) return positions
  const order = positions
    .map((_, index) => index)
    .sort((a, b) => times[a] - times[b] || positions[a] - positions[b])
  return order.map((index) => positions[index])
}

/** Works out a test once for each of a segment's triples: 0 is not yet, 1 yes, 2 no. */
export function perTriple(segment: Segment, test: (triple: number) => boolean): (triple: number) => boolean {
  const verdicts = new Uint8Array(segment.tripleCount)
  return (triple) => (verdicts[triple] ||= test(triple) ? 1 : 2) === 1
}

/** Visits the events of the wanted kinds, in no set order. The engine's own search passes over the others. */
function forEachOfKinds(
  segment: Segment,
  isWanted: (kind: number) => boolean,
  visit: (index: number) => void,
): void {
  const { kinds } = segment.columns
  const wanted = segment.kindTriples.filter(isWanted)
  if (wanted.length === segment.kindTriples.length) {
    for (let index = 0; index < kinds.length; index++) visit(index)
    return
  }
  for (const kind of wanted) {
    for (let index = kinds.indexOf(kind); index >= 0; index = kinds.indexOf(kind, index + 1)) visit(index)
  }
}

/** The positions of the matching events, in time order. */
export function filterEvents(data: RecordingData, filter: EventFilter): Position[] {
  const { eventType, pipelineStage, instructionStatus, instructionType, correlationId } = filter
  const { timeRange, tags, minLatency, maxLatency } = filter
  const hasLatencyInRange = (position: Position): boolean => {
    const latency = data.latencyAt(position)
    return (
      latency !== undefined && latency >= (minLatency ?? -Infinity) && latency <= (maxLatency ?? Infinity)
    )
  }
  const found: Position[] = []
  data.table.forEachSegment(timeRange, (segment, first) => {
    const { subjects, times } = segment.columns
    const has = (triple: number, part: 0 | 1 | 2, text: string | undefined): boolean =>
      text === undefined || segment.tripleIs(triple, part, text)
    const isKind = (kind: number): boolean =>
      has(kind, 0, eventType) && has(kind, 1, pipelineStage) && has(kind, 2, instructionStatus)
    forEachOfKinds(segment, isKind, (index) => {
      if (!has(subjects[index], 1, instructionType) || !has(subjects[index], 2, correlationId)) return
      if (timeRange && !contains(timeRange, times[index])) return
      if (tags && !tagsAt(segment, index).some((tag) => tags.includes(tag as string))) return
      if ((minLatency !== undefined || maxLatency !== undefined) && !hasLatencyInRange(first + index)) return
      found.push(first + index)
    })
  })
  return inTimeOrder(data, found)
}

/** The positions of the events whose type and stage are wanted, in no set order. */
export function filterByKind(
  data: RecordingData,
  isWanted: (eventType: string, stage: string) => boolean,
): Position[] {
  const found: Position[] = []
  data.table.forEachSegment(undefined, (segment, first) => {
    const isKind = (kind: number): boolean =>
      isWanted(segment.tripleText(kind, 0), segment.tripleText(kind, 1))
    forEachOfKinds(segment, isKind, (index) => found.push(first + index))
  })
  return found
}
