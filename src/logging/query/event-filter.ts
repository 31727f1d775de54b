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

/** Works out a test once for each of a segment's triples: 0 is not yet, 1 yes, 2 no. */
export function perTriple(segment: Segment, test: (triple: number) => boolean): (triple: number) => boolean {
  const verdicts = new Uint8Array(segment.tripleCount)
  return (triple) => (verdicts[triple] ||= test(triple) ? 1 : 2) === 1
}

function tripleMatcher(segment: Segment, wanted: (string | undefined)[]): (triple: number) => boolean {
  const has = (triple: number, part: 0 | 1 | 2): boolean =>
    wanted[part] === undefined || segment.tripleText(triple, part) === wanted[part]
  return perTriple(segment, (triple) => has(triple, 0) && has(triple, 1) && has(triple, 2))
}

/** Apart, so that the loop that passes over most events stays tight. */
function nextKind(kinds: Uint16Array, index: number, refused: Uint8Array): number {
  while (index < kinds.length && refused[kinds[index]] === 1) index++
  return index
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
    const refused = new Uint8Array(segment.tripleCount)
    for (
      let index = nextKind(kinds, 0, refused);
      index < kinds.length;
      index = nextKind(kinds, index + 1, refused)
    ) {
      if (!isKind(kinds[index])) refused[kinds[index]] = 1
      if (refused[kinds[index]] || !isSubject(subjects[index])) continue
      if (timeRange && !contains(timeRange, times[index])) continue
      if (tags && !tagsAt(segment, index).some((tag) => tags.includes(tag as string))) continue
      if ((minLatency !== undefined || maxLatency !== undefined) && !hasLatencyInRange(first + index))
        continue
      found.push(first + index)
    }
  })
  return inTimeOrder(data, found)
}

/** The positions of the events whose type and stage are wanted, in order of arrival. */
export function filterByKind(
  data: RecordingData,
  isWanted: (eventType: string, stage: string) => boolean,
): Position[] {
  const found: Position[] = []
  data.table.forEachSegment(undefined, (segment, first) => {
    const { kinds } = segment.columns
    const isKind = perTriple(segment, (kind) =>
      isWanted(segment.tripleText(kind, 0), segment.tripleText(kind, 1)),
    )
    for (let index = 0; index < kinds.length; index++) if (isKind(kinds[index])) found.push(first + index)
  })
  return found
}
