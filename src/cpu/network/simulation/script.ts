import type { Clock, EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { AttemptTrace, EdgeDetails, OpenPhase } from '../../../capture/network/attempt-trace'

/** How late an edge may be reported, with its exact time, in order to share a timer with the next. */
const SLACK: Milliseconds = 40

/** Each `yield` lets the clock catch up with what has been planned. */
export type Steps<Result = void> = Generator<void, Result, void>

export interface PlannedSpan {
  span?: OpenPhase
}

/**
 * Plans an attempt's edges ahead of the clock and traces them as their time comes. A timer for each edge
 * would make long simulations several times slower.
 */
export class Script {
  /** How far the plan has got. At Infinity, the script waits for `resume`. */
  time: EpochMilliseconds
  private readonly planned: { at: EpochMilliseconds; run: (at: EpochMilliseconds) => void }[] = []
  private cancelTimer: (() => void) | undefined
  private steps: Steps | undefined

  constructor(
    private readonly clock: Clock,
    private readonly trace: AttemptTrace,
  ) {
    this.time = clock.now()
  }

  run(steps: Steps): void {
    this.steps = steps
    this.resume()
  }

  resume(): void {
    this.time = this.clock.now()
    if (this.steps?.next().done !== false) return
    this.traceUntil(this.clock.now())
    this.schedule()
  }

  /** Traces what has happened by now, and drops the rest of the plan. */
  stop(): void {
    this.cancelTimer?.()
    this.steps = undefined
    this.traceUntil(this.clock.now())
  }

  pass(duration: Milliseconds): void {
    this.time += duration
  }

  start(phase: string, parent?: PlannedSpan): PlannedSpan {
    const planned: PlannedSpan = {}
    this.plan((at) => (planned.span = this.trace.start(phase, at, parent?.span)))
    return planned
  }

  end(planned: PlannedSpan, details?: EdgeDetails): void {
    this.plan((at) => this.trace.end(planned.span as OpenPhase, at, details))
  }

  span(phase: string, duration: Milliseconds, parent?: PlannedSpan): void {
    const planned = this.start(phase, parent)
    this.pass(duration)
    this.end(planned)
  }

  plan(run: (at: EpochMilliseconds) => void): void {
    this.planned.push({ at: this.time, run })
  }

  private schedule(): void {
    const latest = (this.planned[0]?.at ?? Infinity) + SLACK
    const due =
      this.time <= latest ? this.time : (this.planned.findLast(({ at }) => at <= latest)?.at ?? latest)
    if (due === Infinity) return
    this.cancelTimer = this.clock.after(due - this.clock.now(), () => {
      this.traceUntil(due)
      if (due === this.time) this.resume()
      else this.schedule()
    })
  }

  private traceUntil(limit: EpochMilliseconds): void {
    // A real timer can fire a little early, and no edge may lie in the future.
    const now = this.clock.now()
    let done = 0
    for (const { at, run } of this.planned) {
      if (at > limit) break
      run(Math.min(at, now))
      done++
    }
    this.planned.splice(0, done)
  }
}
