import type { Milliseconds } from '../../model/clock'
import { hasLatency, type InstructionRow } from '../../recording/row'
import { distributionOf } from '../../model/statistics'
import { groupBy } from '../../model/collections'

/** All 0 when `count` is 0. */
export interface InstructionPerformance {
  count: number
  successRate: number
  avgLatency: Milliseconds
  p50: Milliseconds
  p95: Milliseconds
  p99: Milliseconds
}

export function performanceOf(rows: readonly InstructionRow[]): InstructionPerformance {
  const timed = rows.filter(hasLatency)
  const committed = timed.filter(({ status }) => status === 'committed').length
  const latencies = timed.map(({ start, end }) => end - start)
  const { count = 0, average = 0, p50 = 0, p95 = 0, p99 = 0 } = distributionOf(latencies) ?? {}
  return { count, successRate: count && committed / count, avgLatency: average, p50, p95, p99 }
}

export function performanceByType(rows: readonly InstructionRow[]): Map<string, InstructionPerformance> {
  return new Map([...groupBy(rows, (row) => row.type)].map(([type, group]) => [type, performanceOf(group)]))
}
