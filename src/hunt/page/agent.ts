// The hunt's side in the page. Each function in this folder is sent there as text, so it may import only types.
import type { Milliseconds } from '../../model/clock'
import type { AppRequest, Channel, ReplyPart } from '../tape/request'

/** What a page tells Node. The `id` is that of a request. */
export type AgentMessage =
  | { kind: 'request'; id: string; request: AppRequest; channel: Channel; stack: string; earlier: string[] }
  | { kind: 'part'; id: string; part: ReplyPart }
  | { kind: 'aborted'; id: string }
  | { kind: 'awaited'; id: string; stack: string }
  | { kind: 'shared-worker'; url: string }
  | { kind: 'dialog'; text: string; answer: string | boolean | null }

export interface Timer {
  dueIn: Milliseconds
  delay: Milliseconds
  /** It is an interval, or a timeout that keeps setting itself again. */
  isRepeating: boolean
  /** The step that set it. */
  step: number
  /** Where it was set. While recording, its delay and its callback's text stand for that. */
  stack: string
}

export interface Agent {
  step: number
  seed: number
  /** Counts everything that the page is seen to do. */
  activity: number
  /** Who is waiting for the parts of each reply. */
  receivers: Map<string, (part: ReplyPart) => void>
  timers(): Timer[]
  tell(message: AgentMessage): void
  /** While there is one, messages wait here for Node to fetch them. */
  outbox?: AgentMessage[]
  /** Tells of a request, and gives its id. */
  announce(channel: Channel, input: RequestInfo | URL, init?: RequestInit): string
  /** The page is not idle until this has ended. */
  track<Value>(work: Promise<Value>): Promise<Value>
  /** Resolves when the page has nothing left to do but wait for replies and timers. */
  idle(afterPaint: boolean): Promise<void>
  stack(): string
  /** Whether stacks go back through `then`. */
  trace(isOn: boolean): void
  /** While they do: where `then` was called since the last request, the latest first. */
  thenStacks: string[]
  encode(data: string | ArrayBuffer | Uint8Array): string
  decode(base64: string): Uint8Array<ArrayBuffer>
}

declare global {
  var __frontcpuAgent: Agent
  var __frontcpuTell: (message: AgentMessage) => Promise<void>
}

export const TELL = '__frontcpuTell'

/** Runs before the clock is replaced, so that it keeps the browser's own timers. */
export function installAgent(): void {
  const MAX_WAIT = 5000
  const MAX_TURNS = 50
  const { setTimeout, clearTimeout, requestAnimationFrame } = globalThis
  const { scheduler } = globalThis as { scheduler?: { postTask(task: () => void, options: object): void } }
  const documentId = Math.random().toString(36).slice(2)
  const runsScripts = matchMedia('(scripting: enabled)').matches
  const work = new Set<Promise<unknown>>()
  const lateAnnouncements = new Map<string, Promise<void>>()
  let requests = 0

  const atMost = (wait: Milliseconds, start: (done: () => void) => void): Promise<void> =>
    new Promise((resolve) => {
      const timeout = setTimeout(resolve, wait)
      start(() => resolve(clearTimeout(timeout)))
    })
  // A background task runs only when the page's own tasks have run out, however slow the machine is.
  const otherTasks = (): Promise<void> =>
    atMost(MAX_WAIT, (done) =>
      scheduler ? scheduler.postTask(done, { priority: 'background' }) : setTimeout(done, 4),
    )

  function finishAnimations(): boolean {
    const running = document
      .getAnimations()
      .filter(({ playState, playbackRate }) => playState === 'running' && playbackRate !== 0)
      .filter(({ effect }) => Number.isFinite(effect?.getComputedTiming().endTime))
    for (const animation of running) animation.finish()
    return running.length > 0
  }

  /** A form is written without its boundary, which differs each time. */
  async function textOf(body: BodyInit | Request): Promise<string> {
    if (body instanceof ReadableStream) return ''
    if (body instanceof Request)
      return body.headers.get('content-type')?.startsWith('multipart/')
        ? textOf(await body.formData())
        : body.text()
    if (!(body instanceof FormData)) return new Response(body).text()
    const fields = [...body].map(([name, value]) => [name, typeof value === 'string' ? value : value.name])
    return new URLSearchParams(fields).toString()
  }

  const agent: Agent = {
    step: 0,
    seed: 0,
    activity: 0,
    receivers: new Map(),
    timers: () => [],
    trace: () => undefined,
    thenStacks: [],

    tell(message) {
      const send = async (): Promise<unknown> =>
        agent.outbox?.push(message) ?? globalThis.__frontcpuTell(message)
      // A fast server replies before a request's body has been read, and Node must hear of the request first.
      const announced = message.kind !== 'request' && 'id' in message && lateAnnouncements.get(message.id)
      void agent.track(announced ? announced.then(send) : send())
    },

    announce(channel, input, init = {}) {
      const id = `${documentId}-${requests++}`
      const given = input instanceof Request ? input : undefined
      const head = {
        method: (init.method ?? given?.method ?? 'GET').toUpperCase(),
        url: new URL(given?.url ?? String(input), document.baseURI).href.split('#')[0],
        headers: Object.fromEntries(new Headers(init.headers ?? given?.headers)),
      }
      const stack = agent.stack()
      const earlier = agent.thenStacks.splice(0)
      const tell = (body: string): void =>
        agent.tell({ kind: 'request', id, channel, stack, earlier, request: { ...head, body } })
      const body = init.body ?? (given && !/^(GET|HEAD)$/.test(head.method) ? given.clone() : '')
      if (typeof body === 'string') tell(body)
      else lateAnnouncements.set(id, agent.track(textOf(body).then(tell, () => tell(''))))
      return id
    },

    track(promise) {
      const forget = (): boolean => work.delete(ended)
      const ended: Promise<unknown> = promise.then(forget, forget)
      work.add(ended)
      agent.activity++
      return promise
    },

    async idle(afterPaint) {
      // In a sandboxed frame that may not run scripts, no timeout or task would ever end the wait.
      if (!runsScripts) return
      for (let turns = 0, before = -1; before !== agent.activity && turns < MAX_TURNS; turns++) {
        before = agent.activity
        const awaited = [...work]
        if (awaited.length > 0) await atMost(MAX_WAIT, (done) => void Promise.all(awaited).then(done))
        for (const promise of awaited) work.delete(promise)
        // Observers, scroll events and the ends of animations are all reported with a frame.
        if (afterPaint && finishAnimations()) agent.activity++
        if (afterPaint) await atMost(MAX_WAIT, requestAnimationFrame)
        await otherTasks()
      }
    },

    stack() {
      const { stackTraceLimit } = Error
      Error.stackTraceLimit = 60
      const { stack = '' } = new Error()
      Error.stackTraceLimit = stackTraceLimit
      return stack
    },

    encode(data) {
      const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data)
      let text = ''
      for (let start = 0; start < bytes.length; start += 8192)
        text += String.fromCharCode(...bytes.subarray(start, start + 8192))
      return btoa(text)
    },
    decode: (base64) => Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0)),
  }
  Object.defineProperty(globalThis, '__frontcpuAgent', { value: agent, configurable: true })
}
