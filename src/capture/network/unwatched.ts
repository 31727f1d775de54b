interface Unwatched {
  /** Above 0 while code runs whose requests are not to be recorded. */
  depth: number
  /** Of requests that are being recorded already, with how many each has under way. */
  correlationIds: Map<string, number>
}

// On the global object, so that a recorder and an app with separate copies of this module still meet.
const UNWATCHED = /* @__PURE__ */ Symbol.for('frontcpu.unwatched')
const host = globalThis as { [UNWATCHED]?: Unwatched }

/** From now on `unwatched` keeps count; until then it costs nothing. */
export function noteUnwatched(): void {
  host[UNWATCHED] ??= { depth: 0, correlationIds: new Map() }
}

export function isUnwatched(correlationId = ''): boolean {
  const state = host[UNWATCHED]
  return state !== undefined && (state.depth > 0 || state.correlationIds.has(correlationId))
}

/**
 * Hides from `watchRequests` the requests that `send` starts before it returns. With a correlation id, also
 * those that carry it until the promise from `send` settles, since an HTTP client may start its request later.
 */
export function unwatched<Result>(send: () => Result, correlationId?: string): Result {
  const state = host[UNWATCHED]
  if (!state) return send()
  state.depth++
  try {
    const result = send()
    if (correlationId) {
      const count = (change: number): void => {
        const left = (state.correlationIds.get(correlationId) ?? 0) + change
        if (left > 0) state.correlationIds.set(correlationId, left)
        else state.correlationIds.delete(correlationId)
      }
      const release = (): void => count(-1)
      count(1)
      Promise.resolve(result).then(release, release)
    }
    return result
  } finally {
    state.depth--
  }
}
