export interface OtlpOptions {
  /** An OTLP/HTTP endpoint for traces. An address with no path gets `/v1/traces`. */
  url: string
  /** Sent with every request, such as `Authorization`. */
  headers?: Record<string, string>
  /** The spans' `service.name`; `frontcpu` by default. */
  serviceName?: string
}

/** Counts are of instructions, since forwarding was last set. */
export interface ForwardingStatus {
  url: string
  sent: number
  queued: number
  /** The queue was full, or the collector refused them for good. */
  dropped: number
  /** Spans that the collector turned down in batches that it otherwise took. */
  rejectedSpans: number
  /** `retrying` ends with the next success. The other two stay until forwarding is set again. */
  problem?: { kind: 'retrying' | 'refused' | 'partial'; detail: string }
}

/** Runs in the page, where a relative address has a meaning and a mistake can still be thrown at its maker. */
export function checkedOtlp({ url, headers, serviceName }: OtlpOptions): OtlpOptions {
  const base = typeof url === 'string' && url.startsWith('/') ? globalThis.location?.href : undefined
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined
  if (!address || !/^https?:$/.test(address.protocol)) {
    throw new TypeError(
      `otlp.url must start with http://, https:// or /, and ${JSON.stringify(url)} does not.`,
    )
  }
  if (address.username || address.password) {
    throw new TypeError('otlp.url may not hold credentials. Send them in an Authorization header.')
  }
  if (address.pathname === '/') address.pathname = '/v1/traces'
  const checked = new Headers()
  for (const [name, value] of Object.entries(headers ?? {})) {
    try {
      checked.set(name, value)
    } catch {
      throw new TypeError(
        `otlp.headers: the name or the value of ${JSON.stringify(name)} is not allowed in HTTP.`,
      )
    }
  }
  return {
    url: address.href,
    headers: Object.fromEntries(checked),
    serviceName: serviceName && String(serviceName),
  }
}
