// An ordinary app on a virtual clock. Its handlers are real async functions, and it records what the sources would.
import { describe, expect, test } from 'vitest'
import { Reply } from '../../../src/capture/causes/reply'
import { compare, isObject, stepText } from '../../../src/capture/writes/differences'
import { findingsOf } from '../../../src/checks/finding'
import { VirtualClock } from '../../../src/model/virtual-clock'
import { dataOf } from '../../support/recording'

const LONGEST_PROMISE_CHAIN = 20

/** The line of the test that called the chain. */
function callerLine() {
  const frame = new Error().stack.split('\n').find((line) => line.includes('.test.ts'))
  return { file: 'app.js', line: Number(/:(\d+):\d+\)?$/.exec(frame)[1]) }
}

/** All that one root causes. */
class Chain {
  private caused
  private replies = []
  private pending = 0

  constructor(
    private readonly app: ScriptedApp,
    readonly rootId: string,
    flags = {},
  ) {
    this.caused = { rootId, ...flags }
  }

  get = (url, options = {}) => this.send('GET', url, undefined, options)

  /** Resolves to `reply` after `takes` ms. Rejects on an error status, and on `error`, which stands for no reply. */
  async send(method, url, body = undefined, options: Record<string, unknown> = {}) {
    const { takes = 20, status = 200, reply = {}, error, queued, headers, provoked, ...traits } = options
    const { app } = this
    const requestId = `request-${++app.ids}`
    const type = traits.type ?? `${method} ${url.split('?')[0].replace(/\/\d+/g, '/:id')}`
    const emit = (eventType, payload, more = {}) =>
      app.emit(eventType, payload, { instructionId: requestId, instructionType: type, ...more })
    const phase = (name, edge, timestamp) =>
      emit('network.phase', { requestId, attempt: 1, spanId: 1, phase: name, edge }, { timestamp })
    const usesReply =
      this.caused.afterRequest &&
      this.replies.some((one) => url.split(/[/?=&]/).some((part) => part && one.has(part)))
    const bodyDigest = method === 'GET' ? undefined : JSON.stringify(body ?? '')
    const [start, callSource] = [app.clock.now(), app.callSource()]

    emit(
      'instruction.created',
      { kind: 'request', payload: { method, url, body }, ...this.caused },
      { callSource },
    )
    emit(
      'network.request_sent',
      { requestId, method, url, headers, type, bodyDigest, usesReply, ...this.caused, ...traits },
      { callSource },
    )
    await this.wait(takes)
    if (provoked) emit('provoke.applied', { requestId, ...(provoked as object) })
    if (queued) {
      phase('QUEUE', 'START', start)
      phase('QUEUE', 'END', start + Number(queued))
      phase(error ? 'FAILED' : 'COMPLETED', 'SINGLE', app.clock.now())
    }
    this.caused = { ...this.caused, afterRequest: requestId, afterTimer: undefined }
    if (error) emit('network.error', { requestId, phase: 'TTFB', error })
    else emit('network.response_received', { requestId, status, latency: takes })
    const failure =
      error ?? (Number(status) >= 400 && `HTTP ${status}: ${Object(reply).message ?? 'Refused'}`)
    emit(failure ? 'instruction.failed' : 'instruction.committed', failure ? { error: failure } : {})
    if (failure) throw new Error(String(failure))
    this.replies.unshift(Object.assign(new Reply(requestId), { body: reply }))
    return reply as never
  }

  async sleep(time) {
    await this.wait(time)
    this.caused = { ...this.caused, afterTimer: true }
  }

  /** Time that passes with no timer, as a long render does. */
  lag = (time) => this.wait(time)

  set(place, after, more = {}) {
    const { state, source } = this.app
    const before = state[place]
    state[place] = after
    const { found } = compare(before, after, 'id')
    const changes = found.map(({ steps, ...sides }) => ({
      path: steps.map(stepText).join('').replace(/^\./, ''),
      ...sides,
    }))
    const shares = this.replies.map((reply) => reply.share(after, place))
    const write = {
      ...{ placeId: place, place, source, before, after, ...this.caused, ...more },
      unchanged: found.length === 0 || undefined,
      changes: isObject(before) && changes[0]?.path ? changes : undefined,
      fromReply: ['whole', 'part', 'none'].find((share) => shares.includes(share)),
    }
    this.app.emit('state.write', write, { correlationId: this.rootId, callSource: this.app.callSource() })
  }

