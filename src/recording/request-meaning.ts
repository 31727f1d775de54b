import type { EpochMilliseconds } from '../model/clock'
import { pathOf, requestType } from '../model/request-type'
import type { RequestRow } from './request-row'
import type { InstructionRow } from './row'

const SAFE_METHOD = /^(GET|HEAD|OPTIONS|TRACE)$/i
/** Many APIs take a search as a POST, for the sake of its body. */
const READING_PATH =
  /\/_?(?:search|query|filter|find|lookup|suggest|autocomplete|preview|validate|translate|calculate|estimate|list|(?:get|find|search)[A-Z_-]\w*)\/?$/
/** Reports that are counted or thrown away, and so may be sent twice. */
const REPORTING_PATH =
  /\/(?:analytics|telemetry|tracking|rum|beacon)(?:\/|$)|\/(?:metrics|heartbeat|ping|keep-?alive|envelope)\/?$|^(?:\/api|\/v\d)*\/(?:logs?|track|collect)\/?$/i
const IDEMPOTENCY_KEY = /^(?:x-)?idempoten(?:cy|ce|t)[-_]?(?:key|token|id)$/i
const CREATED = 201

export const isSafeMethod = (method: string | null): boolean => method !== null && SAFE_METHOD.test(method)

export function isRead({
  method,
  read,
  url,
  status,
}: Pick<RequestRow, 'method' | 'read' | 'url' | 'status'>): boolean {
  return (
    read ||
    isSafeMethod(method) ||
    (method === 'POST' && status !== CREATED && READING_PATH.test(pathOf(url ?? '')))
  )
}

export const isReport = (url: string): boolean => REPORTING_PATH.test(pathOf(url))

/** For the name of a header, a parameter or a field of the body. */
export const isIdempotencyKey = (name: string): boolean => IDEMPOTENCY_KEY.test(name)

export const wasCancelled = ({ attempts, error }: RequestRow): boolean =>
  attempts.length > 0
    ? attempts[attempts.length - 1].terminal === 'CANCELED'
    : /abort|cancel/i.test(error ?? '')

export const hasFailed = ({ status, error }: RequestRow): boolean => error !== null || (status ?? 0) >= 400

/** The server says that it did not apply the request. After a 408, 500, 502 or 504, it may have. */
export const isRefusal = (status: number): boolean => status >= 300 && ![408, 500, 502, 504].includes(status)

export const hasSucceeded = (request: RequestRow): boolean => request.end !== null && !hasFailed(request)

export function finishOf({ end, attempts }: RequestRow): EpochMilliseconds | null {
  const last = attempts.at(-1)
  return end === null || last?.end === null ? null : Math.max(end, last?.end ?? end)
}

export const isSameTarget = (a: RequestRow, b: RequestRow): boolean =>
  a.method === b.method && a.url === b.url && (a.type === null || b.type === null || a.type === b.type)

export const isSameRequest = (a: RequestRow, b: RequestRow): boolean =>
  isSameTarget(a, b) && a.bodyDigest === b.bodyDigest

/** A request's type by its method and path alone. Its own may be an operation's name, or have a route or a host. */
export function pathTypeOf(row: InstructionRow): string | null {
  const { method = null, url = null } = (row.kind === 'request' && row.requests.at(0)) || {}
  return method === null || url === null ? null : requestType(method, url)
}

export const isPathType = (type: unknown): boolean => typeof type === 'string' && /^[A-Z]+ \//.test(type)
