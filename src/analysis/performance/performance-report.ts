import type { Milliseconds } from '../../model/clock'
import { errorRateOf } from '../../recording/provoked-failure'
import type { RecordingData } from '../../recording/recording-data'
import { type EndedRow, hasLatency, type StageTimes } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { type OrdinaryKind, ordinaryKindOf } from '../instruction/shown-bar'
import { coveredRange } from '../overview/activity'
import { type InstructionPerformance, performanceOf } from '../shared/latency'
import { averageStages } from '../shared/stage-averages'
import { type Distribution, distributionOf } from '../../model/statistics'
import { entryOf, highest } from '../../model/collections'
import { bucketOf, bucketsOver, type TimeBuckets } from '../shared/time-buckets'
import { leaders } from './leaders'
import { type SlowTail, slowTailOf } from './tail'

const MAX_TYPES = 200
const MAX_CHARTED_TYPES = 10
const MAX_BUCKETS = 60
/** Round numbers, evenly spread on a logarithmic scale, from 0.1 ms to over an hour. */
const EDGES = [0, ...[0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap(decadeFrom)]

function decadeFrom(first: Milliseconds): Milliseconds[] {
  return [10, 15, 20, 30, 50, 70].map((tenths) => Math.round(first * tenths * 10) / 100)
}

export interface TypePerformance extends Omit<InstructionPerformance, 'successRate'> {
  type: string
  /** Null if provoking broke every run. */
  successRate: number | null
  kind: OrdinaryKind | null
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
  /** The commonest and the slowest types, of `typeCount` in all. `type` does not narrow these two. */
  types: TypePerformance[]
  typeCount: number
  tail: SlowTail
  overall: InstructionPerformance
  histogram: LatencyBin[]
  buckets: TimeBuckets
  trend: (Distribution | null)[]
  /** These two are cut to the types that weigh most, with that of `tail` among them. */
  staged: TypePerformance[]
  density: { type: string; counts: number[] }[]
  /** How many types each of the two was cut from. */
  cutFrom: { staged: number; density: number }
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
    while (bin + 1 < EDGES.length && latency >= EDGES[bin + 1]) bin++
    if (row.status === 'failed') bins[bin].failed++
    else bins[bin].committed++
  }
  const isUsed = ({ committed, failed }: LatencyBin): boolean => committed + failed > 0
  return bins.slice(bins.findIndex(isUsed), bins.findLastIndex(isUsed) + 1)
}

export function performanceReport(
  data: RecordingData,
  args: Scope & { type?: string },
): PerformanceReport | null {
  const range = coveredRange(data, args)
  if (!range) return null
  const buckets = bucketsOver(range, MAX_BUCKETS)
  const perBucket = <Item>(create: () => Item): Item[] => Array.from({ length: buckets.count }, create)

  const byType = new Map<string, { type: string; startBuckets: number[]; measured: EndedRow[] }>()
  const chosen: EndedRow[] = []
  const latencies = perBucket((): Milliseconds[] => [])
  for (const row of data.rowsIn(args)) {
    const { type } = row
    const group = entryOf(byType, type, () => ({ type, startBuckets: [], measured: [] }))
    // One that began before the range is in its figures, but in none of its buckets.
    const bucket = row.start < buckets.start ? null : bucketOf(buckets, row.start)
    if (bucket !== null) group.startBuckets.push(bucket)
    if (!hasLatency(row)) continue
    group.measured.push(row)
    if (args.type !== undefined && type !== args.type) continue
    chosen.push(row)
    if (bucket !== null) latencies[bucket].push(row.end - row.start)
  }
  const groups = [...byType.values()]
    .filter(({ measured }) => measured.length > 0)
    .map(({ type, measured }) => {
      const errorRate = errorRateOf(data, measured)
      return {
        type,
        measured,
        ...performanceOf(measured),
        successRate: errorRate === null ? null : 1 - errorRate,
      }
    })
  const [worst] = highest(groups, 1, ({ p95 }) => p95)
  if (groups.length === 0) return null

  const types = leaders(
    groups,
    MAX_TYPES,
    ({ count }) => count,
    ({ p95 }) => p95,
    ({ count, successRate }) => count * (1 - (successRate ?? 1)),
  ).map(({ measured, ...figures }) => ({
    ...figures,
    kind: ordinaryKindOf(measured[0]),
    stages: averageStages(measured),
  }))
  const staged = types.filter(({ stages }) => stages)
  const charted = <Item extends { type: string }>(
    items: Iterable<Item>,
    weight: (item: Item) => number,
  ): Item[] =>
    highest(items, MAX_CHARTED_TYPES, (item) => (item.type === worst.type ? Infinity : weight(item))).sort(
      (a, b) => weight(b) - weight(a),
    )

  return {
    types,
    staged: charted(staged, ({ count, avgLatency }) => count * avgLatency),
    cutFrom: { staged: staged.length, density: byType.size },
    tail: slowTailOf(data, worst.type, worst.p95, worst.measured),
    typeCount: groups.length,
    overall: performanceOf(chosen),
    histogram: histogramOf(chosen),
    buckets,
    trend: latencies.map(distributionOf),
    density: charted(byType.values(), ({ startBuckets }) => startBuckets.length).map(
      ({ type, startBuckets }) => {
        const counts = perBucket(() => 0)
        for (const bucket of startBuckets) counts[bucket]++
        return { type, counts }
      },
    ),
  }
}