  /** A write that reads the place first, as a functional update does. */
  update = (place, change) => this.set(place, change(this.app.state[place]), { readFirst: true })

  timed = (timing) => this.app.emit('root.timed', { rootId: this.rootId, inputDelay: 1, ...timing })

  watchForIdle() {
    this.app.clock.after(1, () => this.pending === 0 && this.app.emit('root.idle', { rootId: this.rootId }))
  }

  private async wait(time) {
    this.pending++
    await new Promise((resolve) => time < Infinity && this.app.clock.after(time, () => resolve(undefined)))
    this.pending--
    this.watchForIdle()
  }
}

type Handler = (chain: Chain) => unknown

export class ScriptedApp {
  readonly clock = new VirtualClock()
  readonly events = []
  /** What each place holds. Set one here to give it a first value. */
  readonly state: Record<string, unknown> = {}
  source = 'vue'
  ids = 0
  /** Reading the stack is slow, so a long session may replace this. */
  callSource = callerLine

  emit(eventType, payload, more = {}) {
    this.events.push({ eventType, timestamp: this.clock.now(), instructionId: '', payload, ...more })
  }

  /** `flags` go into the cause of all that it does, as `replay` and `inEffect` do. */
  root(time, started, handler: Handler, flags = {}) {
    this.clock.at(time, async () => {
      const chain = new Chain(this, `root-${++this.ids}`, flags)
      this.emit(
        'root.started',
        { rootId: chain.rootId, target: 'button Go', ...started },
        { correlationId: chain.rootId },
      )
      chain.watchForIdle()
      await Promise.resolve(handler(chain)).catch(() => undefined)
    })
  }

  click = (time, handler: Handler, flags = {}) =>
    this.root(time, { rootKind: 'interaction', trigger: 'click' }, handler, flags)
  tick = (time, handler: Handler) => this.root(time, { rootKind: 'timer', trigger: 'interval' }, handler)
  message = (time, handler: Handler) => this.root(time, { rootKind: 'message' }, handler)
}

export type Script = (app: ScriptedApp) => unknown

export async function eventsOf(script: Script) {
  const app = new ScriptedApp()
  for (const source of ['causes', 'vue']) app.emit('source.status', { source, hooked: true })
  script(app)
  while (app.clock.step()) for (let job = 0; job < LONGEST_PROMISE_CHAIN; job++) await undefined
  return app.events
}

export const findingsIn = async (script: Script) => findingsOf(dataOf(await eventsOf(script)))

/** A guilty script has findings of this kind alone, each with a line. A sound one has none of any kind. */
export function testRule(kind, { guilty, sound }: Record<'guilty' | 'sound', Record<string, Script>>) {
  describe(kind, () => {
    test.each(Object.entries(guilty))('guilty: %s', async (_, script) => {
      const findings = await findingsIn(script)
      expect([...new Set(findings.map((finding) => finding.kind))]).toEqual([kind])
      for (const { summary, evidence, fix, callSource } of findings) {
        expect([summary, ...evidence, fix].join('\n')).not.toMatch(/NaN|Infinity|undefined|-\d+ ms| {2}/)
        expect(callSource).toMatchObject({ file: 'app.js' })
      }
    })
    test.each(Object.entries(sound))('sound: %s', async (_, script) => {
      expect(await findingsIn(script)).toEqual([])
    })
  })
}

export const times = <Item>(count, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index))

/** Two replies cross, and each sets a number that comes from nowhere that is seen. */
export function undecidedScores(app: ScriptedApp) {
  app.callSource = () => ({ file: 'app.js', line: 3 })
  for (const [time, id, takes, score] of [
    [0, 1, 300, 70],
    [50, 2, 20, 40],
  ])
    app.click(
      time,
      async (c) => (await c.get(`/users/${id}`, { takes, reply: { id } })) && c.set('score', score),
    )
}
