import type { Milliseconds } from '../model/clock'
import type { InstructionStatus, PipelineStage } from '../model/events'
import { entryOf } from '../model/collections'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import { isPathType, pathTypeOf } from '../recording/request-meaning'
import type { InstructionRow } from '../recording/row'
import { contains, type TimeRange } from '../recording/scope'
import { Field } from '../recording/segment/format'
import type { Kind } from '../recording/segment/kind'
import { Picker } from '../recording/segment/picker'
import { Part, type Segment } from '../recording/segment/segment'
import { inTimeOrder, scanSegment } from '../recording/event-scan'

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

export interface Paging {
  offset?: number
  limit?: number
}

const TAGS = new Picker(['tags'])

export function tagsAt(segment: Segment, index: number): readonly unknown[] {
  const [tags] = segment.pick(index, Field.Metadata, TAGS)
  return Array.isArray(tags) ? tags : []
}

export function pageOf<Item>(items: readonly Item[], { offset = 0, limit = Infinity }: Paging = {}): Item[] {
  if (!(offset >= 0 && limit >= 0)) throw new RangeError('offset and limit must be numbers from 0 up.')
  return items.slice(offset, offset + limit)
}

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
      return scanSegment(segment, first, isKind, passes, found)

    // Latencies that were given lie in a short column of their own. Only the others need a visit to each event.
    const isInRange = (latency = NaN): boolean => latency >= least && latency <= most
    latencyEvents.forEach((index, entry) => {
      if (isInRange(latencies[entry]) && passes(index) && isKind(segment.kindAt(index)))
        found.push(first + index)
    })
    scanSegment(
      segment,
      first,
      lacksLatency,
      (index) => passes(index) && isInRange(data.latencyAt(first + index)),
      found,
    )
  })
  return inTimeOrder(data, found)
}
