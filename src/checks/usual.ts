import type { Milliseconds } from '../model/clock'
import type { TimedRows } from '../recording/timed-rows'
import type { RecordingData } from '../recording/recording-data'
import { hasSucceeded, isSameTarget } from '../recording/request-meaning'
import type { InstructionRow } from '../recording/row'
import { type Distribution, distributionOf } from '../model/statistics'
import { entryOf } from '../model/collections'

/** A stall takes longer than this, and this many times its type's median. */
export const SHORTEST_STALL: Milliseconds = 1_000
const TIMES_THE_MEDIAN = 10
const FIRST_RUNS = 10
/** Beyond a thousand runs, a few more do not move the median. */
const GROWTH_IGNORED = 0.02

const known = new WeakMap<TimedRows, Map<string, { count: number; usual: Distribution | null }>>()

export const stallLimit = ({ p50 }: Distribution): Milliseconds =>
  Math.max(SHORTEST_STALL, p50 * TIMES_THE_MEDIAN)

/** How long a type takes when it does not stall. Null if none of it has ended. */
export function usualOf({ timed }: RecordingData, type: string): Distribution | null {
  const byType = entryOf(known, timed, () => new Map())
  const count = timed.countOf(type)
  let entry = byType.get(type)
  if (!entry || Math.abs(count - entry.count) > (count > 1_000 ? count * GROWTH_IGNORED : 0)) {
    const byArrival = timed.ofType(type).sort((a, b) => a.index - b.index)
    entry = { count, usual: count > 0 ? withoutStalls(byArrival.map(({ start, end }) => end - start)) : null }
    byType.set(type, entry)
  }
  return entry.usual
}

/** Stalls may have become the majority since, so the first runs have a say in what one is. */
function withoutStalls(latencies: Milliseconds[]): Distribution | null {
  const [all, first] = [latencies, latencies.slice(0, FIRST_RUNS)].map(distributionOf) as Distribution[]
  const below = (limit: Milliseconds): Milliseconds[] => latencies.filter((latency) => latency <= limit)
  const strict = below(Math.min(stallLimit(all), stallLimit(first)))
  if (strict.length === latencies.length) return all
  return distributionOf(strict.length >= FIRST_RUNS ? strict : below(stallLimit(all)))
}

/** It is meant to take long: a long poll, which the last one's reply sent off, or a reply that streams. */
export function isOpenEnded({ app }: RecordingData, { kind, requests }: InstructionRow): boolean {
  const request = requests.at(0)
  if (kind !== 'request' || !request) return false
  const before = app.request(request.afterRequest)?.request
  const isRepeat =
    before && (isSameTarget(before, request) || /poll|wait|subscribe|watch/i.test(request.url ?? ''))
  return (
    (isRepeat && hasSucceeded(before) && !request.afterTimer) ||
    /\b(?:long-?poll|stream|sse)\b|transport=polling/i.test(request.url ?? '')
  )
}
