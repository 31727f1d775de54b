import type { Milliseconds } from '../../cpu/clock'
import { NETWORK_PHASES } from '../../cpu/network/trace-event'
import type { RecordingData } from '../recording/recording-data'
import type { Scope } from '../recording/scope'
import { isMeasured, isOfKind, originOf, type Request, requestsIn, timeInPhase } from './request-list'
import { attemptOutcome, type RequestSummary, summariseRequest } from './request-trace'
import { type Distribution, distributionOf, groupBy, highest } from './statistics'

const MAX_ORIGINS = 30
const MAX_OPEN = 4
/** The time of a request that lies in no phase: between its attempts, or unseen. */
const UNTRACED = 'UNTRACED'

/** The average request of a group, phase by phase. */
export interface Anatomy {
  count: number
  duration: Milliseconds
  parts: { phase: string; time: Milliseconds }[]
}

/** The requests at or above the p99, beside those at or below the median. */
export interface Tail {
  slowest: Anatomy
  typical: Anatomy
  median: Milliseconds
  /** The part that grows the most from the typical to the slowest. */
  phase: string
}

export interface OriginFigures {
  origin: string
  requests: number
  duration: Distribution | null
  /** Of the requests whose connection is known; null if none is. */
  reuse: number | null
  timingHidden: boolean
}

export interface NetworkSummary {
  /** Whether the recording has any request, in the scope or out of it. */
  recorded: boolean
  origins: OriginFigures[]
  /** All from here on is of the chosen origin, if there is one. */
  requests: number
  failed: number
  retried: number
  reused: number
  newConnections: number
  /** Attempts with a trace, and those of them that never ended. */
  attempts: number
  leaks: number
  incomplete: number
  sources: string[]
  duration: Distribution | null
  /** Over the requests that went through each. */
  phases: { phase: string; time: Distribution | null }[]
  tail: Tail | null
}

function anatomyOf(requests: readonly Request[]): Anatomy {
  const times = new Float64Array(NETWORK_PHASES.length + 1)
  let total = 0
  for (const { request, duration } of requests) {
    let untraced = duration
    for (let slot = 0; slot < NETWORK_PHASES.length; slot++) {
      const time = timeInPhase(request, slot) || 0
      times[slot] += time
      untraced -= time
    }
    times[NETWORK_PHASES.length] += Math.max(0, untraced)
    total += duration
  }
  const count = requests.length
  const parts = [...NETWORK_PHASES, UNTRACED].map((phase, slot) => ({ phase, time: times[slot] / count }))
  return { count, duration: total / count, parts }
}

function tailOf(measured: readonly Request[], { p50, p99 }: Distribution): Tail | null {
  const slow = measured.filter(({ duration }) => duration >= p99)
  if (slow.every(({ request }) => request.attempts.length === 0)) return null
  const slowest = anatomyOf(slow)
  const typical = anatomyOf(measured.filter(({ duration }) => duration <= p50))
  // Where all took equally long nothing grows, and the largest part is the answer.
  const baseline = p99 > p50 ? 1 : 0
  const growth = slowest.parts.map(({ time }, slot) => time - baseline * typical.parts[slot].time)
  return { slowest, typical, median: p50, phase: slowest.parts[growth.indexOf(Math.max(...growth))].phase }
}

function phasesOf(measured: readonly Request[]): NetworkSummary['phases'] {
  const columns = NETWORK_PHASES.map(() => new Float64Array(measured.length))
  const counts = NETWORK_PHASES.map(() => 0)
  for (const { request } of measured) {
    for (let slot = 0; slot < columns.length; slot++) {
      const time = timeInPhase(request, slot)
      if (time >= 0) columns[slot][counts[slot]++] = time
    }
  }
  return NETWORK_PHASES.map((phase, slot) => ({
    phase,
    time: distributionOf(columns[slot].subarray(0, counts[slot])),
  }))
}

type Counts = Omit<NetworkSummary, 'recorded' | 'origins' | 'phases' | 'tail'> & { timingHidden: boolean }

function countsOf(data: RecordingData, requests: readonly Request[]): Counts {
  const counts = { failed: 0, retried: 0, reused: 0, newConnections: 0, attempts: 0, leaks: 0, incomplete: 0 }
  const sources = new Set<string>()
  const durations: Milliseconds[] = []
  let timingHidden = false
  for (const item of requests) {
    if (isMeasured(item)) durations.push(item.duration)
    if (isOfKind(data, item, 'failed')) counts.failed++
    if (isOfKind(data, item, 'retried')) counts.retried++
    if (isOfKind(data, item, 'reused')) counts.reused++
    if (isOfKind(data, item, 'new-connection')) counts.newConnections++
    for (const attempt of item.request.attempts) {
      counts.attempts++
      timingHidden ||= attempt.timingHidden
      if (attempt.source !== null && sources.size < 3) sources.add(attempt.source)
      const outcome = attempt.terminal ?? attemptOutcome(data, item.row, attempt)
      if (outcome === 'leak') counts.leaks++
      if (outcome === 'incomplete') counts.incomplete++
    }
  }
  const duration = distributionOf(durations)
  return { ...counts, requests: requests.length, sources: [...sources], timingHidden, duration }
}

export function networkSummary(data: RecordingData, args: Scope & { origin?: string }): NetworkSummary {
  const all = requestsIn(data, args)
  const byOrigin = groupBy(all, ({ request }) => originOf(request))
  const chosen = args.origin === undefined ? all : (byOrigin.get(args.origin) ?? [])
  const counts = countsOf(data, chosen)
  const origins = highest(byOrigin, MAX_ORIGINS, ([, group]) => group.length).map(([origin, group]) => {
    const isChosen = origin === args.origin || (args.origin === undefined && byOrigin.size === 1)
    const { requests, duration, timingHidden, reused, newConnections } = isChosen
      ? counts
      : countsOf(data, group)
    const known = reused + newConnections
    return { origin, requests, duration, timingHidden, reuse: known > 0 ? reused / known : null }
  })
  const measured = chosen.filter(isMeasured)
  return {
    ...counts,
    recorded: all.length > 0 || data.rows.some(({ requests }) => requests.length > 0),
    origins,
    phases: phasesOf(measured),
    tail: counts.duration && tailOf(measured, counts.duration),
  }
}

export interface OpenRequest extends RequestSummary {
  /** Of the attempt that is going on. */
  reusedConnection: boolean | null
}

/** The requests that are open now, the longest in its phase first. */
export function openRequests(
  data: RecordingData,
  { range }: Scope,
): { total: number; oldest: OpenRequest[] } {
  const open: OpenRequest[] = []
  for (const row of data.rows) {
    if (row.end !== null || !data.isInFlight(row)) continue
    for (const request of row.requests) {
      const summary = summariseRequest(data, row, request)
      if (!summary.current || (range && request.start > range.end)) continue
      open.push({ ...summary, reusedConnection: request.attempts.at(-1)?.reusedConnection ?? null })
    }
  }
  return { total: open.length, oldest: highest(open, MAX_OPEN, ({ current }) => -(current?.since ?? 0)) }
}
