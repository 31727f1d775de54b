import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Frame, Page, Request } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { KEEP_TRUE_TIME } from '../../model/true-time'
import type { Journey, Step } from '../journey'
import { installAgent, type Message, TELL, type Timer } from '../page/agent'
import { hideNotices, type Look, lookAt, showNotices } from '../page/look'
import { replayTraffic } from '../page/replay-traffic'
import { seedRandom, watchWork } from '../page/watch-work'
import { ACTIONS } from '../record/step-calls'
import type { Onlooker } from '../result'
import type { Lessons } from '../tape/lessons'
import { type AppRequest, labelOf, type Part } from '../tape/request'
import { TapePlayer } from '../tape/tape-player'
import type { LiveReader } from './live-reader'
import type { Outcome } from './outcome'
import { type ContextMaker, openSealedContext } from './sealed-context'
import { Switchboard } from './switchboard'

/** What all the replays of one journey share. */
export interface Stage {
  browser: ContextMaker
  journey: Journey
  lessons: Lessons
  live: LiveReader
  seed: number
  /** Closes every replay. */
  signal: AbortSignal
  log: {
    replays: number
    /** The writes that were not on the tape. */
    refused: Set<string>
    /** The requests that did not pass through the page's agent. */
    unseen: Set<string>
  }
}

export interface ReplayOptions {
  /** It is a patient replay, from which the lessons are drawn. */
  isLearning?: boolean
  /** It has another time, other random numbers and slower replies, to bring out what depends on those. */
  isShaken?: boolean
  onlooker?: Onlooker
}

/** Which timers a settling lets fire. */
export interface Horizon {
  /** Any timer up to this long. */
  delay: Milliseconds
  /** Any timer that is due within this time. */
  within?: Milliseconds
}

/** These only bound a wait for something that has gone wrong. No verdict rests on one. */
const MAX_ACTION_TIME: Milliseconds = 20_000
const MAX_FILE_TIME: Milliseconds = 20_000
const MAX_TURNS = 2000
/** How much of the page's time one settling spends on polls and animations, which may never end. */
const MAX_REPEATING_TIME: Milliseconds = 5000
const MAX_POLL_DELAY: Milliseconds = 1000
const NOTICEABLE: Milliseconds = 100
const SHAKEN = { time: 67_123, latency: 7 }
/** The overlays of dev servers and of FrontCPU itself are not the app's. */
const OVERLAYS =
  'nextjs-portal, next-route-announcer, vite-error-overlay, #webpack-dev-server-client-overlay, frontcpu-dock'

/** One page that is put through a journey again, under a stopped clock and with the tape for its servers. */
export class Replay {
  readonly board: Switchboard
  /** The page's own time since the replay began. */
  now: Milliseconds = 0
  /** The timers whose firing changed the page or sent a request. */
  readonly effectiveTimers: Timer[] = []
  readonly requestedFiles = new Set<string>()
  /** What the page has shown in passing, if it is to be kept. */
  glimpses: Outcome[] | undefined
  private readonly errors: Error[] = []
  private readonly dialogs: string[] = []
  private readonly loading = new Set<Request>()
  private context!: BrowserContext
  private page!: Page

  private constructor(
    private readonly stage: Stage,
    private readonly options: ReplayOptions,
  ) {
    const { journey, lessons, live } = stage
    const readLive = (request: AppRequest): Promise<Part[] | undefined> => live.read(request, this.context)
    const player = new TapePlayer(journey.tape, lessons, readLive, options.isLearning ?? false)
    this.board = new Switchboard(journey.tape, player, readLive)
  }

  static async run<Result>(
    stage: Stage,
    options: ReplayOptions,
    play: (replay: Replay) => Promise<Result>,
  ): Promise<Result> {
    stage.signal.throwIfAborted()
    const replay = new Replay(stage, options)
    const { start, tape } = stage.journey
    const urls = [
      ...tape.files.keys(),
      ...tape.exchanges.filter(({ channel }) => channel === 'browser').map(({ request }) => request.url),
    ]
    const context = await openSealedContext(
      stage.browser,
      // An XHR's reply is read from a blob, which a policy of the page's might forbid.
      { ...start, bypassCSP: true, offline: false },
      (request) => replay.board.answerBrowser(request),
      urls.some((url) => url.startsWith('https:')),
    )
    const close = (): Promise<void> => context.close().catch(() => undefined)
    stage.signal.addEventListener('abort', close)
    try {
      stage.signal.throwIfAborted()
      await replay.open(context)
      const result = await play(replay)
      await options.onlooker?.finish(replay.page)
      return result
    } finally {
      stage.signal.removeEventListener('abort', close)
      await close()
      stage.log.replays++
      for (const write of replay.board.player.refused) stage.log.refused.add(write)
    }
  }

