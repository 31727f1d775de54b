import type { Clock, EpochMilliseconds, Milliseconds } from './clock'
import { Heap } from './heap'
import { nextTask } from './next-task'

interface Timer {
  due: EpochMilliseconds
  order: number
  callback: (() => void) | undefined
}

/** Time that moves only when told to, so that a run is instant and the same every time. */
export class VirtualClock implements Clock {
  private time: EpochMilliseconds
  private created = 0
  private readonly timers = new Heap<Timer>((a, b) => a.due < b.due || (a.due === b.due && a.order < b.order))

  constructor(readonly origin: EpochMilliseconds = 0) {
    this.time = origin
  }

  now(): EpochMilliseconds {
    return this.time
  }

  after(delay: Milliseconds, callback: () => void): () => void {
    return this.at(this.time + delay, callback)
  }

  /** Like `after`, for a given time. One that has passed means now. */
  at(time: EpochMilliseconds, callback: () => void): () => void {
    const timer: Timer = { due: Math.max(this.time, time), order: this.created++, callback }
    this.timers.push(timer)
    return () => (timer.callback = undefined)
  }

  /** Fires the next timer due by `limit`, if there is one. Promise jobs that it starts do not run. */
  step(limit: EpochMilliseconds = Infinity): boolean {
    for (let timer = this.timers.peek(); timer && timer.due <= limit; timer = this.timers.peek()) {
      this.timers.pop()
      if (!timer.callback) continue
      this.time = timer.due
      timer.callback()
      return true
    }
    return false
  }

  /** Moves the time on without firing anything. No timer may be due before it. */
  skipTo(time: EpochMilliseconds): void {
    this.time = Math.max(this.time, time)
  }

  /** Moves on by `duration`, or until no timer is left, letting promises settle between timers. */
  async advance(duration: Milliseconds = Infinity): Promise<void> {
    const limit = this.time + duration
    do await nextTask()
    while (this.step(limit))
    if (Number.isFinite(limit)) this.time = limit
  }
}
