import type { Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { provokedDelay, type RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { leaders } from '../performance/leaders'
import { mainThreadDelay, requestEnd } from './request-time'
import { PhaseTimes, type Tail } from './phase-times'
import { forEachRequest, isMeasured, originOf } from './request-list'
import { requestOutcome, type RequestSummary, summariseRequest, whereabouts } from './request-trace'
import { attemptOutcome, type RequestFate } from '../../recording/request-fate'
import { type Distribution, distributionOf } from '../../model/statistics'
import { entryOf, highest } from '../../model/collections'

const MAX_SOURCES = 3
const MAX_ORIGINS = 30
const MAX_OPEN = 4

export interface OriginFigures {
  origin: string
  requests: number
  duration: Distribution | null
  reuse: number | null
  timingHidden: boolean
}

interface Counts {
  requests: number
  failed: number
  retried: number
  reused: number
  newConnections: number
  attempts: number
  leaks: number
  incomplete: number
}

interface Delay {
  requests: number
  total: Milliseconds
}

/** A shorter delay is the usual hop from the network to the page. */
const NOTABLE_DELAY: Milliseconds = 20

function addDelay(delay: Delay, time: Milliseconds): void {
  if (time < NOTABLE_DELAY) return
  delay.requests++
  delay.total += time
}

/** If an origin is chosen, every figure but `recorded` and `origins` covers that origin alone. */
export interface NetworkSummary extends Counts {
  /** Whether the recording has any request, in the scope or out of it. */
  recorded: boolean
  origins: OriginFigures[]
  sources: string[]
  duration: Distribution | null
  phases: { phase: string; time: Distribution | null }[]
  tail: Tail | null
  /** Replies that were kept from the app, and for how long in all. That time is in no other figure. */
  provoked: Delay
  mainThread: Delay
  /** These requests were still waiting when their page or the recording ended. They are in no percentile. */
  interrupted: { requests: number; longest: Milliseconds }
}

const noCounts = (): Counts => ({
  requests: 0,
  failed: 0,
  retried: 0,
  reused: 0,
  newConnections: 0,
  attempts: 0,
  leaks: 0,
  incomplete: 0,
})
const noOrigin = (): { counts: Counts; durations: Milliseconds[]; timingHidden: boolean } => ({
  counts: noCounts(),
  durations: [],
  timingHidden: false,
})

function count(counts: Counts, { attempts }: RequestRow, outcome: RequestFate): void {
  const reused = attempts.at(-1)?.reusedConnection
  counts.requests++
  counts.attempts += attempts.length
  if (outcome === 'failed') counts.failed++
  if (attempts.length > 1) counts.retried++
  if (reused === true) counts.reused++
  if (reused === false) counts.newConnections++
}

export function networkSummary(data: RecordingData, args: Scope & { origin?: string }): NetworkSummary {
  const recorded = data.rows.reduce((sum, { requests }) => sum + requests.length, 0)
  const byOrigin = new Map<string, ReturnType<typeof noOrigin>>()
  const counts = noCounts()
  const times = new PhaseTimes(recorded)
  const sources: string[] = []
  const delays = { provoked: { requests: 0, total: 0 }, mainThread: { requests: 0, total: 0 } }

  const interrupted = { requests: 0, longest: 0 }

  forEachRequest(data, args, (row, request, duration) => {
    const name = originOf(request)
    const origin = entryOf(byOrigin, name, noOrigin)
    const outcome = requestOutcome(data, row, request)
    count(origin.counts, request, outcome)
    if (isMeasured(outcome)) origin.durations.push(duration)
    for (const { timingHidden } of request.attempts) origin.timingHidden ||= timingHidden
    if (args.origin !== undefined && args.origin !== name) return

    count(counts, request, outcome)
    if (request.provoked) addDelay(delays.provoked, provokedDelay(request, data.endOf(row)))
    addDelay(delays.mainThread, mainThreadDelay(request))
    if (isMeasured(outcome)) times.add(request, duration)
    if (outcome === 'interrupted') {
      interrupted.requests++
      interrupted.longest = Math.max(interrupted.longest, duration)
    }
    for (const attempt of request.attempts) {
      const { source, terminal } = attempt
      if (source !== null && sources.length < MAX_SOURCES && !sources.includes(source)) sources.push(source)
      const fate = terminal ?? attemptOutcome(data, row, attempt)
      if (fate === 'leak') counts.leaks++
      if (fate === 'incomplete') counts.incomplete++
    }
  })

  const origins = leaders(
    [...byOrigin],
    MAX_ORIGINS,
    ([, origin]) => origin.counts.requests,
    ([, { durations }]) => durations.reduce((most, one) => Math.max(most, one), 0),
  ).map(
    ([
      origin,
      {
        counts: { requests, reused, newConnections },
        durations,
        timingHidden,
      },
    ]) => {
      const reuse = reused + newConnections > 0 ? reused / (reused + newConnections) : null
      return { origin, requests, duration: distributionOf(durations), timingHidden, reuse }
    },
  )
  const duration = distributionOf(times.durations)
  const tail = duration && times.tail(duration)
  return {
    ...counts,
    ...delays,
    interrupted,
    recorded: recorded > 0,
    origins,
    sources,
    duration,
    phases: times.byPhase(),
    tail,
  }
}

export interface OpenRequestSummary extends RequestSummary {
  reusedConnection: boolean | null
}

export function openRequests(
  data: RecordingData,
  { range }: Scope,
): { total: number; oldest: OpenRequestSummary[] } {
  const open: { row: InstructionRow; request: RequestRow }[] = []
  for (const row of data.rows) {
    if (row.end !== null || !data.isInFlight(row)) continue
    for (const request of row.requests) {
      if (requestEnd(row, request) === null && !(range && request.start > range.end))
        open.push({ row, request })
    }
  }
  const oldest = highest(open, MAX_OPEN, ({ request }) => -whereabouts(request).since).map(
    ({ row, request }) => ({
      ...summariseRequest(data, row, request),
      reusedConnection: request.attempts.at(-1)?.reusedConnection ?? null,
    }),
  )
  return { total: open.length, oldest }
}
