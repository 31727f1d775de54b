import type { Milliseconds } from '../../model/clock'
import type { InstructionStatus, PipelineStage } from '../../model/events'
import { entryOf } from '../analysis/shared/statistics'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import { isPathType, pathTypeOf } from '../recording/request-meaning'
import type { InstructionRow } from '../recording/row'
import { contains, type TimeRange } from '../recording/scope'
import { Field } from '../segment/format'
import type { Kind } from '../segment/kind'
import { Picker } from '../segment/picker'
import { Part, type Segment } from '../segment/segment'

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

/** Adds the positions of a segment's events that are of a wanted kind and pass `test`. */
function scan(
  segment: Segment,
  first: Position,
  isWanted: (kind: Kind) => boolean,
  test: (index: number) => boolean,
  found: Position[],
): void {
  if (!segment.kinds.some(isWanted)) return
  const wanted = Uint8Array.from(segment.kinds, (kind) => Number(isWanted(kind)))
  const { kinds } = segment.columns
  for (let index = nextWanted(kinds, 0, wanted); index >= 0; index = nextWanted(kinds, index + 1, wanted)) {
    if (test(index)) found.push(first + index)
  }
}

/** −1 if there is none. */
function nextWanted(kinds: Uint16Array, from: number, wanted: Uint8Array): number {
  for (let index = from; index < kinds.length; index++) if (wanted[kinds[index]] === 1) return index
  return -1
}

/** −1 if there is none. */
function nextInRange(values: Float64Array, from: number, least: number, most: number): number {
  for (let index = from; index < values.length; index++) {
    if (values[index] >= least && values[index] <= most) return index
  }
  return -1
}

/** The positions of the matching events, in time order. */
export function filterEvents(data: RecordingData, filter: EventFilter): Position[] {
  const { eventType, pipelineStage, instructionStatus, instructionType, correlationId } = filter
  const { timeRange, tags, minLatency, maxLatency } = filter
  const [least, most] = [minLatency ?? -Infinity, maxLatency ?? Infinity]
  const isKind = ({ type, stage, status }: Kind): boolean =>
    (eventType === undefined || type === eventType) &&
    (pipelineStage === undefined || stage === pipelineStage) &&
    (instructionStatus === undefined || status === instructionStatus)
  const lacksLatency = (kind: Kind): boolean => !(kind.fields & Field.Latency) && isKind(kind)

  const mayBeAlias = isPathType(instructionType)
  const hasAlias = (position: Position): boolean => {
    const row = data.rowAt(position)
    return row !== undefined && entryOf(aliases, row, () => pathTypeOf(row) === instructionType)
  }
  const aliases = new Map<InstructionRow, boolean>()

  const found: Position[] = []
  data.table.forEachSegment(timeRange, (segment, first) => {
    const { subjects, times, latencies, latencyEvents } = segment.columns
    const passes = (index: number): boolean =>
      (instructionType === undefined ||
        segment.subjectIs(subjects[index], Part.Type, instructionType) ||
        (mayBeAlias && hasAlias(first + index))) &&
      (correlationId === undefined ||
        segment.subjectIs(subjects[index], Part.CorrelationId, correlationId)) &&
      (!timeRange || contains(timeRange, times[index])) &&
      (!tags || tagsAt(segment, index).some((tag) => tags.includes(tag as string)))
    if (minLatency === undefined && maxLatency === undefined)
      return scan(segment, first, isKind, passes, found)

    // Latencies that were given lie in a short column of their own. Only the others need a visit to each event.
    for (let entry = nextInRange(latencies, 0, least, most); entry >= 0;) {
      const index = latencyEvents[entry]
      if (passes(index) && isKind(segment.kindAt(index))) found.push(first + index)
      entry = nextInRange(latencies, entry + 1, least, most)
    }
    const isInRange = (latency = NaN): boolean => latency >= least && latency <= most
    scan(
      segment,
      first,
      lacksLatency,
      (index) => passes(index) && isInRange(data.latencyAt(first + index)),
      found,
    )
  })
  return inTimeOrder(data, found)
}

/** The positions of the events whose type and stage are wanted, in order of arrival. `around` skips whole segments. */
export function filterByKind(
  data: RecordingData,
  isWanted: (eventType: string, stage: string) => boolean,
  around?: TimeRange,
): Position[] {
  const found: Position[] = []
  const isKind = ({ type, stage }: Kind): boolean => isWanted(type, stage)
  data.table.forEachSegment(around, (segment, first) => scan(segment, first, isKind, () => true, found))
  return found
}
