import type { Milliseconds } from '../../cpu/clock'
import { NETWORK_PHASES } from '../../cpu/network/trace-event'
import type { RecordingData } from '../recording/recording-data'
import type { RequestRow } from '../recording/request-row'
import type { InstructionRow } from '../recording/row'
import type { Scope } from '../recording/scope'
import { rankedPage, type Paging } from './ranked-page'
import {
  attemptOutcome,
  type Outcome,
  requestEnd,
  requestOutcome,
  type RequestTrace,
  requestTraces,
} from './request-trace'

export interface Request {
  row: InstructionRow
  request: RequestRow
  outcome: Outcome
  /** So far, if it has not ended. */
  duration: Milliseconds
}

export type RequestKind = 'open' | 'failed' | 'retried' | 'reused' | 'new-connection' | 'unended'

export interface RequestFilter {
  origin?: string
  kind?: RequestKind
  /** Only requests that went through this phase. The bounds and the order are then about its time. */
  phase?: string
  /** Only requests that count in the percentiles, and took this long. */
  atLeast?: Milliseconds
  atMost?: Milliseconds
  order?: 'newest' | 'slowest'
}

/** The requests that were under way at some time in the scope's range. */
export function requestsIn(data: RecordingData, { range }: Scope): Request[] {
  const requests: Request[] = []
  for (const row of data.rows) {
    for (const request of row.requests) {
      const end = requestEnd(row, request) ?? data.endOf(row)
      if (range && (request.start > range.end || end < range.start)) continue
      const duration = Math.max(0, end - request.start)
      requests.push({ row, request, duration, outcome: requestOutcome(data, row, request) })
    }
  }
  return requests
}

/** `/` for a relative URL with no trace. */
export function originOf({ attempts, url }: RequestRow): string {
  return attempts.at(0)?.origin ?? /^[a-z][\w+.-]*:\/\/[^/?#]*/i.exec(url ?? '')?.[0] ?? '/'
}

/** Like latency, percentiles are over what completed or failed. */
export const isMeasured = ({ outcome }: Request): boolean => outcome === 'completed' || outcome === 'failed'

/** The time in the phase at `slot` of `NETWORK_PHASES`, over all attempts; NaN if there was none. */
export function timeInPhase({ attempts }: RequestRow, slot: number): Milliseconds {
  let total = NaN
  for (const { phaseTimes } of attempts) if (phaseTimes[slot] >= 0) total = (total || 0) + phaseTimes[slot]
  return total
}

export function isOfKind(
  data: RecordingData,
  { row, request, outcome }: Request,
  kind: RequestKind,
): boolean {
  const { attempts } = request
  switch (kind) {
    case 'retried':
      return attempts.length > 1
    case 'reused':
      return attempts.at(-1)?.reusedConnection === true
    case 'new-connection':
      return attempts.at(-1)?.reusedConnection === false
    case 'unended':
      return attempts.some((attempt) => !attempt.terminal && attemptOutcome(data, row, attempt) !== 'open')
    default:
      return outcome === kind
  }
}

export function requestList(
  data: RecordingData,
  args: Scope & Paging & RequestFilter,
): { total: number; rows: RequestTrace[] } {
  const { origin, kind, phase, atLeast, atMost, order } = args
  const slot = NETWORK_PHASES.findIndex((name) => name === phase)
  const timeOf = (item: Request): Milliseconds => (slot < 0 ? item.duration : timeInPhase(item.request, slot))
  const requests = requestsIn(data, args).filter(
    (item) =>
      timeOf(item) >= (atLeast ?? 0) &&
      timeOf(item) <= (atMost ?? Infinity) &&
      ((atLeast ?? atMost) === undefined || isMeasured(item)) &&
      (kind === undefined || isOfKind(data, item, kind)) &&
      (origin === undefined || originOf(item.request) === origin),
  )
  return rankedPage(
    requests,
    args,
    order === 'slowest' ? timeOf : ({ request }) => request.start,
    ({ row, request }) => requestTraces(data, row, [request])[0],
  )
}
