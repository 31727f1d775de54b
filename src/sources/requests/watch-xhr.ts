import { messageOf } from '../../model/errors'
import { pageUrl } from '../../capture/network/page-url'
import type { Patches } from '../../capture/patches'
import { isNamed } from '../../capture/watched-instruction'
import type { BeginRequest, WatchedRequest } from './watched-request'

const EVENTS = ['readystatechange', 'load', 'error', 'abort', 'timeout', 'progress', 'loadend']

interface Opened {
  method: string
  url: string
  headers: [string, string][]
}

export function watchXhr(patches: Patches, begin: BeginRequest): void {
  if (typeof XMLHttpRequest !== 'function') return
  const opened = new WeakMap<XMLHttpRequest, Opened>()
  const sent = new WeakMap<XMLHttpRequest, WatchedRequest>()
  const { prototype } = XMLHttpRequest

  function onEvent(this: XMLHttpRequest, { type }: Event): void {
    const request = sent.get(this)
    // If a handler has opened it again, as a retry does, the event is about the request before.
    if (!request || this.readyState === this.OPENED) return
    follow(this, request)
    if (type === 'error') request.fail('The request failed', 'network')
    else if (type === 'abort') request.fail('The request was aborted', 'cancelled')
    else if (type === 'timeout') request.fail(`The request timed out after ${this.timeout} ms`, 'timeout')
    if (type === 'readystatechange' && this.readyState === this.DONE) {
      request.reply.body = this.response
      request.reply.failed ||= this.status === 0
    }
    request.wake()
  }

  // Listeners run in the order in which they were added, and ours must come before the app's.
  const Original = XMLHttpRequest
  const Watched = new Proxy(Original, {
    construct(target, args, newTarget) {
      const xhr: XMLHttpRequest = Reflect.construct(target, args, newTarget)
      if (!patches.removed) for (const type of EVENTS) xhr.addEventListener(type, onEvent)
      return xhr
    },
  })
  globalThis.XMLHttpRequest = Watched
  patches.onRemove(() => {
    if (XMLHttpRequest === Watched) globalThis.XMLHttpRequest = Original
  })

  /** `open` and `abort` can end a request with no event, perhaps from a handler that runs before ours. */
  function endNow(xhr: XMLHttpRequest, reason: string): void {
    const request = sent.get(xhr)
    if (!request) return
    sent.delete(xhr)
    follow(xhr, request)
    if (xhr.readyState === xhr.DONE) request.fail('The request failed', 'network')
    else request.fail(reason, 'cancelled')
  }

  patches.around(prototype, 'abort', ({ self, proceed }) => {
    endNow(self, 'The request was aborted')
    proceed()
  })

  patches.around(prototype, 'open', ({ self, args: [method, url], proceed }) => {
    endNow(self, 'The request was opened again')
    proceed()
    opened.set(self, { method: String(method).toUpperCase(), url: String(url), headers: [] })
  })

  patches.around(prototype, 'setRequestHeader', ({ self, args: [name, value], proceed }) => {
    proceed()
    opened.get(self)?.headers.push([name, value])
  })

  patches.around(prototype, 'send', ({ self, args: [body], proceed, callee }) => {
    const facts = opened.get(self)
    opened.delete(self)
    const request =
      facts &&
      begin(
        () => ({
          method: facts.method,
          url: pageUrl(facts.url),
          headers: new Headers(facts.headers),
          body: body ?? undefined,
        }),
        callee,
      )
    if (!request) return proceed()
    sent.set(self, request)
    for (const type of EVENTS) self.addEventListener(type, onEvent)
    try {
      request.send(proceed)
    } catch (error) {
      // A synchronous request throws where another would fire an event.
      request.fail(messageOf(error), isNamed(error, 'TimeoutError') ? 'timeout' : 'network')
      throw error
    }
  })
}

function follow(xhr: XMLHttpRequest, request: WatchedRequest): void {
  if (xhr.readyState < xhr.HEADERS_RECEIVED || xhr.status === 0) return
  request.headersArrived(xhr.status, xhr.getResponseHeader('Content-Length'))
  request.startReading()
  if (xhr.readyState === xhr.DONE) request.complete()
}
