import type { Milliseconds } from '../../model/clock'
import { NETWORK_PHASES } from '../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import type { RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { rankedPage, type Paging } from '../shared/ranked-page'
import { groupBy } from '../../model/collections'
import { networkTime, reachOf, requestEnd, timeInPhase } from './request-time'
import { requestOutcome, type RequestTrace, requestTraces } from './request-trace'
import { attemptOutcome, type RequestFate } from '../../recording/request-fate'

export type RequestKind =
  'open' | 'failed' | 'retried' | 'reused' | 'new-connection' | 'unended' | 'interrupted'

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

export function forEachRequest(
  data: RecordingData,
  { range }: Scope,
  visit: (row: InstructionRow, request: RequestRow, networkTimeSoFar: Milliseconds) => void,
): void {
  for (const row of data.rows) {
    for (const request of row.requests) {
      const end = requestEnd(row, request) ?? reachOf(data, row)
      if (!range || (request.start <= range.end && end >= range.start))
        visit(row, request, networkTime(request, end))
    }
  }
}

/** `/` for a relative URL. */
export const originOfUrl = (url: string | null): string =>
  /^[a-z][\w+.-]*:\/\/[^/?#]*/i.exec(url ?? '')?.[0] ?? '/'

export function originOf({ attempts, url }: RequestRow): string {
  return attempts.at(0)?.origin ?? originOfUrl(url)
}

/** Like latency, percentiles are over what completed or failed. */
export const isMeasured = (outcome: RequestFate): boolean =>
  outcome === 'completed' || outcome === 'failed' || outcome === 'opaque'

function isOfKind(data: RecordingData, row: InstructionRow, request: RequestRow, kind: RequestKind): boolean {
  const { attempts } = request
  switch (kind) {
    case 'retried':
      return attempts.length > 1
    case 'reused':
      return attempts.at(-1)?.reusedConnection === true
    case 'new-connection':
      return attempts.at(-1)?.reusedConnection === false
    case 'unended':
      return attempts.some((attempt) => ['leak', 'incomplete'].includes(attemptOutcome(data, row, attempt)))
    default:
      return requestOutcome(data, row, request) === kind
  }
}

export function requestList(
  data: RecordingData,
  args: Scope & Paging & RequestFilter,
): { total: number; rows: RequestTrace[] } {
  const { origin, kind, phase, atLeast, atMost, order } = args
  const slot = NETWORK_PHASES.findIndex((name) => name === phase)
  const isBounded = (atLeast ?? atMost) !== undefined
  const listed: { row: InstructionRow; request: RequestRow; key: number }[] = []
  forEachRequest(data, args, (row, request, duration) => {
    const time = slot < 0 ? duration : timeInPhase(request, slot)
    if (
      time >= (atLeast ?? 0) &&
      time <= (atMost ?? Infinity) &&
      (!isBounded || isMeasured(requestOutcome(data, row, request))) &&
      (kind === undefined || isOfKind(data, row, request, kind)) &&
      (origin === undefined || originOf(request) === origin)
    )
      listed.push({ row, request, key: order === 'slowest' ? time : request.start })
  })
  const page = rankedPage(
    listed,
    args,
    ({ key }) => key,
    (entry) => entry,
  )
  // An instruction's events are read once, however many of its requests are on the page.
  const traces = new Map<RequestRow, RequestTrace>()
  for (const [row, entries] of groupBy(page.rows, (entry) => entry.row)) {
    const requests = entries.map(({ request }) => request)
    requestTraces(data, row, requests).forEach((trace, index) => traces.set(requests[index], trace))
  }
  return { total: page.total, rows: page.rows.flatMap(({ request }) => traces.get(request) ?? []) }
}
