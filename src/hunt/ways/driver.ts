import { setTimeout as sleep } from 'node:timers/promises'
import type { Milliseconds } from '../../model/clock'
import { firstLineOf } from '../../model/errors'
import type { Journey } from '../journey'
import type { Timer } from '../page/agent'
import type { Look } from '../page/look'
import { MAX_STEP_TIMEOUT } from '../record/journey-recorder'
import type { Horizon, PageReplay } from '../replay/replay'

/** What a driver knows of the patient run. It knows no steps while that is being made. */
export interface Course {
  /** Timers fire only as far as the recorded user waited for them. */
  keepsRecordedPace: boolean
  steps: readonly { look?: Look; timers: Timer[]; expected: string[] }[]
}

/** Frames and zero timeouts, which no user is quick enough to beat. */
export const AT_ONCE: Horizon = { delay: 50 }
/** Long enough for notices to go and for retries to be made. */
const TO_THE_END: Horizon = { delay: 10_000 }
/** For work that leaves no evidence in the page, such as a worker's. It is spent only while something is missing. */
const MAX_WAIT_FOR_CONTROL: Milliseconds = 5000
const MAX_WAIT_FOR_REQUEST: Milliseconds = 1000
const POLL: Milliseconds = 30
const NEEDS_NO_SIGHT = /^(?:setInputFiles|dispatchEvent|evaluate|focus|blur|go\w+)$/

/** The app did not do as it had before. */
export class StepError extends Error {}

/** Does a journey's steps in one replay, as a user would who looks before each. */
export class Driver {
  constructor(
    readonly replay: PageReplay,
    private readonly journey: Journey,
    private readonly course: Course,
    private readonly maxWait = MAX_WAIT_FOR_CONTROL,
  ) {}

  /** Waits for the step's control, does it, and settles. It gives the control as it looked. */
  async doPatiently(
    index: number,
    expected = () => this.course.steps[index].expected,
  ): Promise<Look | undefined> {
    const look = await this.waitForControl(index)
    await this.perform(index, look)
    await this.settle(index)
    let missing = Infinity
    for (let deadline = 0; ; await this.wait(AT_ONCE)) {
      const left = expected().filter((key) => !this.hasAsked(key)).length
      if (left < missing) deadline = performance.now() + Math.min(MAX_WAIT_FOR_REQUEST, this.maxWait)
      if (left === 0 || performance.now() >= deadline) {
        if (missing !== Infinity) await this.settle(index)
        return look
      }
      missing = left
    }
  }

  async waitForControl(index: number): Promise<Look | undefined> {
    const step = this.journey.steps[index]
    const known = this.course.steps.at(index)
    const deadline = performance.now() + this.maxWait
    for (; ; await this.wait(known ? AT_ONCE : { delay: 0, within: step.pause })) {
      const look = await this.replay.look(step)
      const obstacle = step.selector ? look?.obstacle : undefined
      if (!obstacle || obstacle === known?.look?.obstacle) return look
      // Playwright fills a field that is covered, and finds a way to click what is covered only in part.
      if (!known && (obstacle === 'covered' || (obstacle !== 'absent' && NEEDS_NO_SIGHT.test(step.method))))
        return look
      if (performance.now() >= deadline) throw new StepError(`its control was ${obstacle}`)
    }
  }

  async perform(index: number, look: Look | undefined): Promise<void> {
    await this.act(index, look).catch((error: unknown) => {
      throw this.replay.isClosed ? error : new StepError(firstLineOf(error))
    })
  }

  private async act(index: number, look: Look | undefined): Promise<void> {
    const step = this.journey.steps[index]
    const isReady = look?.obstacle === undefined
    const requests = this.journey.tape.exchanges.filter((exchange) => exchange.step === index)
    if (step.method !== 'type' || requests.length < 2) return this.replay.perform(step, index, isReady)
    // Each key sent a request, and a patient typist gets each reply before the next key.
    for (const key of String(step.args[0])) {
      await this.replay.perform({ ...step, args: [key] }, index, isReady)
      await this.replay.settle({ delay: 0, within: Object(step.args[1]).delay })
    }
  }

  async settle(index: number, horizon?: Horizon): Promise<void> {
    const delay = this.course.keepsRecordedPace ? AT_ONCE.delay : MAX_STEP_TIMEOUT
    const patiently = { delay, within: this.journey.steps[index].pause }
    // A held reply must be late, but not so late that the app rightly gives up on it.
    const isHolding = this.replay.board.calls.some(({ hold }) => hold)
    const needed = this.course.steps.at(index)?.timers.map((timer) => timer.delay) ?? []
    await this.replay.settle(horizon ?? (isHolding ? { delay: Math.max(delay, ...needed) } : patiently))
  }

  /** Lets everything end. `grace` is real time, for whatever the page is doing that cannot be seen. */
  async finish(grace: Milliseconds): Promise<void> {
    await this.replay.settle(TO_THE_END)
    await sleep(grace)
    await this.replay.settle(AT_ONCE)
  }

  async linger(time: Milliseconds): Promise<void> {
    await this.replay.linger(time)
    await this.replay.settle(AT_ONCE)
  }

  private async wait(horizon: Horizon): Promise<void> {
    await sleep(POLL)
    await this.replay.settle(horizon)
  }

  hasAsked(key: string): boolean {
    return (
      this.replay.events.requestedFiles.has(key) ||
      this.replay.board.player.asked.some((one) => one.key === key)
    )
  }
}
