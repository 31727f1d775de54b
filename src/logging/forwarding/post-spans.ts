import type { Milliseconds } from '../../model/clock'
import { otlpEnvelope } from '../formats/export/otlp'
import { numberOf, recordOf, textOf } from '../formats/reading/spellings'
import type { OtlpOptions } from './settings'

export type Outcome =
  | { kind: 'accepted'; rejectedSpans: number; detail: string | undefined }
  | { kind: 'refused'; detail: string }
  | { kind: 'retrying'; detail: string; retryAfter: Milliseconds }

const RETRYABLE = new Set([429, 502, 503, 504])
const TIMEOUT: Milliseconds = 10_000
const MAX_RETRY_AFTER: Milliseconds = 86_400_000
const MAX_DETAIL = 300

/** One request. It never rejects. Being made in the worker, it passes no `fetch` that the page has patched. */
export async function postSpans(
  spans: string[],
  options: OtlpOptions,
  stopped: AbortSignal,
): Promise<Outcome> {
  const [opening, closing] = otlpEnvelope(options.serviceName)
  let response: Response
  try {
    response = await fetch(options.url, {
      method: 'POST',
      headers: { ...options.headers, 'content-type': 'application/json' },
      body: opening + spans.join(',') + closing,
      signal: AbortSignal.any([stopped, AbortSignal.timeout(TIMEOUT)]),
    })
  } catch (error) {
    return { kind: 'retrying', detail: error instanceof Error ? error.message : String(error), retryAfter: 0 }
  }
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
