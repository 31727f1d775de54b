import type { Head, ReplyPart } from '../tape/request'

/**
 * Answers fetch, XHR, sockets and event streams with the parts that Node delivers. Doing it in the page shows
 * exactly when the app has a reply, lets a stream stop halfway, and passes by any service worker.
 */
export function replayTraffic(): void {
  const agent = globalThis.__frontcpuAgent
  const isOnNetwork = (url: string | URL): boolean => /^https?:/.test(new URL(url, document.baseURI).href)
  const shadow = (target: object, values: object): void => {
    for (const [name, value] of Object.entries(values))
      Object.defineProperty(target, name, { value, configurable: true, writable: true })
  }
  const abandon = (id: string): boolean => {
    const wasOpen = agent.receivers.delete(id)
    if (wasOpen) agent.tell({ kind: 'aborted', id })
    return wasOpen
  }

  // Node asks after each thing that it does, which saves a call for each message. It cannot ask a page that has left.
  if (window === top) agent.outbox = []
  for (const type of ['beforeunload', 'pagehide'])
    addEventListener(type, () => {
      const waiting = agent.outbox ?? []
      agent.outbox = undefined
      for (const message of waiting) agent.tell(message)
    })

  /** The constructor takes neither an address nor the status of an opaque reply. */
  function dressed(response: Response, head: Head, asked: string): Response {
    const { url, status } = head
    const clone = (): Response => dressed(Response.prototype.clone.call(response), head, asked)
    shadow(response, { url, status, clone, redirected: url !== '' && url !== asked.split('#')[0] })
    return response
  }

  const { fetch } = globalThis
  globalThis.fetch = async (input, init) => {
    const given = input instanceof Request ? input : undefined
    const url = new URL(given?.url ?? String(input), document.baseURI).href
    if (!isOnNetwork(url)) return agent.track(fetch(input, init))
    const signal = init?.signal ?? given?.signal
    signal?.throwIfAborted()
    const id = agent.announce('fetch', input, init)
    const reply = new Promise<Response>((resolve, reject) => {
      let stream: ReadableStreamDefaultController
      const body = new ReadableStream({
        start(controller) {
          stream = controller
        },
        cancel() {
          abandon(id)
        },
      })
      const fail = (reason: unknown): void => {
        reject(reason)
        stream.error(reason)
      }
      signal?.addEventListener('abort', () => abandon(id) && fail(signal.reason))
      agent.receivers.set(id, (part) => {
        if (part.kind === 'head') {
          const hasBody = ![204, 205, 304].includes(part.status)
          const response = new Response(hasBody ? body : null, { ...part, status: part.status || 200 })
          resolve(dressed(response, part, url))
        } else if (part.kind === 'chunk') stream.enqueue(agent.decode(part.data))
        else if (part.isFailure) fail(new TypeError('Failed to fetch'))
        else stream.close()
      })
    })
    const response = await reply
    // After an await, the stack lists the async functions that are waiting for this one.
    agent.tell({ kind: 'awaited', id, stack: agent.stack() })
    return response
  }

  // The browser's own XHR reads the reply from a blob, and so still does the decoding and fires the events.
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #opened?: { url: string; method: string; headers: Headers }
    #id = ''

    override open(method: string, url: string | URL, ...rest: unknown[]): void {
      abandon(this.#id)
      const isOurs = isOnNetwork(url) && (rest.length === 0 || Boolean(rest[0]))
      this.#opened = isOurs ? { url: String(url), method, headers: new Headers() } : undefined
      Reflect.apply(super.open, this, [method, url, ...rest])
    }

    override setRequestHeader(name: string, value: string): void {
      if (this.#opened) this.#opened.headers.append(name, value)
      else super.setRequestHeader(name, value)
    }

    override send(body?: XMLHttpRequestBodyInit | null): void {
      if (!this.#opened) return super.send(body)
      this.#id = agent.announce('xhr', this.#opened.url, { ...this.#opened, body })
      const parts: ReplyPart[] = []
      agent.receivers.set(this.#id, (part) => (part.kind === 'end' ? this.#load(parts) : parts.push(part)))
    }

    override abort(): void {
      if (abandon(this.#id)) this.#start(URL.createObjectURL(new Blob()))
      super.abort()
    }

    #load([head, ...rest]: ReplyPart[]): void {
      if (head?.kind !== 'head') return this.#start('blob:failed')
      const headers = new Headers(head.headers)
      const chunks = rest.flatMap((part) => (part.kind === 'chunk' ? [agent.decode(part.data)] : []))
      shadow(this, {
        status: head.status,
        statusText: head.statusText,
        responseURL: head.url,
        getResponseHeader: (name: string) => headers.get(name),
        getAllResponseHeaders: () => head.headers.map(([name, value]) => `${name}: ${value}\r\n`).join(''),
      })
      this.#start(URL.createObjectURL(new Blob(chunks, { type: headers.get('content-type')?.split(';')[0] })))
    }

    #start(url: string): void {
      super.open('GET', url)
      void agent.track(new Promise((done) => this.addEventListener('loadend', done, { once: true })))
      super.send()
    }
  }

  /** What a socket and an event stream have in common. Nothing that it is given goes anywhere. */
  class Connection extends EventTarget {
    #id: string
    #closed: number
    declare url: string
    declare readyState: number
    declare binaryType: string

    constructor(channel: 'socket' | 'events', url: string | URL, states: Record<string, number>) {
      super()
      Object.assign(this, states, { url: String(url), readyState: 0, bufferedAmount: 0, binaryType: 'blob' })
      this.#closed = states.CLOSED
      this.#id = agent.announce(channel, url)
      agent.receivers.set(this.#id, (part) => this.#fire(this.#eventOf(part)))
    }

    send(): void {
      agent.activity++
    }

    close(): void {
      this.readyState = this.#closed
      if (abandon(this.#id)) queueMicrotask(() => this.#fire(new CloseEvent('close', { code: 1000 })))
    }

    #eventOf(part: ReplyPart): Event {
      if (part.kind === 'end') return new Event('error')
      if (part.kind === 'head') {
        Object.assign(this, { readyState: 1, protocol: part.statusText })
        return new Event('open')
      }
      const bytes = agent.decode(part.data)
      if (part.event) return new MessageEvent(part.event, { data: new TextDecoder().decode(bytes) })
      return new MessageEvent('message', {
        data: this.binaryType === 'blob' ? new Blob([bytes]) : bytes.buffer,
      })
    }

    #fire(event: Event): void {
      const handler: unknown = Reflect.get(this, `on${event.type}`)
      if (typeof handler === 'function') this.addEventListener(event.type, handler.bind(this), { once: true })
      this.dispatchEvent(event)
    }
  }

  const connection = (channel: 'socket' | 'events', states: Record<string, number>): unknown =>
    Object.assign(
      class extends Connection {
        constructor(url: string | URL) {
          super(channel, url, states)
        }
      },
      states,
    )
  Object.assign(globalThis, {
    WebSocket: connection('socket', { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 }),
    EventSource: connection('events', { CONNECTING: 0, OPEN: 1, CLOSED: 2 }),
  })
}
