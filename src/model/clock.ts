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

/** Read once: asking the browser for it costs more than reading the time. */
let timeOrigin: EpochMilliseconds | undefined

export const realClock: Clock = {
  get origin() {
    return (timeOrigin ??= trueTime.performance.timeOrigin)
  },
  now() {
    return realClock.origin + trueTime.performance.now()
  },
  after(delay, callback) {
    const timer = setTimeout(callback, delay)
    return () => clearTimeout(timer)
  },
}
