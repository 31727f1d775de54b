// The cause of the running code, and how it passes from one task or microtask to the next.
import type { Milliseconds } from '../../model/clock'
import type { Cause } from './cause'
import { causeOfEvent, unknownCause } from './entry'
import { afterThisTask, pageState, pageWide } from './page-state'
import type { Reply } from './reply'
import type { Root } from './root'
import { type Frame, shortened } from './sites'

/** What began this task. Those who were waiting learn it as they resume. */
interface Wake {
  /** Of the chain that sent the request or set the timer, as it goes on. */
  cause: Cause
  /** Where a timer's tick began a new root: the root that set it. */
  replaces?: Root
  byTimer: boolean
  event: Event | undefined
  at: Milliseconds
  number: number
}

interface Context {
  cause: Cause | undefined
  frame: Frame | undefined
  wake: Wake | undefined
  wakes: number
  /** Counts the times that code has resumed, so that "since it last resumed" can be told. */
  turn: number
  willForget: boolean
  willForgetWake: boolean
}

/** What a chain keeps while it waits. */
export interface Suspended {
  readonly cause: Cause
  readonly frame: Frame | undefined
  readonly wakes: number
}

export const context = /* @__PURE__ */ pageWide<Context>('context', () => ({
  cause: undefined,
  frame: undefined,
  wake: undefined,
  wakes: 0,
  turn: 0,
  willForget: false,
  willForgetWake: false,
}))

/** The end of a task cannot be seen, so a wake of another root's is believed for this long. */
const LONGEST_TASK: Milliseconds = 250

export function currentCause(): Cause {
  const { cause, wake, frame } = context()
  if (cause) return cause
  const { event } = globalThis as { event?: Event }
  if (wake && wake.event === event) return pageState().traced ? wake.cause : { ...wake.cause, inferred: true }
  const entered = (event && causeOfEvent(event)) ?? unknownCause()
  if (frame && !entered.root.handler) {
    let outermost = frame
    while (outermost.caller) outermost = outermost.caller
    entered.root.handler = outermost.site.source
  }
  return entered
}

export function withCause<Result>(cause: Cause, run: () => Result): Result {
  const state = context()
  const outer = state.cause
  state.cause = cause
  try {
    return run()
  } finally {
    state.cause = outer
  }
}

export function suspend(): Suspended {
  const state = context()
  return { cause: currentCause(), frame: shortened(state.frame), wakes: state.wakes }
}

/** The chain keeps its own root, whoever woke it. */
function causeOnResuming({ cause, wakes }: Suspended, wake: Wake | undefined): Cause {
  if (!wake || wake.number <= wakes) return cause
  const { root, reply, timeouts } = wake.cause
  if (wake.replaces === cause.root) return { root, timeouts }
  const isOwn = root === cause.root
  if (wake.byTimer) return isOwn ? { ...cause, timeouts, afterTimer: true } : cause
  const isThisTask = isOwn || (wake.event === globalThis.event && performance.now() - wake.at < LONGEST_TASK)
  return isThisTask ? { ...cause, reply, afterTimer: undefined } : cause
}

/** For code after an `await`, whose end cannot be seen. The cause holds until a later microtask forgets it. */
export function resume(suspended: Suspended): void {
  const state = context()
  state.cause = causeOnResuming(suspended, state.wake)
  state.frame = suspended.frame
  state.turn++
  if (state.willForget) return
  state.willForget = true
  void forget(state)
}

async function forget(state: Context): Promise<void> {
  await undefined
  state.willForget = false
  state.cause = state.frame = undefined
}

/** For a callback, after which all is put back. */
export function runResumed<Result>(suspended: Suspended, run: () => Result): Result {
  const state = context()
  const { cause, frame } = state
  state.cause = causeOnResuming(suspended, state.wake)
  state.frame = suspended.frame
  state.turn++
  try {
    return run()
  } finally {
    state.cause = cause
    state.frame = frame
  }
}

function wake(cause: Cause, byTimer: boolean, replaces?: Root): void {
  const state = context()
  const { event } = globalThis as { event?: Event }
  state.wake = { cause, byTimer, replaces, event, at: performance.now(), number: ++state.wakes }
  state.turn++
  if (state.willForgetWake) return
  state.willForgetWake = true
  afterThisTask(() => {
    state.willForgetWake = false
    state.wake = undefined
  })
}

/**
 * Call it just before the app is handed a reply's headers, its body or its failure. `sender` is the cause under
 * which the request was sent. Returns the cause of the callbacks that are handed it.
 */
export function replyArrives(sender: Cause, reply: Reply): Cause {
  const cause = { ...sender, reply, afterTimer: undefined }
  sender.root.received(reply)
  wake(cause, false)
  return cause
}

export function timerFires(cause: Cause, replaces?: Root): void {
  wake(cause, true, replaces)
}

/** Starts a chain at a root of a source's own, such as a socket's message, for the rest of this task. */
export function rootBegins(root: Root): Cause {
  const cause = { root }
  wake(cause, true)
  return cause
}

/** Whether every recorded root has gone idle. Ticks and messages do not count, since they never stop coming. */
export function isPageIdle(): boolean {
  return pageState().busyRoots.size === 0
}
