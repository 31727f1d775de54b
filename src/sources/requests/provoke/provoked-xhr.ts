import { realClock } from '../../../model/clock'
import { ownTimeout } from '../../../model/own-timeout'
import type { WatchedRequest } from '../watched-request'
import { type Provocation, PROVOKED_ERROR } from './provocation'

type Look = Partial<Record<keyof XMLHttpRequest, unknown>>

interface KeptEvent {
  type: string
  progress?: ProgressEventInit
  look: Look
}

const NO_REPLY: Look = {
  status: 0,
  statusText: '',
  responseURL: '',
  response: null,
  responseText: '',
  responseXML: null,
  getResponseHeader: () => null,
  getAllResponseHeaders: () => '',
}
const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4]

/**
 * An XHR cannot be paused, so its events are kept back and fired again later. Meanwhile properties of its own
 * hide those of its class, and it looks as though nothing had come.
 */
export class ProvokedXhr {
  private state: 'waiting' | 'keeping' | 'over' = 'waiting'
  private kept: KeptEvent[] = []
  private passing: Event | undefined
  private readonly sentAt = realClock.now()

  constructor(
    private readonly xhr: XMLHttpRequest,
    private readonly request: WatchedRequest,
    private readonly provocation: Provocation,
    private readonly abort: XMLHttpRequest['abort'],
  ) {}

  /** Whether the app takes the request to be under way, where the browser may not. */
  get isKeepingBack(): boolean {
    return this.state === 'keeping' && this.xhr.readyState !== DONE
  }

  /** Call from the first listener. If it returns true, no other listener gets the event. */
  keepsBack(event: Event): boolean {
    if (event === this.passing || this.state === 'over') return false
    const readyState = this.real('readyState')
    const status = this.real('status')
    if (this.state === 'waiting' && (readyState < HEADERS_RECEIVED || status === 0 || !this.hold()))
      return false
    event.stopImmediatePropagation()
    const { loaded, total, lengthComputable } = event as ProgressEvent
    this.kept.push({
      type: event.type,
      progress: { loaded, total, lengthComputable },
      look: { readyState, status },
    })
    return true
  }

  answerWithError(): void {
    const { status, statusText, type, body } = PROVOKED_ERROR
    const { responseType } = this.xhr
    const responses: Record<string, () => unknown> = {
      json: () => JSON.parse(body),
      blob: () => new Blob([body], { type }),
      arraybuffer: () => new TextEncoder().encode(body).buffer,
      document: () => null,
    }
    const reply: Look = {
      status,
      statusText,
      responseURL: this.request.description.url,
      response: responseType in responses ? responses[responseType]() : body,
      responseText: body,
      getResponseHeader: (name: string) => (name.toLowerCase() === 'content-type' ? type : null),
      getAllResponseHeaders: () => `content-type: ${type}\r\n`,
    }
    const progress = { loaded: body.length, total: body.length, lengthComputable: true }
    const at = (readyState: number, ...types: string[]): KeptEvent[] =>
      types.map((name) => ({ type: name, progress, look: { ...reply, readyState } }))
    this.kept = [
      ...at(HEADERS_RECEIVED, 'readystatechange'),
      ...at(LOADING, 'readystatechange', 'progress'),
      ...at(DONE, 'readystatechange', 'load', 'loadend'),
    ]
    this.hold()
    this.xhr.dispatchEvent((this.passing = new ProgressEvent('loadstart')))
  }

  /** Ends it as the browser would have, had the reply not come. */
  breakOff(type: 'abort' | 'error' | 'timeout'): void {
    this.abort.call(this.xhr)
    const look = this.withoutReply(DONE)
    this.kept = ['readystatechange', type, 'loadend'].map((name) => ({ type: name, look }))
    if (this.fireKept() && type === 'abort') this.show(this.withoutReply(UNSENT))
  }

  /** The request is being used again. */
  leave(): void {
    this.state = 'over'
    this.kept = []
    this.show({})
  }

  private hold(): boolean {
    const { xhr, provocation } = this
    this.request.headersSeen()
    const release = (): void => {
      if (provocation.mode === 'lose-reply') this.breakOff('error')
      else if (this.fireKept() && provocation.mode !== 'fail' && xhr.status !== 0) this.show({})
      // The app's promises go on only now, when no event is being fired.
      this.request.wake()
    }
    this.state = provocation.hold(release) ? 'keeping' : 'over'
    if (this.state === 'over') return false
    this.show(this.withoutReply(OPENED))
    if (xhr.timeout > 0)
      ownTimeout(
        () => this.isKeepingBack && this.breakOff('timeout'),
        this.sentAt + xhr.timeout - realClock.now(),
      )
    return true
  }

  /** Returns false if a handler has aborted the request or opened it again. */
  private fireKept(): boolean {
    const { kept } = this
    for (const { type, progress, look } of kept) {
      this.show(look)
      this.passing = type === 'readystatechange' ? new Event(type) : new ProgressEvent(type, progress)
      this.xhr.dispatchEvent(this.passing)
      if (this.kept !== kept) return false
    }
    this.state = 'over'
    return true
  }

  private withoutReply(readyState: number): Look {
    const isText = this.xhr.responseType === '' || this.xhr.responseType === 'text'
    return { ...NO_REPLY, readyState, response: isText ? '' : null }
  }

  private show(look: Look): void {
    for (const key of ['readyState', ...Object.keys(NO_REPLY)]) Reflect.deleteProperty(this.xhr, key)
    for (const [key, value] of Object.entries(look))
      Object.defineProperty(this.xhr, key, { value, configurable: true })
  }

  private real(key: 'readyState' | 'status'): number {
    return Reflect.get(XMLHttpRequest.prototype, key, this.xhr)
  }
}