  /** Gives nothing for a step that has no control. */
  async look({ on, selector, method }: Step): Promise<Look | undefined> {
    if (selector) return this.page.locator(selector).evaluateAll(lookAt)
    if (on === 'keyboard') return this.page.evaluate(`(${lookAt})()`)
    return /^go(?:Back|Forward)$/.test(method) ? this.page.evaluate(lookAt, []) : undefined
  }

  /** With `isReady`, a look has just shown that the control can be used, so Playwright need not wait for that. */
  async perform(step: Step, index: number, isReady: boolean): Promise<void> {
    const { on, selector, method } = step
    this.board.player.beginStep(index)
    this.board.cause = undefined
    await this.inFrames((frame) =>
      frame.evaluate((step) => void (globalThis.__frontcpuAgent.step = step), index),
    )
    const args = [...step.args]
    const isAction = selector !== undefined && method in ACTIONS
    // A tick that the app undoes, or shows only later, is no failure of the step.
    const isTick = /check$/.test(method)
    if (isAction)
      args[ACTIONS[method]] = { ...Object(args[ACTIONS[method]]), force: isReady, delay: undefined }
    const [target, all] = isAction
      ? [this.page.mainFrame(), [selector, ...args]]
      : [
          on === 'locator' ? this.page.locator(selector ?? '') : on === 'page' ? this.page : this.page[on],
          args,
        ]
    await Reflect.get(target, method)
      .apply(target, all)
      .catch((error: Error) => {
        if (!isTick || !error.message.includes('did not change its state')) throw error
      })
  }

  /** Delivers replies and fires timers, each once the page is idle, until nothing is left within the horizon. */
  async settle({ delay, within = 0 }: Horizon): Promise<void> {
    const end = this.now + within
    let repeatingTime = Math.min(Math.max(delay, within), MAX_REPEATING_TIME)
    const slice = repeatingTime / 4
    let state = await this.idle(false)
    for (let turns = 0, isPainted = false; turns < MAX_TURNS; turns++) {
      const timers = state.timers.filter((one) => one.delay <= delay || this.now + one.dueIn <= end)
      const isWanted = (one: Timer): boolean =>
        !one.isRepeating || (repeatingTime > 0 && one.delay <= MAX_POLL_DELAY)
      const [timer] = timers.filter(isWanted).sort((a, b) => a.dueIn - b.dueIn)
      const next = (await this.board.takeNext(false)) ?? (timer ? undefined : await this.board.takeNext(true))
      const { activity } = state
      if (next) {
        if (this.options.isShaken) await this.advance(SHAKEN.latency)
        const { call, parts } = next
        if (call.asked.exchange?.cookies.length && headOfParts(parts))
          await this.context.addCookies(call.asked.exchange.cookies)
        state = await this.idle(false, { frame: call.frame, id: call.id, parts })
      } else if (timer) {
        const jump = timer.isRepeating ? Math.max(timer.dueIn, slice) : timer.dueIn
        if (timer.isRepeating) repeatingTime -= jump
        if (jump >= NOTICEABLE) this.glimpses?.push(await this.observe())
        if (jump >= NOTICEABLE) this.board.cause = undefined
        await this.advance(jump)
        state = await this.idle(false)
        if (!timer.isRepeating && state.activity !== activity) this.effectiveTimers.push(timer)
      } else if (isPainted) return
      else state = await this.idle(true)
      isPainted = !next && !timer
    }
    throw new Error('the page never came to rest')
  }

  async advance(time: Milliseconds): Promise<void> {
    const whole = Math.max(Math.ceil(time), 1)
    this.now += whole
    // A page that leaves meanwhile takes its timers with it.
    await this.context.clock.runFor(whole).catch(() => undefined)
  }

  async timers(): Promise<Timer[]> {
    return (await this.idle(false)).timers
  }

  async observe(withPicture = false): Promise<Outcome> {
    const { page, board } = this
    const { origin } = new URL(page.url())
    const frames = page
      .frames()
      .filter((frame) => frame === page.mainFrame() || frame.url().startsWith(origin))
    const screens = await Promise.all(frames.map(screenOf))
    return {
      address: page.url(),
      snapshot: screens.map(({ snapshot }) => snapshot).join('\n'),
      notices: [...screens.flatMap(({ notices }) => notices), ...this.dialogs],
      busyMarks: screens[0].busyMarks,
      writes: board.player.asked.filter(({ isWrite }) => isWrite),
      errors: [...this.errors],
      doubts: new Map(board.player.doubts),
      picture: withPicture ? await page.screenshot({ scale: 'css' }).catch(() => undefined) : undefined,
    }
  }

