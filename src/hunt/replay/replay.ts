import type { Page } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import type { Journey, Step } from '../journey'
import type { Timer } from '../page/agent'
import { historyEntryAt, type Look, lookAt } from '../page/look'
import { ACTIONS } from '../record/step-calls'
import type { Lessons } from '../tape/lessons'
import type { AppRequest, ReplyPart } from '../tape/request'
import { TapePlayer } from '../tape/tape-player'
import { type Delivery, type IdleState, inFrames, untilIdle } from './idling'
import type { LiveReader } from './live-reader'
import type { PageOutcome } from './outcome'
import { PageEvents } from './page-events'
import type { PagePool, Tenant } from './page-pool'
import { type PageScreen, screenOf } from './screen'
import type { ContextMaker } from './sealed-context'
import type { Sights } from './sights'
import { Switchboard } from './switchboard'

/** What all the replays of one journey share. */
export interface Stage {
  browser: ContextMaker
  journey: Journey
  lessons: Lessons
  live: LiveReader
  pool: PagePool
  looks: Sights<Look>
  screens: Sights<PageScreen>
  seed: number
  signal: AbortSignal
  log: {
    replays: number
    /** The writes that were not on the tape. */
    refused: Set<string>
    /** The requests that did not pass through the page's agent. */
    unseen: Set<string>
  }
}

export interface ReplayOptions extends Partial<Pick<Tenant, 'isTracing' | 'onlooker'>> {
  /** It has another time and other random numbers, to bring out what depends on those. */
  isShaken?: boolean
  /** It is a patient replay, from which the lessons are drawn. */
  isLearning?: boolean
}

/** Which timers a settling lets fire. */
export interface Horizon {
  /** Any timer up to this long. */
  delay: Milliseconds
  /** Any timer that is due within this time. */
  within?: Milliseconds
}

/** It only bounds a wait for something that has gone wrong. */
const MAX_TURNS = 2000
/** How much of the page's time one settling spends on polls and animations, which may never end. */
const MAX_REPEATING_TIME: Milliseconds = 5000
const MAX_POLL_DELAY: Milliseconds = 1000
/** A user sees what stands for this long, and what follows is the timer's doing rather than the step's. */
const NOTICEABLE: Milliseconds = 100
/** A shaken replay's replies take this long, so that a stopwatch reads differently. */
const SHAKEN_LATENCY: Milliseconds = 7
const SHAKEN_START: Milliseconds = 67_123

/** One page that is put through a journey again, under a stopped clock and with the tape for its servers. */
export class PageReplay {
  readonly board: Switchboard
  /** The page's own time since the replay began. */
  now: Milliseconds = 0
  /** The timers whose firing changed the page or sent a request. */
  readonly effectiveTimers: Timer[] = []
  readonly events: PageEvents
  /** What the page has shown in passing, if it is to be kept. */
  glimpses: PageOutcome[] | undefined
  private page!: Page

  private constructor(
    private readonly stage: Stage,
    private readonly options: ReplayOptions,
  ) {
    const { journey, lessons, live } = stage
    const readLive = (request: AppRequest): Promise<ReplyPart[] | undefined> =>
      live.read(request, this.page.context())
    const player = new TapePlayer(journey.tape, lessons, readLive, options.isLearning ?? false)
    this.board = new Switchboard(journey.tape, player, readLive)
    this.events = new PageEvents(journey.tape, stage.log.unseen)
  }

  static async run<Result>(
    stage: Stage,
    options: ReplayOptions,
    play: (replay: PageReplay) => Promise<Result>,
  ): Promise<Result> {
    stage.signal.throwIfAborted()
    const replay = new PageReplay(stage, options)
    const { board } = replay
    const { journey, seed } = stage
    const { isShaken, isTracing = false, onlooker } = options
    const tenant: Tenant = {
      journey,
      startsAt: journey.startedAt + (isShaken ? SHAKEN_START : 0),
      seed: seed + (isShaken ? 1 : 0),
      isTracing,
      onlooker,
      events: replay.events,
      answer: (request) => board.answerBrowser(request),
      hear: (frame, message) => board.hear(frame, message),
    }
    return stage.pool.use(tenant, async (page) => {
      replay.page = page
      try {
        const result = await play(replay)
        await onlooker?.finish(page)
        return result
      } finally {
        stage.log.replays++
        for (const write of [...board.refused, ...board.player.refused]) stage.log.refused.add(write)
      }
    })
  }

  get isClosed(): boolean {
    return this.page.isClosed()
  }

