import type { Milliseconds } from '../../model/clock'
import { errorRateOf } from '../../recording/provoked-failure'
import type { RecordingData } from '../../recording/recording-data'
import { type EndedRow, hasLatency, isWhole } from '../../recording/row'
import { contains, overlap, type TimeRange } from '../../recording/scope'
import { countBy, entryOf, highest } from '../../model/collections'

export interface Throughput {
  instructionsPerSecond: number
  eventsPerSecond: number
  avgPipelineUtilization: number | null
}

export interface RealtimeStats {
  instructionsPerSecond: number
  avgLatency: Milliseconds
  errorRate: number
  topInstructionTypes: { type: string; count: number }[]
}

function perSecond(count: number, { start, end }: TimeRange): number {
  return end > start ? (count * 1000) / (end - start) : 0
}

function endedIn(data: RecordingData, window: TimeRange): EndedRow[] {
  return data.rows.filter((row): row is EndedRow => isWhole(row) && contains(window, row.end))
}

/** Busy slot-time ÷ available slot-time; null where no slot count was recorded. */
export function utilisationIn(data: RecordingData, window: TimeRange, rows = data.rows): number | null {
  const pipelines = new Map<number, TimeRange & { slots: number }>()
  let busy = 0
  for (const row of rows) {
    const { slots, start } = row
    if (slots === null) continue
    const end = data.endOf(row)
    const pipeline = entryOf(pipelines, row.pipeline, () => ({ start, end, slots }))
    pipeline.end = Math.max(pipeline.end, end)
    pipeline.slots = slots
    const issuedAt = row.issuedAt ?? row.executingAt
    if (issuedAt !== null) busy += overlap(window, issuedAt, end)
  }
  // Nothing records a pipeline's life, so each counts from its first instruction to its last; the oldest
  // and the newest count out to the edges of the window.
  const lives = [...pipelines.values()]
  if (lives.length === 0) return null
  lives[0].start = -Infinity
  lives.reduce((newest, life) => (life.end >= newest.end ? life : newest)).end = Infinity
  const available = lives.reduce((sum, { start, end, slots }) => sum + slots * overlap(window, start, end), 0)
  return available > 0 ? Math.min(1, busy / available) : null
}

export function throughputIn(data: RecordingData, window: TimeRange): Throughput {
  return {
    instructionsPerSecond: perSecond(endedIn(data, window).length, window),
    eventsPerSecond: perSecond(data.table.countIn(window), window),
    avgPipelineUtilization: utilisationIn(data, window),
  }
}

export function realtimeStatsIn(data: RecordingData, window: TimeRange): RealtimeStats {
  const ended = endedIn(data, window)
  const measured = ended.filter(hasLatency)
  const share = (total: number): number => (measured.length > 0 ? total / measured.length : 0)
  const counts = countBy(ended, (row) => row.type)
  return {
    instructionsPerSecond: perSecond(ended.length, window),
    avgLatency: share(measured.reduce((sum, row) => sum + (row.end - row.start), 0)),
    errorRate: errorRateOf(data, measured) ?? 0,
    topInstructionTypes: highest(counts, 5, ([, count]) => count).map(([type, count]) => ({ type, count })),
  }
}
