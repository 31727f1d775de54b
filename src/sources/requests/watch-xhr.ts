import { CallStack } from '../../capture/call-stack'
import type { Cause } from '../../capture/causes/cause'
import { currentCause, handledEvent, withCause } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { pageHref } from '../../capture/network/page-url'
import { log } from '../../capture/page-log'
import type { Patches } from '../../capture/patches'
import { isNamed } from '../../capture/watched-instruction'
import { onConstructed } from '../../capture/wrap-constructor'
import { pageTime } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { ProvokedXhr } from './provoke/provoked-xhr'
import { addHeader } from './request-description'
import type { BeginRequest, WatchedRequest } from './watched-request'

const EVENTS = ['readystatechange', 'progress', 'load', 'error', 'abort', 'timeout', 'loadend']

interface Opened {
  method: string
  url: string
  headers: Record<string, string>
  isAsync: boolean
  /**
   * Without the transform the cause and the stack are taken at `open`, since axios sends in a later task, when both are
   * lost.
   */
  opener?: { cause: Cause; stack: CallStack }
}

interface Sent {
  request: WatchedRequest
  at: number
  provoked?: ProvokedXhr
}

export function watchXhr(patches: Patches, begin: BeginRequest): void {
  if (typeof XMLHttpRequest !== 'function') return
  const opened = new WeakMap<XMLHttpRequest, Opened>()
  const sent = new WeakMap<XMLHttpRequest, Sent>()
  const { prototype } = XMLHttpRequest
  const { abort } = prototype

  function onEvent(this: XMLHttpRequest, event: Event): void {
    const use = sent.get(this)
    // If a handler has opened it again, as a retry does, the event is about the request before.
    if (!use || use.provoked?.keepsBack(event) || this.readyState === this.OPENED) return
    const { request } = use
    follow(this, request)
    // The event that says why comes only after this one.
    if (this.readyState === this.DONE && this.status === 0) request.reply.failed = true
    if (event.type === 'error') request.fail('The request failed', 'network')
    else if (event.type === 'abort') request.fail('The request was aborted', 'cancelled')
    else if (event.type === 'timeout') timedOut(this, request)
    request.wake()
  }

  function listenTo(xhr: XMLHttpRequest): void {
    for (const type of EVENTS) xhr.addEventListener(type, onEvent)
  }

  /** `open` and `abort` can end a request before its last event, perhaps from a handler of the one before. */
  function endNow(xhr: XMLHttpRequest, reason: string): void {
    const use = sent.get(xhr)
    if (!use || use.request.hasEnded) return
    const { request, at } = use
    if (xhr.readyState !== xhr.DONE) request.fail(reason, 'cancelled')
    else if (xhr.timeout > 0 && pageTime() - at >= xhr.timeout - 1) timedOut(xhr, request)
    else request.fail('The request failed', 'network')
  }

  // Listeners run in the order in which they were added, and ours must come before the app's.
  onConstructed(patches, 'XMLHttpRequest', listenTo)

  patches.around(prototype, 'abort', ({ self, proceed }) => {
    endNow(self, 'The request was aborted')
    const provoked = sent.get(self)?.provoked
    if (provoked?.isKeepingBack) return provoked.breakOff('abort')
    if (!provoked) sent.delete(self)
    proceed()
  })

  patches.around(prototype, 'open', ({ self, args, proceed, callee }) => {
    endNow(self, 'The request was opened again')
    const seemedDone = self.readyState !== self.OPENED
    sent.get(self)?.provoked?.leave()
    // A request that provoking failed was never sent, so the browser fires no event when it is opened again.
    const isUntold = seemedDone && self.readyState === self.OPENED
    sent.delete(self)
    const [method, url, isAsync] = args
    // This is noted before the call, since a handler of its event may send the request.
    opened.set(self, {
      method: String(method).toUpperCase(),
      url: String(url),
      headers: {},
      isAsync: args.length < 3 || Boolean(isAsync),
      opener:
        log() && !pageState().traced ? { cause: currentCause(), stack: new CallStack(callee) } : undefined,
    })
    proceed()
    if (isUntold) self.dispatchEvent(new Event('readystatechange'))
  })

  patches.around(prototype, 'setRequestHeader', ({ self, args: [name, value], proceed }) => {
    proceed()
    const facts = opened.get(self)
    if (facts) addHeader(facts.headers, name, value)
  })

  patches.around(prototype, 'send', ({ self, args: [body], proceed, callee }) => {
    const facts = opened.get(self)
    opened.delete(self)
    if (!facts) return proceed()
    const { opener } = facts
    const start = (): WatchedRequest | undefined =>
      begin(() => ({ ...facts, url: pageHref(facts.url), body }), callee, opener?.stack)
    const request = opener && !handledEvent() ? withCause(opener.cause, start) : start()
    if (!request) return proceed()
    const use: Sent = { request, at: pageTime() }
    sent.set(self, use)
    // It may have been made before watching began.
    listenTo(self)
    if (facts.isAsync) request.provoke()
    if (request.provocation) use.provoked = new ProvokedXhr(self, request, request.provocation, abort)
    try {
      if (request.provocation?.mode === 'fail') use.provoked?.answerWithError()
      else request.send(proceed)
    } catch (error) {
      // A synchronous request throws where another would fire an event.
      request.fail(messageOf(error), isNamed(error, 'TimeoutError') ? 'timeout' : 'network')
      throw error
    }
  })
}

function timedOut(xhr: XMLHttpRequest, request: WatchedRequest): void {
  request.fail(`The request timed out after ${xhr.timeout} ms`, 'timeout')
}

/**
 * All headers are read at once, since asking by name for one that another origin hides puts an error on the app's
 * console.
 */
function headersOf(xhr: XMLHttpRequest): Map<string, string> {
  const lines = xhr.getAllResponseHeaders().matchAll(/^([^:\n]+): (.*)/gm)
  return new Map(Array.from(lines, ([, name, value]) => [name, value]))
}

function follow(xhr: XMLHttpRequest, request: WatchedRequest): void {
  if (request.hasEnded || xhr.readyState < xhr.HEADERS_RECEIVED || xhr.status === 0) return
  if (!request.isAnswered) request.answered(xhr.status, headersOf(xhr))
  request.startReading()
  if (xhr.readyState !== xhr.DONE) return
  request.bodyRead(['', 'text', 'json'].includes(xhr.responseType) ? (xhr.response ?? undefined) : undefined)
}
