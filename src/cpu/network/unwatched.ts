// On the global object, so that a recorder and an app with separate copies of this module still meet.
const UNWATCHED = /* @__PURE__ */ Symbol.for('frontcpu.unwatched')
const host = globalThis as { [UNWATCHED]?: boolean }

/** Hides from `watchRequests` the requests that `send` starts before it returns. */
export function unwatched<Result>(send: () => Result): Result {
  const before = host[UNWATCHED]
  host[UNWATCHED] = true
  try {
    return send()
  } finally {
    host[UNWATCHED] = before
  }
}

export function isUnwatched(): boolean {
  return host[UNWATCHED] === true
}
