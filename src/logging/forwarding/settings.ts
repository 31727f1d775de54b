import type { EpochMilliseconds } from '../../model/clock'
import { failure } from '../../model/failures'

export interface OtlpOptions {
  /** An OTLP/HTTP endpoint for traces. An address with no path gets `/v1/traces`. */
  url: string
  headers?: Record<string, string>
  /** The spans' `service.name`; `frontcpu` by default. */
  serviceName?: string
}

/** Counts are of the instructions that have ended while this tab was forwarding. Each is sent, queued or dropped. */
export interface ForwardingStatus {
  url: string
  sent: number
  queued: number
  /** Of those queued, how many have been posted and had no answer. The collector may have them. */
  unanswered?: number
  /** The queue was full, the collector refused them for good, or they were stopped or deleted while they waited. */
  dropped: number
  /** Spans that the collector turned down in batches that it otherwise took. */
  rejectedSpans: number
  /** Posted again after a post that got no answer, so the collector may have them twice. */
  resent: number
  /** `retrying` and `unanswered` end with the next success. The others stay until forwarding is set again. */
  problem?: { kind: 'retrying' | 'unanswered' | 'refused' | 'not-a-collector' | 'partial'; detail: string }
}

export interface ForwardingCursor {
  last: string | null
  /** Seen, and neither sent nor dropped. */
  pending: string[]
  /** The manifest's `begun` at that time. */
  begun: number
}

/** Kept in the manifest of the forwarding tab, for its next page and its followers. This is a stored format. */
export interface ForwardingProgress {
  status: ForwardingStatus
  /** The page that forwards; empty once stopped. */
  page: string
  since: EpochMilliseconds
  /** How many instructions are in a post that has had no answer yet. */
  posting: number
  cursors: [recording: string, cursor: ForwardingCursor][]
}

/** Throws at a mistake. An address that starts with a slash is relative to `page`. */
export function checkedOtlp(
  { url, headers, serviceName }: OtlpOptions,
  page = globalThis.location?.href,
): OtlpOptions {
  const base = typeof url === 'string' && url.startsWith('/') ? page : undefined
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined
  if (!address || !/^https?:$/.test(address.protocol)) {
    throw new TypeError(failure('otlpUrl', { url: String(JSON.stringify(url)) }))
  }
  if (address.username || address.password) {
    throw new TypeError(failure('otlpCredentials'))
  }
  if (address.pathname === '/') address.pathname = '/v1/traces'
  const checked = new Headers()
  for (const [name, value] of Object.entries(headers ?? {})) {
    try {
      checked.set(name, value)
    } catch {
      throw new TypeError(failure('otlpHeader', { name: JSON.stringify(name) }))
    }
  }
  return {
    url: address.href,
    headers: Object.fromEntries(checked),
    serviceName: serviceName && String(serviceName),
  }
}
