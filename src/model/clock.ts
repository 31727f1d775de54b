import { trueTime } from './true-time'

export type Milliseconds = number
/** Milliseconds since 1970, fractional. */
export type EpochMilliseconds = number

export interface Clock {
  /** What `now()` read when this clock began; network traces count their nanoseconds from it. */
  readonly origin: EpochMilliseconds
  /** Never goes back, whatever the wall clock does. */
  now(): EpochMilliseconds
  /** Calls back in a later task. Returns the function that cancels the call. */
  after(delay: Milliseconds, callback: () => void): () => void
}

/** The origin is read once, since asking the browser for it costs more than reading the time. */
let timeOrigin: EpochMilliseconds | undefined
let pinned: Performance | undefined

/**
 * For a script of our own, whose clock no test needs to replace. In a new task, Chromium takes many times longer
 * to find the global `performance` than to read the time from it.
 */
export function pinClock(): void {
  pinned = trueTime.performance
}

/** Since the page's time origin. */
export function pageTime(): Milliseconds {
  return (pinned ?? trueTime.performance).now()
}

export const realClock: Clock = {
  get origin() {
    return (timeOrigin ??= trueTime.performance.timeOrigin)
  },
  now() {
    return realClock.origin + pageTime()
  },
  after(delay, callback) {
    const timer = setTimeout(callback, delay)
    return () => clearTimeout(timer)
  },
}
