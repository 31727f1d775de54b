import type { Milliseconds } from './clock'
import { trueTime } from './true-time'

/** Under this key, our wrapper of `setTimeout` keeps the function that it wraps. */
export const UNWRAPPED = /* @__PURE__ */ Symbol.for('frontcpu.unwrapped')

/** A timeout of the recorder's own. It has no cause, and keeps none of the app's roots from going idle. */
export function ownTimeout(callback: () => void, delay: Milliseconds): ReturnType<typeof setTimeout> {
  const start = trueTime.setTimeout
  const unwrapped = (start as { [UNWRAPPED]?: typeof setTimeout })[UNWRAPPED] ?? start
  return unwrapped(callback, delay)
}
