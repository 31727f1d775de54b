import type { Milliseconds } from '../../model/clock'
import type { ReplyPart } from '../tape/request'

/** Copies the app's requests and their replies to the tape, and changes neither. */
export function recordTraffic(): void {
  const agent = globalThis.__frontcpuAgent
  const tell = (id: string, part: ReplyPart): void => agent.tell({ kind: 'part', id, part })
  const chunk = (id: string, data: string | ArrayBuffer | Uint8Array, event?: string): void =>
    tell(id, { kind: 'chunk', data: agent.encode(data), event })
  const failure = (id: string, isAborted: boolean): void =>
    isAborted ? agent.tell({ kind: 'aborted', id }) : tell(id, { kind: 'end', isFailure: true })

  async function copy(id: string, { status, statusText, headers, url, body }: Response): Promise<void> {
    tell(id, { kind: 'head', status, statusText, headers: [...headers], url })
    const reader = body?.getReader()
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) chunk(id, next.value)
    tell(id, { kind: 'end' })
  }

  const { fetch } = globalThis
  globalThis.fetch = async (input, init) => {
    const id = agent.announce('fetch', input, init)
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined)
    try {
      const response = await fetch(input, init)
      copy(id, response.clone()).catch(() => failure(id, true))
      return response
    } catch (error) {
      failure(id, signal?.aborted ?? false)
      throw error
    }
  }

  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #opened = { url: '', method: '', headers: new Headers() }

    override open(method: string, url: string | URL, ...rest: unknown[]): void {
      this.#opened = { url: String(url), method, headers: new Headers() }
      Reflect.apply(super.open, this, [method, url, ...rest])
    }

    override setRequestHeader(name: string, value: string): void {
      super.setRequestHeader(name, value)
      this.#opened.headers.append(name, value)
    }

    override send(body?: XMLHttpRequestBodyInit | null): void {
      const id = agent.announce('xhr', this.#opened.url, { ...this.#opened, body })
      const listening = new AbortController()
      const on = (type: string, listener: () => void): void =>
        this.addEventListener(type, listener, { signal: listening.signal, capture: true })
      on('abort', () => failure(id, true))
      on('timeout', () => failure(id, true))
      on('error', () => failure(id, false))
      on('load', () => void this.#copy(id))
      on('loadend', () => listening.abort())
      super.send(body)
    }

    async #copy(id: string): Promise<void> {
      const { status, statusText, responseURL: url, response, responseType } = this
      const headers = [...this.getAllResponseHeaders().matchAll(/^(.+?): (.*)$/gm)]
      tell(id, { kind: 'head', status, statusText, url, headers: headers.map((line) => [line[1], line[2]]) })
      if (responseType === 'json') chunk(id, JSON.stringify(response))
      else if (response instanceof Blob) chunk(id, await response.arrayBuffer())
      else chunk(id, response instanceof Document ? response.documentElement.outerHTML : (response ?? ''))
      tell(id, { kind: 'end' })
    }
  }

  const opened = (id: string, url: string, protocol = ''): void =>
    tell(id, { kind: 'head', status: 200, statusText: protocol, headers: [], url })

  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string | URL, protocols?: string | string[]) {
      super(url, protocols)
      const id = agent.announce('socket', url, { headers: { protocols: String(protocols ?? '') } })
      this.addEventListener('open', () => opened(id, this.url, this.protocol))
      this.addEventListener('message', async ({ data }) => {
        if (typeof data === 'string') chunk(id, data, 'message')
        else chunk(id, data instanceof Blob ? await data.arrayBuffer() : data)
      })
    }
  }

  globalThis.EventSource = class extends EventSource {
    #id: string
    #types = new Set(['open', 'error'])

    constructor(url: string | URL, init?: EventSourceInit) {
      super(url, init)
      this.#id = agent.announce('events', url)
      super.addEventListener('open', () => opened(this.#id, this.url), { once: true })
      super.addEventListener('error', () => failure(this.#id, false), { once: true })
      this.#listenTo('message')
    }

    override addEventListener(type: string, ...rest: unknown[]): void {
      this.#listenTo(type)
      Reflect.apply(super.addEventListener, this, [type, ...rest])
    }

    #listenTo(type: string): void {
      if (!this.#types.has(type)) super.addEventListener(type, ({ data }) => chunk(this.#id, data, type))
      this.#types.add(type)
    }
  }

  if (globalThis.SharedWorker)
    globalThis.SharedWorker = class extends SharedWorker {
      constructor(url: string | URL, options?: string | WorkerOptions) {
        super(url, options)
        agent.tell({ kind: 'shared-worker', url: new URL(url, document.baseURI).href })
      }
    }

  for (const name of ['confirm', 'prompt'] as const) {
    const ask = globalThis[name]
    const asking = (text = '', ...rest: string[]): string | boolean | null => {
      const answer = ask(text, ...rest)
      agent.tell({ kind: 'dialog', text: String(text), answer })
      return answer
    }
    Reflect.set(globalThis, name, asking)
  }

  // Whoever waits for the recorded page to rest needs to know of a debounce that has yet to fire.
  const { setTimeout, clearTimeout, performance } = globalThis
  const pending = new Map<unknown, { due: Milliseconds; delay: Milliseconds; key: string }>()
  // A timeout that has kept coming back for this long, with no input from the user, is a poll or a clock.
  const MAX_WAITED: Milliseconds = 2000
  const waited = new Map<string, Milliseconds>()
  const repeats = (key: string): boolean => (waited.get(key) ?? 0) >= MAX_WAITED
  for (const type of ['pointerdown', 'keydown', 'input'])
    addEventListener(type, () => waited.forEach((_, key) => repeats(key) || waited.delete(key)), true)
  Object.assign(globalThis, {
    setTimeout(callback: () => void, delay = 0, ...args: []) {
      const id = setTimeout(callback, delay, ...args)
      const key = `${delay} ${String(callback).slice(0, 200)}`
      if (delay > 0) pending.set(id, { due: performance.now() + Number(delay), delay, key })
      return id
    },
    clearTimeout(id: number) {
      pending.delete(id)
      clearTimeout(id)
    },
  })
  agent.timers = () => {
    const now = performance.now()
    // Several that fire together, as one for each row does, count as one firing.
    const fired = [...pending].filter(([id, { due }]) => due < now && pending.delete(id))
    for (const [key, delay] of new Map(fired.map(([, { key, delay }]) => [key, Number(delay)])))
      waited.set(key, (waited.get(key) ?? 0) + delay)
    return [...pending.values()].map(({ due, delay, key }) => {
      return { dueIn: due - now, delay, isRepeating: repeats(key), step: agent.step, stack: key }
    })
  }
}
