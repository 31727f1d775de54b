export type TimeSources = Pick<typeof globalThis, 'Date' | 'performance' | 'setTimeout'>

/** The key, for `Symbol.for`, under which a test runner leaves the browser's own before a test can fake them. */
export const TRUE_TIME = 'frontcpu.true-time'

/** A clock that a test has stopped would record all events at one instant, and never let a held reply go. */
export const trueTime: TimeSources = /* @__PURE__ */ (() =>
  Reflect.get(globalThis, Symbol.for(TRUE_TIME)) ?? globalThis)()
