// What transformed code calls. The engine inlines these into the app's hottest code, so each does a store or two.
import { PASSING_MARKS, RUNTIME_GLOBAL } from '../../model/sites'
import { callTimer } from './call-timer'
import { context, resume, suspend } from './context'
import { pageState } from './page-state'
import { carryCausesThroughPromises } from './promise-hooks'
import { registerSites, type SiteId } from './sites'
import { carryCausesThroughTimers } from './timer-hooks'

const pass = (_: unknown, value: unknown): unknown => value

function marks(): Record<string, unknown> {
  const state = context()
  const timer = callTimer()
  const { calls } = state

  /** Enters a call or a loop, and returns the depth to go back to. A closure for that would cost four times as much. */
  function enter(site: SiteId): number {
    const depth = state.depth++
    state.reached = calls[depth] = site
    if (depth <= timer.deepest) timer.entered(site, depth)
    return depth
  }

  /** It also leaves any deeper call that has thrown. */
  function leave(depth: number, value: unknown): unknown {
    state.depth = depth
    if (depth <= timer.deepest) timer.left(depth)
    return value
  }

  const own = {
    sites: registerSites,
    enter,
    leave,
    /** These two are for a call with an `await` in its arguments, which is entered only after the last of them. */
    enterLate(site: SiteId, argument: unknown) {
      enter(site)
      return argument
    },
    leaveLate: (_: unknown, value: unknown) => leave(Math.max(0, state.depth - 1), value),
    /** For a call in a loop that has been entered. */
    at(site: SiteId, argument: unknown) {
      calls[state.depth - 1] = site
      return argument
    },
    assign(site: SiteId, value: unknown) {
      state.reached = site
      // Keeping a number would make an object of it.
      if (typeof value !== 'number') state.assigned = value
      return value
    },
    /** Before an `await`. The function that it returns resumes the cause. */
    wait() {
      const suspended = suspend()
      let hasResumed = false
      return (value: unknown, unlessResumed?: true) => {
        if (!(unlessResumed && hasResumed)) resume(suspended)
        hasResumed = true
        return value
      }
    },
  }
  // The rest are for sources to replace.
  return {
    ...own,
    ...Object.fromEntries(PASSING_MARKS.filter((name) => !(name in own)).map((name) => [name, pass])),
  }
}

/** The global that transformed code calls, to which sources add their own functions. */
export function runtime(): Record<string, unknown> {
  // The engine takes a global that cannot be written for a constant.
  if (!(RUNTIME_GLOBAL in globalThis)) Object.defineProperty(globalThis, RUNTIME_GLOBAL, { value: marks() })
  return Reflect.get(globalThis, RUNTIME_GLOBAL) as Record<string, unknown>
}

/** From here on, the cause of the running code is seen rather than guessed. It cannot be undone. */
export function traceCauses(): void {
  if (pageState().traced) return
  pageState().traced = true
  runtime()
  carryCausesThroughPromises()
  if (typeof window === 'object') carryCausesThroughTimers()
}
