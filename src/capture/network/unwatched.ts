import type { EventOwner } from '../event-owner'

/** A request that its sender records, so that a watcher only has to provoke it. */
export interface RecordedRequest {
  requestId: string
  owner?: unknown
}

interface Hidden {
  request: RecordedRequest | undefined
  underWay: number
}

interface Unwatched {
  /** Set while code runs whose requests are not to be recorded. */
  running: Hidden | undefined
  byCorrelationId: Map<string, Hidden>
}

// On the global object, so that a recorder and an app with separate copies of this module still meet.
const UNWATCHED = /* @__PURE__ */ Symbol.for('frontcpu.unwatched.2')
const host = globalThis as { [UNWATCHED]?: Unwatched }

/** From now on `unwatched` keeps count; until then it costs nothing. */
export function noteUnwatched(): void {
  host[UNWATCHED] ??= { running: undefined, byCorrelationId: new Map() }
}

function hiddenBy(correlationId: string): Hidden | undefined {
  const state = host[UNWATCHED]
  return state?.running ?? state?.byCorrelationId.get(correlationId)
}

export function isUnwatched(correlationId = ''): boolean {
  return hiddenBy(correlationId) !== undefined
}

/** What the sender of a hidden request calls it. */
export function recordedElsewhere(correlationId = ''): { requestId: string; owner: EventOwner } | undefined {
  const request = hiddenBy(correlationId)?.request
  return request?.owner ? { requestId: request.requestId, owner: request.owner as EventOwner } : undefined
}

export type Hiding = Unwatched['running']

/** Hides the requests that start from now on. Give what it returns to `unhide`. */
export function hide(): Hiding {
  const state = host[UNWATCHED]
  const outer = state?.running
  if (state) state.running = { request: undefined, underWay: 0 }
  return outer
}

export function unhide(outer: Hiding): void {
  const state = host[UNWATCHED]
  if (state) state.running = outer
}

/**
 * Hides from `watchRequests` the requests that `send` starts before it returns, and those that carry the
 * correlation id until the promise from `send` settles, since an HTTP client may start its request later.
 */
export function unwatched<Result>(
  send: () => Result,
  correlationId: string,
  request: RecordedRequest,
): Result {
  const state = host[UNWATCHED]
  if (!state) return send()
  const outer = state.running
  state.running = { request, underWay: 0 }
  try {
    const result = send()
    if (correlationId) {
      const hidden = state.byCorrelationId.get(correlationId) ?? state.running
      hidden.request = request
      hidden.underWay++
      state.byCorrelationId.set(correlationId, hidden)
      const release = (): unknown => --hidden.underWay === 0 && state.byCorrelationId.delete(correlationId)
      Promise.resolve(result).then(release, release)
    }
    return result
  } finally {
    state.running = outer
  }
}
