import type { Milliseconds } from '../../cpu/clock'
import type { RecordingData } from '../recording/recording-data'
import { type EndedRow, hasLatency, type InstructionRow, type StageTimes } from '../recording/row'
import type { Scope } from '../recording/scope'
import { coveredRange } from './activity'
import { type InstructionPerformance, performanceOf } from './latency'
import { averageStages } from './stage-averages'
import { distributionOf, groupBy, highest } from './statistics'
import { bucketsOver, sortIntoBuckets, type TimeBuckets } from './time-buckets'

const MOST_TYPES = 200
const DENSITY_TYPES = 10
const MOST_BUCKETS = 60
/** Round numbers, evenly spread on a logarithmic scale, from 0.1 ms to over an hour. */
const EDGES = [0, ...[0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap(decadeFrom)]

function decadeFrom(first: Milliseconds): Milliseconds[] {
  return [10, 15, 20, 30, 50, 70].map((tenths) => Math.round(first * tenths * 10) / 100)
}

export interface TypePerformance extends InstructionPerformance {
  type: string
  stages: StageTimes | null
}

/** Latencies from `from` up to, but without, `to`. The last bin has no upper end. */
export interface LatencyBin {
  from: Milliseconds
  to: Milliseconds | null
  committed: number
  failed: number
}

export interface PerformanceReport {
  /** The commonest types, of `typeCount` in all. `type` does not narrow these two. */
  types: TypePerformance[]
  typeCount: number
  overall: InstructionPerformance
  histogram: LatencyBin[]
  buckets: TimeBuckets
  /** By when the instructions started. */
  trend: ({ p50: Milliseconds; p95: Milliseconds } | null)[]
  density: { type: string; counts: number[] }[]
}

function histogramOf(rows: readonly EndedRow[]): LatencyBin[] {
  const bins = EDGES.map((from, index) => ({
    from,
    to: EDGES.at(index + 1) ?? null,
    committed: 0,
    failed: 0,
  }))
  for (const row of rows) {
    const latency = row.end - row.start
    let bin = 0
    while (latency >= EDGES[bin + 1]) bin++
    bins[bin][row.status === 'failed' ? 'failed' : 'committed']++
  }
  const isUsed = ({ committed, failed }: LatencyBin): boolean => committed + failed > 0
  return bins.slice(bins.findIndex(isUsed), bins.findLastIndex(isUsed) + 1)
}

function commonest(groups: Map<string, InstructionRow[]>, limit: number): [string, InstructionRow[]][] {
  return highest(groups, limit, ([, rows]) => rows.length)
}

/** Null where no instruction in the scope has a latency. */
export function performanceReport(
  data: RecordingData,
  args: Scope & { type?: string },
): PerformanceReport | null {
  const range = coveredRange(data, args)
  const all = data.rowsIn(args).filter(hasLatency)
  if (!range || all.length === 0) return null
  const byType = groupBy(all, (row) => row.type)
  const rows = args.type === undefined ? all : (byType.get(args.type) ?? [])
  const buckets = bucketsOver(range, MOST_BUCKETS)
  const startOf = (row: InstructionRow): number => row.start
  return {
    types: commonest(byType, MOST_TYPES).map(([type, group]) => ({
      type,
      ...performanceOf(group),
      stages: averageStages(group),
    })),
    typeCount: byType.size,
    overall: performanceOf(rows),
    histogram: histogramOf(rows),
    buckets,
    trend: sortIntoBuckets(buckets, rows, startOf).map((group) => {
      const latencies = distributionOf(group.map((row) => row.end - row.start))
      return latencies && { p50: latencies.p50, p95: latencies.p95 }
    }),
    density: commonest(
      groupBy(data.rowsIn(args), (row) => row.type),
      DENSITY_TYPES,
    ).map(([type, group]) => ({
      type,
      counts: sortIntoBuckets(buckets, group, startOf).map(({ length }) => length),
    })),
  }
}
