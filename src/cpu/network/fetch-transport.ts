import { messageOf } from '../../model/errors'
import { realClock, type Clock } from '../../model/clock'
import { MeasuredAttempt } from '../../capture/network/measured-attempt'
import { pageUrl } from '../../capture/network/page-url'
import { Tracer, type TraceOptions } from '../../capture/network/tracer'
import {
  NetworkError,
  type TraceListener,
  type TraceSubscription,
  type Transport,
  type TransportRequest,
  type TransportResponse,
} from '../../capture/network/transport'

export interface FetchTransportOptions extends TraceOptions {
  /** Put in front of every URL that has no scheme, as in `https://api.example.com/v1`. */
  baseUrl?: string
  /** Given to every `fetch`: `credentials`, `cache`, headers and so on. */
  init?: Omit<RequestInit, 'method' | 'body' | 'signal'>
  clock?: Clock
}

/** Sends each request once, with `fetch`. Plain objects and arrays go as JSON. */
export class FetchTransport implements Transport {
  readonly #options: FetchTransportOptions
  readonly #tracer: Tracer

  constructor(options: FetchTransportOptions = {}) {
    this.#options = options
    this.#tracer = new Tracer(options.clock ?? realClock, 'measured', options.redactOrigin)
  }

  async send(request: TransportRequest): Promise<TransportResponse> {
    const { method, signal } = request
    signal?.throwIfAborted()
    const { clock } = this.#tracer
    const url = this.#resolve(request.url)
    const headers = new Headers(this.#options.init?.headers)
    for (const [name, value] of Object.entries(request.headers)) headers.set(name, value)
    const init = {
      ...this.#options.init,
      method: method.toUpperCase(),
      headers,
      signal,
      body: encode(request.body, headers),
    }

    const attempt = new MeasuredAttempt(this.#tracer, request, url)
    const { trace } = attempt
    try {
      const response = await attempt.send(() => fetch(url.href, init))
      attempt.headersArrived()
      const read = trace.start('READ', clock.now())
      const bytes = await response.arrayBuffer()
      trace.end(read, clock.now())
      const decoding = trace.start('DECODE', clock.now())
      const body = decode(bytes, response)
      trace.end(decoding, clock.now())
      const dispatch = trace.start('DISPATCH', clock.now())
      const result: TransportResponse = { status: response.status, body, size: bytes.byteLength }
      trace.end(dispatch, clock.now())
      result.diagnostics = attempt.finish('COMPLETED')
      return result
    } catch (cause) {
      if (signal?.aborted) {
        attempt.finish('CANCELED')
        throw signal.reason
      }
      const message = messageOf(cause)
      throw new NetworkError(message, trace.phase, attempt.finish('FAILED', message), { cause })
    }
  }

  subscribe(listener: TraceListener, options?: { capacity?: number }): TraceSubscription {
    return this.#tracer.subscribe(listener, options?.capacity)
  }

  #resolve(url: string): URL {
    const { baseUrl } = this.#options
    const full =
      baseUrl && !/^([a-z][\w+.-]*:|\/\/)/i.test(url)
        ? `${baseUrl.replace(/\/$/, '')}/${url.replace(/^\//, '')}`
        : url
    try {
      return pageUrl(full)
    } catch (cause) {
      throw new TypeError(`"${full}" is not a whole URL. Give the FetchTransport a baseUrl.`, { cause })
    }
  }
}

function encode(body: unknown, headers: Headers): BodyInit | undefined {
  if (body === undefined) return undefined
  const isNative = [Blob, FormData, URLSearchParams, ArrayBuffer].some((type) => body instanceof type)
  if (isNative || typeof body === 'string' || ArrayBuffer.isView(body)) return body as BodyInit
  if (!headers.has('Content-Type')) headers.set('Content-Type', 'application/json')
  return JSON.stringify(body)
}

function decode(bytes: ArrayBuffer, response: Response): unknown {
  const text = new TextDecoder().decode(bytes)
  if (!/[/+]json\b/i.test(response.headers.get('Content-Type') ?? '')) return text
  try {
    return text ? JSON.parse(text) : undefined
  } catch (error) {
    if (response.ok) throw error
    // The status of an error page says more than its broken body.
    return text
  }
}
