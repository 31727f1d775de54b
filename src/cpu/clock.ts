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

export const realClock: Clock = {
  get origin() {
    return performance.timeOrigin
  },
  now() {
    return performance.timeOrigin + performance.now()
  },
  after(delay, callback) {
    const timer = setTimeout(callback, delay)
    return () => clearTimeout(timer)
  },
}
