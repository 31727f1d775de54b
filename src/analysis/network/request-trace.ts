import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { type AttemptRow, openSpanOf, provokedDelay, type RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import type { PhaseSpan } from '../../recording/spans'
import { highest } from '../../model/collections'
import { gapsOf, type RequestGap, spansOfRequests } from './request-spans'
import { mainThreadDelay, reachOf, requestEnd } from './request-time'
import { type RequestFate, unendedOutcome, attemptOutcome } from '../../recording/request-fate'

const MAX_REQUESTS = 50
const MAX_ATTEMPTS = 12
const MAX_SPANS = 60
const MAX_URL_LENGTH = 2_000

/**
 * Where an open request is. `HEADERS`: its early phases cannot be seen. `BACKOFF`: between two attempts.
 * `PROVOKED`: provoking holds its reply.
 */
export interface Whereabouts {
  phase: string
  since: EpochMilliseconds
}

export interface AttemptWaterfall extends Omit<
  AttemptRow,
  'terminal' | 'end' | 'phaseTimes' | 'open' | `firstByte${string}`
> {
  outcome: RequestFate
  /** Its terminal, or as far as it has come. */
  end: EpochMilliseconds
  spans: PhaseSpan[]
  /** The shortest spans of a long stream, which are not listed. */
  omittedSpans: number
}

export interface RequestSummary extends Pick<
  RequestRow,
  'method' | 'url' | 'status' | 'size' | 'error' | 'type'
> {
  instructionId: string
  instructionType: string
  outcome: RequestFate
  start: EpochMilliseconds
  /** Its response or its error, or as far as it has come. */
  end: EpochMilliseconds
  /** Parts of that time which were not the network's. */
  provoked: Milliseconds
  mainThread: Milliseconds
  attemptCount: number
  current: Whereabouts | null
}

export interface RequestTrace extends RequestSummary {
  attempts: AttemptWaterfall[]
  gaps: RequestGap[]
}

export function requestOutcome(data: RecordingData, row: InstructionRow, request: RequestRow): RequestFate {
  if (requestEnd(row, request) === null) return unendedOutcome(data, row, request.attempts.at(-1))
  if ((request.status ?? 0) >= 400) return 'failed'
  const { attempts, error } = request
  if (error === null && request.end !== null) return request.status === 0 ? 'opaque' : 'completed'
  if (error === null && attempts.some(({ terminal }) => terminal === 'COMPLETED')) return 'completed'
  if (row.status === 'cancelled' || attempts.at(-1)?.terminal === 'CANCELED') return 'cancelled'
  return error === null && attempts.length === 0 && row.status === 'committed' ? 'completed' : 'failed'
}

export function whereabouts(request: RequestRow): Whereabouts {
  if (request.provoked?.delay === null) return { phase: 'PROVOKED', since: request.provoked.start }
  const span = openSpanOf(request)
  if (span) return { phase: span.phase, since: span.phaseSince }
  const lastEnd = request.attempts.at(-1)?.end ?? null
  return lastEnd === null ? { phase: 'HEADERS', since: request.start } : { phase: 'BACKOFF', since: lastEnd }
}

export function summariseRequest(
  data: RecordingData,
  row: InstructionRow,
  request: RequestRow,
): RequestSummary {
  const end = Math.max(request.start, requestEnd(row, request) ?? reachOf(data, row))
  const outcome = requestOutcome(data, row, request)
  return {
    instructionId: row.id,
    instructionType: row.type,
    type: request.type,
    method: request.method,
    url: request.url?.slice(0, MAX_URL_LENGTH) ?? null,
    status: request.status,
    size: request.size,
    error: request.error,
    outcome,
    start: request.start,
    end,
    provoked: provokedDelay(request, end),
    mainThread: mainThreadDelay(request),
    attemptCount: request.attempts.length,
    current: outcome === 'open' ? whereabouts(request) : null,
  }
}

function traceAttempt(
  data: RecordingData,
  row: InstructionRow,
  attempt: AttemptRow,
  all: PhaseSpan[],
): AttemptWaterfall {
  const { number, failedPhase, error, origin, generation, source, protocol } = attempt
  const kept = new Set(highest(all, MAX_SPANS, ({ start, end }) => (end ?? Infinity) - start))
  const start = Math.min(attempt.start, all.at(0)?.start ?? Infinity)
  return {
    ...{ number, failedPhase, error, origin, generation, source, protocol, start },
    reusedConnection: attempt.reusedConnection,
    timingHidden: attempt.timingHidden,
    outcome: attemptOutcome(data, row, attempt),
    end: Math.max(start, attempt.end ?? reachOf(data, row)),
    spans: all.filter((span) => kept.has(span)),
    omittedSpans: all.length - kept.size,
  }
}

function slowestRequests(data: RecordingData, row: InstructionRow): RequestRow[] {
  const lengthOf = (request: RequestRow): Milliseconds =>
    (requestEnd(row, request) ?? reachOf(data, row)) - request.start
  const slowest = new Set(highest(row.requests, MAX_REQUESTS, lengthOf))
  return row.requests.filter((request) => slowest.has(request))
}

export function requestTraces(
  data: RecordingData,
  row: InstructionRow,
  requests: readonly RequestRow[] = slowestRequests(data, row),
): RequestTrace[] {
  const spans = spansOfRequests(data, row, requests)
  return requests.map((request) => {
    const summary = summariseRequest(data, row, request)
    const attempts = request.attempts
      .slice(-MAX_ATTEMPTS)
      .map((attempt) => traceAttempt(data, row, attempt, spans.get(attempt) ?? []))
    const isWhole =
      attempts.length === request.attempts.length && attempts.every(({ omittedSpans }) => omittedSpans === 0)
    const gaps = gapsOf(request, summary.end, attempts).filter(({ cause }) => isWhole || cause !== 'UNTRACED')
    return { ...summary, attempts, gaps }
  })
}
