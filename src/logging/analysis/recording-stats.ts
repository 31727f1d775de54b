import type { RecordingData } from '../recording/recording-data'
import type { Segment } from '../segment/segment'
import { countBy } from './statistics'

export interface RecordingStats {
  totalEvents: number
  eventCounts: Record<string, number>
  /** Instructions per type. */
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
    const { kinds } = segment.columns
    const byKind = new Uint32Array(segment.kinds.length)
    for (let index = 0; index < kinds.length; index++) byKind[kinds[index]]++
    counts = []
    for (let kind = 0; kind < byKind.length; kind++) {
      if (byKind[kind] > 0) counts.push([segment.kinds[kind].type, byKind[kind]])
    }
    countsOfSegment.set(segment, counts)
  }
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
  const correlations = new Set(rows.map((row) => row.correlationId))
  correlations.delete('')
  return {
    totalEvents: table.length,
    eventCounts: Object.fromEntries(eventCountsOf(data)),
    instructionCounts: Object.fromEntries(countBy(rows, (row) => row.type)),
    totalInstructions: rows.length,
    totalCorrelations: correlations.size,
    storageUsage: table.length,
    maxStorage: state.maxEvents,
    evicted: state.evicted,
    dropped: state.dropped,
  }
}
