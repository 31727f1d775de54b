import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { TimeRange } from '../../recording/scope'

/** Equal spans of time. They start on round instants, so they stay put while a recording grows. */
export interface TimeBuckets {
  start: EpochMilliseconds
  step: Milliseconds
  count: number
}

const SECOND = 1000
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE
const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 6, 12, 24].map((count) => count * HOUR),
]

/** Covers the range with the shortest round step that needs no more than about `most` buckets. */
export function bucketsOver(range: TimeRange, most: number): TimeBuckets {
  const least = (range.end - range.start) / most
  const step = STEPS.find((round) => round >= least) ?? Math.ceil(least / (24 * HOUR)) * 24 * HOUR
  const start = Math.floor(range.start / step) * step
  return { start, step, count: Math.floor((range.end - start) / step) + 1 }
}

/** A time outside the buckets falls in the nearest. */
export function bucketOf({ start, step, count }: TimeBuckets, time: EpochMilliseconds): number {
  return Math.max(0, Math.min(count - 1, Math.floor((time - start) / step)))
}

export function sortIntoBuckets<Item>(
  buckets: TimeBuckets,
  items: readonly Item[],
  timeOf: (item: Item) => EpochMilliseconds,
): Item[][] {
  const groups = Array.from({ length: buckets.count }, (): Item[] => [])
  for (const item of items) groups[bucketOf(buckets, timeOf(item))].push(item)
  return groups
}
