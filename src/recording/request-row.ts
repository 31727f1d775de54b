import type { ProvokeSettings } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import { NETWORK_PHASES, type NetworkPhase, type Terminal } from '../model/trace-event'
import type { Position } from './event-table'

export interface ProvokeRow {
  settings: ProvokeSettings
  start: EpochMilliseconds
  /** The time that it added; null while the reply is still held. */
  delay: Milliseconds | null
}

export class RequestRow {
  method: string | null = null
  url: string | null = null
  idempotent: boolean | null = null
  /** How many request_sent events it has; 0 if only its phases were recorded. */
  sends = 0
  end: EpochMilliseconds | null = null
  status: number | null = null
  size: number | null = null
  error: string | null = null
  attempts: readonly AttemptRow[] = []

  /** Its `network.request_sent`, for the headers and the frames; −1 if there is none. */
  position: Position = -1
  callSource: CallSource | null = null
  /** The fields from here on hold the request's `RequestTraits`. */
  type: string | null = null
  read = false
  thirdParty = false
  bodyDigest: string | null = null
  usesReply: boolean | null = null
  rootId: string | null = null
  afterRequest: string | null = null
  afterTimer = false
  replay = false
  inEffect = false
  causeInferred = false
  provoked: ProvokeRow | null = null

  constructor(
    public id: string | null,
    public start: EpochMilliseconds,
  ) {}
}

/** A span that has begun. The wait for the first byte is one too, from SEND's end on. */
export interface OpenSpan {
  phase: string
  spanId: unknown
  start: EpochMilliseconds
  /** Since when some span of this phase has been open. */
  phaseSince: EpochMilliseconds
  next: OpenSpan | null
}

export class AttemptRow {
  /** Its first terminal. Without one it is in flight, or a leak once nothing more can come. */
  end: EpochMilliseconds | null = null
  terminal: Terminal | null = null
  failedPhase: string | null = null
  error: string | null = null
  origin: string | null = null
  generation: number | null = null
  source: string | null = null
  protocol: string | null = null
  reusedConnection: boolean | null = null
  timingHidden = false
  /** In the order of `NETWORK_PHASES`, NaN where there was none. Read through `phaseTime`. */
  readonly phaseTimes: Milliseconds[] = [NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN]
  open: OpenSpan | null = null
  /** The latest TTFB edge, which a more exact one with the same span id replaces. */
  firstByteSpan: unknown = null
  firstByteOrder = -1
  firstByteWait: Milliseconds = 0

  constructor(
    readonly number: number,
    readonly start: EpochMilliseconds,
  ) {}
}

/** How long the phase was going on; spans that race count once. Null if it did not happen or was not seen. */
export function phaseTime(attempt: AttemptRow, phase: NetworkPhase): Milliseconds | null {
  const time = attempt.phaseTimes[NETWORK_PHASES.indexOf(phase)]
  return Number.isNaN(time) ? null : time
}

/** `phaseTime`, summed over every attempt of these requests. */
export function totalPhaseTime(requests: readonly RequestRow[], phase: NetworkPhase): Milliseconds | null {
  let total: Milliseconds | null = null
  for (const { attempts } of requests) {
    for (const attempt of attempts) {
      const time = phaseTime(attempt, phase)
      if (time !== null) total = (total ?? 0) + time
    }
  }
  return total
}

/** The time that provoking has added to a request, up to `now` if its reply is still held. */
export function provokedDelay({ provoked, end }: RequestRow, now: EpochMilliseconds): Milliseconds {
  return provoked ? (provoked.delay ?? Math.max(0, (end ?? now) - provoked.start)) : 0
}

/** The phase that a request is in now; null once it is over, between attempts, or where none is traced. */
export function openSpanOf(request: RequestRow): OpenSpan | null {
  return request.attempts.findLast((attempt) => attempt.open !== null)?.open ?? null
}

/** The request went out on a connection that had died silently. */
export const isOnStaleConnection = ({ failedPhase, reusedConnection, error }: AttemptRow): boolean =>
  failedPhase === 'TTFB' && reusedConnection !== false && /watchdog|stale/i.test(error ?? '')
