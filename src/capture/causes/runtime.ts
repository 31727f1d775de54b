// What transformed code calls. Each function hands back the value that it is given.
import { RUNTIME_GLOBAL } from '../../model/sites'
import { callTimer } from './call-timer'
import { context, resume, suspend, type Suspended } from './context'
import { pageState } from './page-state'
import { carryCausesThroughPromises } from './promise-hooks'
import type { SiteId } from './sites'
import { carryCausesThroughTimers } from './timer-hooks'

/** Stands for the value of `n += 1`, which is not seen. */
export const UNSEEN = /* @__PURE__ */ Symbol.for('frontcpu.unseen')

type Waiting = Suspended & { resumed?: true }

/** The global that transformed code calls, to which sources add their own functions. */
export function runtime(): Record<string, unknown> {
  if (!(RUNTIME_GLOBAL in globalThis)) Object.defineProperty(globalThis, RUNTIME_GLOBAL, { value: {} })
  return Reflect.get(globalThis, RUNTIME_GLOBAL) as Record<string, unknown>
}

/** From here on, the cause of the running code is seen rather than guessed. It cannot be undone. */
export function traceCauses(): void {
  if (pageState().traced) return
  pageState().traced = true
  carryCausesThroughPromises()
  if (typeof window === 'object') carryCausesThroughTimers()
  const state = context()
  const timer = callTimer()

  function enter(site: SiteId): number {
    if (timer.callsLeft > 0) timer.entered(site, state.depth)
    state.assignment = undefined
    state.calls[state.depth] = site
    return state.depth++
  }

  function resumeWith(waiting: Waiting | undefined, value?: unknown): unknown {
    if (!waiting) return value
    waiting.resumed = true
    resume(waiting)
    return value
  }

  function assign(site: SiteId, value: unknown): unknown {
    if (timer.callsLeft > 0) timer.reached(site)
    state.assignment = site
    return (state.assigned = value)
  }

  Object.assign(runtime(), {
    enter,
    /** For a call with an `await` in its arguments, which is entered only after the last of them. */
    enterAfter: (site: SiteId, argument: unknown) => (enter(site), argument),
    leave(depth: number | undefined, value: unknown) {
      state.depth = depth ?? Math.max(0, state.depth - 1)
      if (timer.open > 0) timer.left(state.depth)
      return value
    },
    assign,
    update: (site: SiteId, value: unknown) => (assign(site, UNSEEN), value),
    suspend,
    resume: resumeWith,
    /** At `catch` and `finally`, where a rejected `await` lands without having resumed. */
    recover: (waiting: Waiting | undefined) => (waiting?.resumed ? undefined : resumeWith(waiting)),
    /** At each round of a loop that awaits by itself. */
    again: (waiting: Waiting | undefined) => (resumeWith(waiting), suspend()),
  })
}
