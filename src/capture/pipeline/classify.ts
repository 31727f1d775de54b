import { statusOf } from '../../model/errors'
import type { ReasonClass } from '../../model/events'

/** The class of whatever a request or an `execute` threw. */
export function classify(error: unknown): ReasonClass {
  try {
    const status = statusOf(error)
    if (status) return status === 409 ? 'conflict' : status < 500 ? 'http-4xx' : 'http-5xx'
    const { name, code, message } = Object(error) as Record<string, unknown>
    if (name === 'TimeoutError' || code === 'ECONNABORTED' || code === 'ETIMEDOUT') return 'timeout'
    // A failed `fetch` is a TypeError that only its message tells from a mistake in the code.
    const fetchFailed =
      name === 'TypeError' && /^(failed to fetch|fetch failed|load failed|networkerror)/i.test(`${message}`)
    return name === 'NetworkError' || code === 'ERR_NETWORK' || fetchFailed ? 'network' : 'other'
  } catch {
    return 'other'
  }
}