  private async open(context: BrowserContext): Promise<void> {
    const { journey, seed } = this.stage
    const { isShaken, onlooker } = this.options
    this.context = context
    context.setDefaultTimeout(MAX_ACTION_TIME)
    await context.exposeBinding(TELL, ({ frame }, message: Message) => this.board.hear(frame, message))
    await context.addInitScript(`${KEEP_TRUE_TIME};(${installAgent})();(${replayTraffic})()`)
    await context.clock.pauseAt(journey.startedAt + (isShaken ? SHAKEN.time : 0))
    await context.addInitScript(`(${watchWork})();(${seedRandom})(${seed + (isShaken ? 1 : 0)})`)
    await onlooker?.prepare(context)
    for (const args of journey.initScripts) await Reflect.apply(context.addInitScript, context, args)
    const page = (this.page = await context.newPage())
    page.on('pageerror', (error) => this.errors.push(error))
    page.on('dialog', (dialog) => {
      const answer = journey.tape.answers.get(dialog.message())
      if (dialog.type() === 'alert') this.dialogs.push(dialog.message())
      const isRefused = answer === false || answer === null
      void (
        isRefused ? dialog.dismiss() : dialog.accept(typeof answer === 'string' ? answer : undefined)
      ).catch(() => undefined)
    })
    page.on('request', (request) => {
      const url = request.url()
      this.requestedFiles.add(url)
      if (
        /^(?:fetch|xhr)$/.test(request.resourceType()) &&
        url.startsWith('http') &&
        !isDevServerTraffic(url)
      )
        this.stage.log.unseen.add(labelOf({ method: request.method(), url, headers: {}, body: '' }))
      if (/^(?:document|script|stylesheet)$/.test(request.resourceType())) this.loading.add(request)
    })
    page.on('requestfinished', (request) => this.loading.delete(request))
    page.on('requestfailed', (request) => this.loading.delete(request))
  }

  private async inFrames<Value>(ask: (frame: Frame) => Promise<Value>): Promise<(Value | undefined)[]> {
    const frames = this.page.frames().filter((frame) => /^(?:http|about:srcdoc)/.test(frame.url()))
    return Promise.all(frames.map((frame) => ask(frame).catch(() => undefined)))
  }

  /** Hands over the parts of a reply, if any, and waits until files have loaded and every frame is idle. */
  private async idle(
    afterPaint: boolean,
    delivery?: { frame: Frame; id: string; parts: Part[] },
  ): Promise<{ timers: Timer[]; activity: number }> {
    for (const deadline = performance.now() + MAX_FILE_TIME; ; delivery = undefined) {
      const files = this.requestedFiles.size
      const states = await this.inFrames((frame) =>
        frame.evaluate(deliverAndIdle, {
          id: delivery?.id ?? '',
          parts: delivery?.frame === frame ? delivery.parts : [],
          step: this.board.player.step,
          // A browser draws no frames for an iframe that is out of sight.
          afterPaint: afterPaint && frame === this.page.mainFrame(),
        }),
      )
      if (this.page.isClosed()) throw new Error('the page was closed')
      const isLeaving = states.length > 0 && states[0] === undefined
      const isQuiet = this.loading.size === 0 && files === this.requestedFiles.size && !isLeaving
      if (isQuiet || performance.now() > deadline) {
        this.loading.clear()
        return { timers: states.flatMap((state) => state?.timers ?? []), activity: states[0]?.activity ?? 0 }
      }
      do await sleep(5)
      while (this.loading.size > 0 && performance.now() < deadline && !this.page.isClosed())
    }
  }
}

const headOfParts = ([first]: Part[]): boolean => first.kind === 'head' && first.status < 500

async function deliverAndIdle(given: {
  id: string
  parts: Part[]
  step: number
  afterPaint: boolean
}): Promise<{ timers: Timer[]; activity: number }> {
  const agent = globalThis.__frontcpuAgent
  agent.step = given.step
  for (const part of given.parts) {
    const receive = agent.receivers.get(given.id)
    if (part.kind === 'end') agent.receivers.delete(given.id)
    receive?.(part)
    // Each message of a stream comes in a task of its own.
    if (given.parts.length > 3) await agent.idle(false)
  }
  await agent.idle(given.afterPaint)
  return { timers: agent.timers(), activity: agent.activity }
}

async function screenOf(frame: Frame): Promise<Pick<Outcome, 'snapshot' | 'notices' | 'busyMarks'>> {
  const { hidden, ...rest } = await frame.evaluate(hideNotices, OVERLAYS)
  const snapshot = await frame.locator(':root').ariaSnapshot()
  if (hidden > 0) await frame.evaluate(showNotices)
  return { snapshot, ...rest }
}
