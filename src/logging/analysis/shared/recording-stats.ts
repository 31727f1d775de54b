import type { RecordingData } from '../../recording/recording-data'
import type { Segment } from '../../segment/segment'
import { countBy } from './statistics'

export interface RecordingStats {
  totalEvents: number
  eventCounts: Record<string, number>
  /** Instructions per type. These two leave out partial ones, whose start is missing. */
  instructionCounts: Record<string, number>
  totalInstructions: number
  totalCorrelations: number
  /** These four are in events. */
  storageUsage: number
  maxStorage: number
  evicted: number
  dropped: number
}

const countsOfSegment = new WeakMap<Segment, [string, number][]>()

function countEventTypes(segment: Segment): [string, number][] {
  let counts = countsOfSegment.get(segment)
  if (!counts) {
    const byKind = tally(segment.columns.kinds, segment.kinds.length)
    counts = segment.kinds.map(({ type }, kind): [string, number] => [type, byKind[kind]])
    countsOfSegment.set(segment, counts)
  }
  return counts
}

function tally(numbers: Uint16Array, limit: number): Uint32Array {
  const counts = new Uint32Array(limit)
  for (let index = 0; index < numbers.length; index++) counts[numbers[index]]++
  return counts
}

export function eventCountsOf(data: RecordingData): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [type, count] of data.table.segments.flatMap(countEventTypes)) {
    counts.set(type, (counts.get(type) ?? 0) + count)
  }
  return counts
}

export function statsOf(data: RecordingData): RecordingStats {
  const { rows, table, state } = data
  const correlations = new Set(rows.map(({ correlationId }) => correlationId).filter(Boolean))
  const whole = rows.filter(({ partial }) => !partial)
  return {
    totalEvents: table.length,
    eventCounts: Object.fromEntries(eventCountsOf(data)),
    instructionCounts: Object.fromEntries(countBy(whole, (row) => row.type)),
    totalInstructions: whole.length,
    totalCorrelations: correlations.size,
    storageUsage: table.length,
    maxStorage: state.maxEvents,
    evicted: state.evicted,
    dropped: state.dropped,
  }
}
