import type { RecordingData } from '../../recording/recording-data'
import { countBy } from '../../model/collections'
import { eventCountsOf } from '../../recording/event-counts'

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
