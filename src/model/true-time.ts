export type TimeSources = Pick<typeof globalThis, 'Date' | 'performance' | 'setTimeout'>

/** Under this `Symbol.for` key, a test runner leaves the browser's own timers and clock before a test can fake them. */
export const TRUE_TIME = 'frontcpu.true-time'

/** A clock that a test has stopped would record all events at one instant, and never let a held reply go. */
export const trueTime: TimeSources = /* @__PURE__ */ (() =>
  Reflect.get(globalThis, Symbol.for(TRUE_TIME)) ?? globalThis)()
