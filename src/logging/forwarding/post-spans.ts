import type { Milliseconds } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { otlpEnvelope } from '../../formats/export/otlp'
import { numberOf, recordOf, textOf } from '../../formats/reading/spellings'
import type { OtlpOptions } from './settings'

export type Outcome =
  | { kind: 'accepted'; rejectedSpans: number; detail: string | undefined }
  | { kind: 'refused' | 'not-a-collector'; detail: string }
  | { kind: 'retrying' | 'unanswered'; detail: string; retryAfter: Milliseconds }

const RETRYABLE = new Set([429, 502, 503, 504])
const MAX_RETRY_AFTER: Milliseconds = 86_400_000
const MAX_DETAIL = 300

/** One request. It never rejects. Being made in the worker, it passes no `fetch` that the page has patched. */
export async function postSpans(
  spans: string[],
  options: OtlpOptions,
  stopped: AbortSignal,
  timeout: Milliseconds,
): Promise<Outcome> {
  const [opening, closing] = otlpEnvelope(options.serviceName)
  const timedOut = AbortSignal.timeout(timeout)
  let response: Response
  try {
    response = await fetch(options.url, {
      method: 'POST',
      headers: { ...options.headers, 'content-type': 'application/json' },
      body: opening + spans.join(',') + closing,
      signal: AbortSignal.any([stopped, timedOut]),
    })
  } catch (error) {
    if (timedOut.aborted) return { kind: 'unanswered', detail: `${timeout / 1000} s`, retryAfter: 0 }
    return { kind: 'retrying', detail: messageOf(error), retryAfter: 0 }
  }
  // A dev server or a login page answers 200 to anything.
  if (response.ok && /html/i.test(response.headers.get('content-type') ?? ''))
    return { kind: 'not-a-collector', detail: `HTTP ${response.status}, text/html` }
  const reply = recordOf(await response.json().catch(() => undefined))
  if (response.ok) {
    const { rejectedSpans, errorMessage } = recordOf(reply.partialSuccess)
    const detail = textOf(errorMessage)?.slice(0, MAX_DETAIL)
    return { kind: 'accepted', rejectedSpans: numberOf(rejectedSpans) ?? 0, detail }
  }
  const detail = [`HTTP ${response.status}`, textOf(reply.message)?.slice(0, MAX_DETAIL)]
    .filter(Boolean)
    .join(': ')
  if (!RETRYABLE.has(response.status)) return { kind: 'refused', detail }
  return { kind: 'retrying', detail, retryAfter: delayIn(response.headers.get('retry-after') ?? '') }
}

/** `Retry-After` is a number of seconds or a date. */
function delayIn(header: string): Milliseconds {
  const seconds = numberOf(header)
  const delay = seconds === undefined ? Date.parse(header) - Date.now() : seconds * 1000
  return delay > 0 ? Math.min(delay, MAX_RETRY_AFTER) : 0
}
