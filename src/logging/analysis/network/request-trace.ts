import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { type AttemptRow, openSpanOf, type RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { type Span, spansOf } from '../../recording/spans'
import { highest } from '../shared/statistics'

const MAX_REQUESTS = 50
const MAX_ATTEMPTS = 12
const MAX_SPANS = 60
const MAX_URL_LENGTH = 2_000
/** Trace events are delivered in a later task, so a terminal may trail its instruction's end. */
const TERMINAL_GRACE: Milliseconds = 1_000

/** With no terminal it is `open` while one can still come; then a `leak`, or `incomplete` if events were lost. */
export type RequestFate = 'completed' | 'failed' | 'cancelled' | 'open' | 'leak' | 'incomplete'

/** Where an open request is. `HEADERS`: its early phases cannot be seen. `BACKOFF`: between two attempts. */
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
  /** By start. */
  spans: Span[]
  /** The shortest spans of a long stream, which are not listed. */
  omittedSpans: number
}

export interface RequestSummary extends Pick<RequestRow, 'method' | 'url' | 'status' | 'size' | 'error'> {
  instructionId: string
  instructionType: string
  outcome: RequestFate
  start: EpochMilliseconds
  /** Its response or its error, or as far as it has come. */
  end: EpochMilliseconds
  attemptCount: number
  current: Whereabouts | null
}

export interface RequestTrace extends RequestSummary {
  attempts: AttemptWaterfall[]
}

const OUTCOME_OF_TERMINAL = { COMPLETED: 'completed', FAILED: 'failed', CANCELED: 'cancelled' } as const

function unendedOutcome(data: RecordingData, row: InstructionRow): RequestFate {
  const { live, dropped, marks } = data.state
  if (row.end === null ? data.isInFlight(row) : live && data.now() - row.end < TERMINAL_GRACE) return 'open'
  return dropped > 0 || marks.some(({ kind }) => kind === 'gap') ? 'incomplete' : 'leak'
}

export function attemptOutcome(data: RecordingData, row: InstructionRow, attempt: AttemptRow): RequestFate {
  return attempt.terminal ? OUTCOME_OF_TERMINAL[attempt.terminal] : unendedOutcome(data, row)
}

/** Its response or its error; failing those, the terminal of its last attempt. Null if it has not ended. */
export function requestEnd(row: InstructionRow, request: RequestRow): EpochMilliseconds | null {
  if (request.end !== null) return request.end
  const { attempts } = request
  const completed = attempts.find(({ terminal }) => terminal === 'COMPLETED')
  if (completed) return completed.end
  if (row.end === null) return null
  if (attempts.length === 0) return row.end
  return attempts.every(({ end }) => end !== null) ? attempts[attempts.length - 1].end : null
}

export function requestOutcome(data: RecordingData, row: InstructionRow, request: RequestRow): RequestFate {
  if (requestEnd(row, request) === null) return unendedOutcome(data, row)
  if ((request.status ?? 0) >= 400) return 'failed'
  const { attempts, error } = request
  if (error === null && request.end !== null) return 'completed'
  if (error === null && attempts.some(({ terminal }) => terminal === 'COMPLETED')) return 'completed'
  if (row.status === 'cancelled' || attempts.at(-1)?.terminal === 'CANCELED') return 'cancelled'
  return error === null && attempts.length === 0 && row.status === 'committed' ? 'completed' : 'failed'
}

function whereabouts(request: RequestRow): Whereabouts {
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
  const outcome = requestOutcome(data, row, request)
  return {
    instructionId: row.id,
    instructionType: row.type,
    method: request.method,
    url: request.url?.slice(0, MAX_URL_LENGTH) ?? null,
    status: request.status,
    size: request.size,
    error: request.error,
    outcome,
    start: request.start,
    end: Math.max(request.start, requestEnd(row, request) ?? data.endOf(row)),
    attemptCount: request.attempts.length,
    current: outcome === 'open' ? whereabouts(request) : null,
  }
}

function traceAttempt(
  data: RecordingData,
  row: InstructionRow,
  attempt: AttemptRow,
  all: Span[],
): AttemptWaterfall {
  const { number, failedPhase, error, origin, generation, source, protocol } = attempt
  const kept = new Set(highest(all, MAX_SPANS, ({ start, end }) => (end ?? Infinity) - start))
  const start = Math.min(attempt.start, all.at(0)?.start ?? Infinity)
  return {
    ...{ number, failedPhase, error, origin, generation, source, protocol, start },
    reusedConnection: attempt.reusedConnection,
    timingHidden: attempt.timingHidden,
    outcome: attemptOutcome(data, row, attempt),
    end: Math.max(start, attempt.end ?? data.endOf(row)),
    spans: all.filter((span) => kept.has(span)),
    omittedSpans: all.length - kept.size,
  }
}

/** What `RequestWaterfall` draws: an instruction's requests, each with its attempts and their spans. */
export function requestTraces(
  data: RecordingData,
  row: InstructionRow,
  requests: readonly RequestRow[] = row.requests.slice(0, MAX_REQUESTS),
): RequestTrace[] {
  const spans = requests.some(({ attempts }) => attempts.length > 0) ? spansOf(data, row) : undefined
  return requests.map((request) => ({
    ...summariseRequest(data, row, request),
    attempts: request.attempts
      .slice(-MAX_ATTEMPTS)
      .map((attempt) => traceAttempt(data, row, attempt, spans?.get(attempt) ?? [])),
  }))
}
