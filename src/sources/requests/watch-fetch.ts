import { messageOf } from '../../model/errors'
import { ownTimeout } from '../../model/own-timeout'
import { pageUrl } from '../../capture/network/page-url'
import type { Patches } from '../../capture/patches'
import { isNamed } from '../../capture/watched-instruction'
import type { BeginRequest, RequestFacts, WatchedRequest } from './watched-request'

const WHOLE_BODY_READERS = ['json', 'text', 'arrayBuffer', 'blob', 'formData', 'bytes'] as const

interface Watched {
  request: WatchedRequest
  signal: AbortSignal | null | undefined
}

/**
 * The body is never read, cloned or wrapped: it is timed only when the app itself asks for all of it. Each
 * promise given to the app is derived from the real one, so an unhandled rejection stays unhandled.
 */
export function watchFetch(patches: Patches, begin: BeginRequest): void {
  if (typeof fetch !== 'function') return
  const responses = new WeakMap<Response, Watched>()

  patches.around(globalThis, 'fetch', ({ args: [input, init], proceed, callee }) => {
    const request = begin(() => describe(input, init), callee)
    if (!request) return proceed()
    const watched = { request, signal: init?.signal ?? (input instanceof Request ? input.signal : undefined) }
    const onResponse = (response: Response): Response => {
      // A mock of `fetch` may answer with less than a Response.
      const isReal = response instanceof Response
      request.headersArrived(
        Object(response).status ?? 0,
        isReal ? response.headers.get('Content-Length') : null,
      )
      if (isReal) responses.set(response, watched)
      ownTimeout(() => request.completeUnlessReading(), 0)
      request.wake()
      return response
    }
    try {
      return Promise.resolve(request.send(proceed)).then(onResponse, (error) => rethrow(watched, error))
    } catch (error) {
      return rethrow(watched, error)
    }
  })

  for (const reader of WHOLE_BODY_READERS) {
    if (!(reader in Response.prototype)) continue
    patches.around(Response.prototype, reader, ({ self, proceed }) => {
      const watched = responses.get(self)
      if (!watched || self.bodyUsed) return proceed()
      watched.request.startReading()
      const onBody = (body: unknown): unknown => {
        watched.request.reply.body = body
        watched.request.complete()
        watched.request.wake()
        return body
      }
      return (proceed() as Promise<unknown>).then(onBody, (error) => rethrow(watched, error)) as never
    })
  }
}

function rethrow({ request, signal }: Watched, error: unknown): never {
  const message = messageOf(error)
  if (isNamed(signal?.aborted ? signal.reason : error, 'TimeoutError')) request.fail(message, 'timeout')
  else if (signal?.aborted) request.fail(message, 'cancelled')
  else if (isNamed(error, 'SyntaxError')) request.fail(message, 'other', 'DECODE')
  else request.fail(message, 'network')
  request.wake()
  throw error
}

function describe(input: RequestInfo | URL, init: RequestInit | undefined): RequestFacts {
  const request = input instanceof Request ? input : undefined
  const headers = init?.headers ?? request?.headers
  // An iterator can be read only once, and that once is the browser's.
  const isIterator = typeof (headers as Partial<Iterator<unknown>> | undefined)?.next === 'function'
  return {
    method: (init?.method ?? request?.method ?? 'GET').toUpperCase(),
    url: pageUrl(request?.url ?? String(input)),
    headers: new Headers(isIterator ? undefined : headers),
    body: init?.body ?? undefined,
  }
}
