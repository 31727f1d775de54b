export type TimeSources = Pick<typeof globalThis, 'Date' | 'performance' | 'setTimeout'>

/** Under this `Symbol.for` key, a test runner leaves the browser's own timers and clock before a test can fake them. */
export const TRUE_TIME = 'frontcpu.true-time'

/** By their bare names, which the page's script binds to the browser's own. */
const CURRENT: TimeSources = {
  get Date() {
    return Date
  },
  get performance() {
    return performance
  },
  get setTimeout() {
    return setTimeout
  },
}

/** A clock that a test has stopped would record all events at one instant, and never let a held reply go. */
export const trueTime: TimeSources = /* @__PURE__ */ (() =>
  Reflect.get(globalThis, Symbol.for(TRUE_TIME)) ?? CURRENT)()

/** A script that leaves them there. It must run before any clock is faked. */
export const KEEP_TRUE_TIME = `globalThis[Symbol.for('${TRUE_TIME}')] ??= { Date, performance, setTimeout }`
