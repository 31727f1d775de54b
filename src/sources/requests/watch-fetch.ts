import { fieldOf, GETTER, ownValue, readOnce, withoutProxies } from '../../capture/host-values'
import { pageHref } from '../../capture/network/page-url'
import type { Patches } from '../../capture/patches'
import { onConstructed } from '../../capture/wrap-constructor'
import { type Fetched, rethrow } from './fetched'
import { provokedFetch } from './provoke/provoked-fetch'
import { UNSEEN_BODY } from './request-body'
import { addHeader, type RequestFacts } from './request-description'
import { startOfBody, watchResponses } from './watch-response'
import type { BeginRequest } from './watched-request'

const READ_MEMBERS = ['method', 'headers', 'body', 'signal'] as const

/** Each promise given to the app is derived from the real one, so an unhandled rejection stays unhandled. */
export function watchFetch(patches: Patches, begin: BeginRequest): void {
  if (typeof fetch !== 'function') return
  const responses = watchResponses(patches)
  const bodyOf = rememberBodies(patches)

  async function follow(fetched: Fetched, sent: Promise<Response>): Promise<Response> {
    const { request } = fetched
    let response: Response
    try {
      response = await sent
    } catch (error) {
      rethrow(fetched, error)
    }
    // A mock of `fetch` may answer with less than a Response.
    const isReal = response instanceof Response
    const status = Number(Object(response).status ?? 0)
    request.answered(status, isReal ? response.headers : undefined)
    if (isReal && status >= 400) void request.explainedBy(startOfBody(response))
    if (isReal) responses.set(response, fetched)
    request.completeUnlessRead(() => {
      // Cloning would take away a stream that the app already holds.
      if (!isReal || fetched.gaveStream) return
      responses.delete(response)
      void startOfBody(response)
      responses.set(response, fetched)
    })
    request.wake()
    return response
  }

  // The browser walks the stack for each request, so this adds one frame to it and no more.
  patches.replace(
    globalThis,
    'fetch',
    (original) =>
      function callee(this: unknown, ...all: Parameters<typeof fetch>) {
        const [input] = all
        const given = typeof input !== 'string' && input instanceof Request ? input : undefined
        const facts = (): RequestFacts => {
          if (all[1] && typeof all[1] === 'object') all[1] = readOnce(all[1], READ_MEMBERS)
          return describe(given ?? input, all[1], given && bodyOf(given))
        }
        const request = patches.removed ? undefined : begin(facts, callee)
        if (!request) return original.apply(this, all)
        const [, init] = all
        const fetched = { request, signal: init?.signal === undefined ? given?.signal : init.signal }
        if (!fetched.signal?.aborted) request.provoke()
        const { provocation } = request
        try {
          if (provocation)
            return follow(
              fetched,
              provokedFetch(fetched, provocation, () => original.apply(this, all)),
            )
          const outer = request.leaving()
          try {
            return follow(fetched, original.apply(this, all))
          } finally {
            request.left(outer)
          }
        } catch (error) {
          return rethrow(fetched, error)
        }
      },
  )
}

/** A `Request` gives its body only as a stream, so what it was made from is noted instead. */
function rememberBodies(patches: Patches): (request: Request) => unknown {
  const bodies = new WeakMap<Request, unknown>()
  const bodyOf = (request: Request): unknown => {
    if (bodies.has(request)) return bodies.get(request)
    return request.method === 'GET' || request.body === null ? undefined : UNSEEN_BODY
  }
  onConstructed(patches, 'Request', (request, [input, init]) => {
    const body = init && fieldOf(init, 'body')
    bodies.set(
      request,
      body === GETTER ? UNSEEN_BODY : (body ?? (input instanceof Request ? bodyOf(input) : undefined)),
    )
  })
  patches.around(Request.prototype, 'clone', ({ self, proceed }) => {
    const clone = proceed()
    bodies.set(clone, bodyOf(self))
    return clone
  })
  return bodyOf
}

function describe(input: RequestInfo | URL, init: RequestInit | undefined, ownBody: unknown): RequestFacts {
  const request = typeof input !== 'string' && input instanceof Request ? input : undefined
  const given = withoutProxies(init?.headers ?? request?.headers ?? {})
  const headers: Record<string, string> = {}
  if (!(Symbol.iterator in given)) {
    for (const name of Object.keys(given)) {
      const value = ownValue(given, name)
      addHeader(headers, name, value === GETTER ? '[Getter]' : (value as string))
    }
  } else if (!('next' in given)) {
    // An iterator can be read only once, and that once is the browser's.
    for (const [name, value] of given as Iterable<[string, string]>) addHeader(headers, name, value)
  }
  return {
    method: (init?.method ?? request?.method ?? 'GET').toUpperCase(),
    url: request?.url ?? pageHref(String(input)),
    headers,
    body: init?.body ?? ownBody,
  }
}