  /** Gives nothing for a step that has no control. */
  async look({ on, selector, method }: Step): Promise<Look | undefined> {
    const { page, stage } = this
    if (selector) return stage.looks.of(page, selector, () => page.locator(selector).evaluateAll(lookAt))
    if (on === 'keyboard') return page.evaluate(`(${lookAt})()`)
    if (!/^go(?:Back|Forward)$/.test(method)) return undefined
    const row = await page.evaluate(historyEntryAt, method === 'goBack' ? -1 : 1)
    return { ...(await page.evaluate(lookAt, [])), row }
  }

  /** With `isReady`, a look has just shown that the control can be used, so Playwright need not wait for that. */
  async perform(step: Step, index: number, isReady: boolean): Promise<void> {
    const { on, selector, method } = step
    this.board.player.beginStep(index)
    this.board.cause = undefined
    this.board.isTimed = false
    await inFrames(this.page, (frame) => frame.evaluate(`__frontcpuAgent.step = ${index}`))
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
    const slice = Math.min(repeatingTime, MAX_POLL_DELAY) / 4
    let state = await this.idle(false)
    for (let turns = 0, isPainted = false; turns < MAX_TURNS; turns++) {
      const timers = state.timers.filter((one) => one.delay <= delay || this.now + one.dueIn <= end)
      const isWanted = (one: Timer): boolean =>
        !one.isRepeating || (repeatingTime > 0 && one.delay <= MAX_POLL_DELAY)
      const [timer] = timers.filter(isWanted).sort((a, b) => a.dueIn - b.dueIn)
      const next = (await this.board.takeNext(false)) ?? (timer ? undefined : await this.board.takeNext(true))
      const { activity } = state
      if (next) {
        if (this.options.isShaken) await this.advance(SHAKEN_LATENCY)
        const { call, parts } = next
        if (call.asked.exchange?.cookies.length && beginsTapedReply(parts))
          await this.page.context().addCookies(call.asked.exchange.cookies)
        state = await this.idle(false, { frame: call.frame, id: call.id, parts })
      } else if (timer) {
        const jump = timer.isRepeating ? Math.max(timer.dueIn, slice) : timer.dueIn
        if (timer.isRepeating) repeatingTime -= jump
        if (jump >= NOTICEABLE) {
          this.glimpses?.push(await this.observe())
          this.board.cause = undefined
          this.board.isTimed = true
        }
        const passed = await this.advance(jump)
        state = await this.idle(false)
        // A poll's jump may pass over a debounce, which then fires along with it.
        const fired = timers.filter((one) => !one.isRepeating && one.dueIn <= passed)
        if (state.activity !== activity) this.effectiveTimers.push(...fired)
      } else if (isPainted) return
      else state = await this.idle(true)
      isPainted = !next && !timer
    }
    throw new Error('the page never came to rest')
  }

  /** It gives the time that has passed, since the clock moves only by whole milliseconds. */
  private async advance(time: Milliseconds): Promise<Milliseconds> {
    const whole = Math.max(Math.ceil(time), 1)
    this.now += whole
    // A page that leaves meanwhile takes its timers with it.
    await this.page
      .context()
      .clock.runFor(whole)
      .catch(() => undefined)
    return whole
  }

  /** Lets time pass if anything on the page ticks, so that a clock or a count of seconds moves. */
  async linger(time: Milliseconds): Promise<void> {
    const { timers } = await this.idle(false)
    if (!timers.some(({ isRepeating }) => isRepeating)) return
    this.now += time
    await this.page.context().clock.fastForward(time)
  }

  async observe(): Promise<PageOutcome> {
    const { page, board, events } = this
    const screen = await this.stage.screens.of(page, '', () => screenOf(page))
    return {
      ...screen,
      address: page.url(),
      notices: [...screen.notices, ...events.alerts],
      writes: board.player.asked.filter(({ isWrite }) => isWrite),
      errors: [...events.errors],
      doubts: new Map(board.player.doubts),
    }
  }

  picture(): Promise<Buffer | undefined> {
    return this.page.screenshot({ scale: 'css' }).catch(() => undefined)
  }

  private idle(afterPaint: boolean, delivery?: Delivery): Promise<IdleState> {
    return untilIdle({ page: this.page, events: this.events, board: this.board }, afterPaint, delivery)
  }
}

/** A failure that the hunt made up sets no cookies. */
const beginsTapedReply = ([first]: ReplyPart[]): boolean => first.kind === 'head' && first.status < 500
