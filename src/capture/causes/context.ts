import { type Milliseconds, pageTime } from '../../model/clock'
import { ownValue } from '../host-values'
import { callTimer } from './call-timer'
import type { Cause } from './cause'
import { causeOfEvent, unknownCause } from './entry'
import { afterThisTask, pageState } from './page-state'
import { pageWide } from '../../model/page-wide'
import type { Reply } from './reply'
import type { Root } from './root'
import type { SiteId } from './sites'

/** What began this task. Those who were waiting learn it as they resume. */
interface Wake {
  /** This is the cause under which the chain that sent the request or set the timer goes on. */
  cause: Cause
  /** Where a timer's tick began a new root: the root that set it. */
  replaces?: Root
  byReply: boolean
  event: Event | undefined
  at: Milliseconds
  number: number
}

interface Context {
  cause: Cause | undefined
  /** Called just before the running cause changes, for a source that must first take what the old one did. */
  beforeChange: (() => void) | undefined
  /** The app's calls in progress, outermost first, from `floor` up to `depth`. */
  calls: Int32Array
  depth: number
  floor: number
  /** The calls that led here before the chain last waited, innermost first. */
  inherited: readonly SiteId[]
  /** The call or assignment that the app's code reached last, until a write claims it. */
  reached: SiteId | undefined
  /** The last value, other than a number, that an assignment's mark was given. */
  assigned: unknown
  /** The assignment that a write claimed last in this turn. */
  claimed: SiteId | undefined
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
  readonly frames: readonly SiteId[]
  /** Only later wakes can have woken it. */
  readonly wakes: number
}

const NO_FRAMES: readonly SiteId[] = []
const MAX_FRAMES = 8
/** Calls below this depth are counted, but their sites are not kept. */
const MAX_DEPTH = 4096
/** The end of a task cannot be seen, so another root's reply or timer is taken to have woken the code for this long. */
const LONGEST_TASK: Milliseconds = 250

export const context = /* @__PURE__ */ pageWide<Context>('context', () => ({
  cause: undefined,
  beforeChange: undefined,
  calls: new Int32Array(MAX_DEPTH),
  depth: 0,
  floor: 0,
  inherited: NO_FRAMES,
  reached: undefined,
  assigned: undefined,
  claimed: undefined,
  wake: undefined,
  wakes: 0,
  turn: 0,
  willForget: false,
  willForgetWake: false,
}))

/** The browser's own getter, since a script's `var event` replaces `window.event`. */
const readEvent = /* @__PURE__ */ (() => Object.getOwnPropertyDescriptor(globalThis, 'event')?.get)()
const wakingEvent = (): Event | undefined => readEvent?.call(globalThis)

/** React 18 runs a handler inside an event of its own, and meanwhile keeps the user's event in `window.event`. */
export function handledEvent(): Event | undefined {
  const event = wakingEvent()
  if (!event || event.isTrusted) return event
  const kept = ownValue(globalThis, 'event')
  if (kept === undefined) return undefined
  return kept instanceof Event && kept.eventPhase !== kept.NONE ? kept : event
}

export function currentCause(): Cause {
  const { cause, wake } = context()
  if (cause) return cause
  const event = handledEvent()
  if (wake && wake.event === event) return pageState().traced ? wake.cause : { ...wake.cause, inferred: true }
  return (event && causeOfEvent(event)) ?? unknownCause()
}

/** The app's calls that led here, innermost first. Unlike the engine's stack, they last across `await` and `then`. */
export function currentFrames(): readonly SiteId[] {
  const { calls, depth, floor, inherited } = context()
  if (depth <= floor) return inherited
  const frames: SiteId[] = []
  for (let index = depth - 1; index >= floor && frames.length < MAX_FRAMES; index--) frames.push(calls[index])
  for (const id of inherited) if (frames.length < MAX_FRAMES) frames.push(id)
  return frames
}

export function runningCall(): SiteId | undefined {
  const { calls, depth, floor } = context()
  return depth > floor ? calls[depth - 1] : undefined
}

/** The last of the app's calls and assignments that was reached in this turn, though it may have ended. */
export function lastSite(): SiteId | undefined {
  return context().reached ?? context().claimed
}

/** The code that runs from here on follows a wait or an input, and no line that ran before it. */
export function nextTurn(): void {
  const state = context()
  state.reached = state.claimed = undefined
  state.turn++
}

/** The caller puts the earlier cause back. */
export function setCause(cause: Cause | undefined): void {
  const state = context()
  if (cause !== state.cause) state.beforeChange?.()
  state.cause = cause
}

export function withCause<Result>(cause: Cause, run: () => Result): Result {
  const outer = context().cause
  setCause(cause)
  try {
    return run()
  } finally {
    setCause(outer)
  }
}

export function suspend(): Suspended {
  return { cause: currentCause(), frames: currentFrames(), wakes: context().wakes }
}

/** For code that a library runs later on a cause's behalf: no request or timer wakes it, and no line leads to it. */
export function detached(cause: Cause): Suspended {
  return { cause, frames: NO_FRAMES, wakes: Infinity }
}

/** The chain keeps its own root, whoever woke it. */
function causeOnResuming({ cause, wakes }: Suspended, wake: Wake | undefined): Cause {
  if (!wake || wake.number <= wakes) return cause
  const { root, reply = cause.reply, timeouts, afterTimer } = wake.cause
  if (wake.replaces === cause.root) return wake.cause
  if (root === cause.root) {
    // The chain may have waited for a reply and a timer together, as it does to show a spinner for a shortest time.
    const meanwhile = root.lastReplyWake > wakes && !wake.byReply ? root.replies.at(-1) : undefined
    return { ...cause, reply: meanwhile ?? reply, timeouts: timeouts ?? cause.timeouts, afterTimer }
  }
  const isThisTask = wake.byReply && wake.event === wakingEvent() && pageTime() - wake.at < LONGEST_TASK
  return isThisTask ? { ...cause, reply, afterTimer } : cause
}

/** Sets the cause for code whose end cannot be seen. It holds until a later microtask forgets it. */
export function adoptCause(cause: Cause): void {
  const state = context()
  setCause(cause)
  if (state.willForget) return
  state.willForget = true
  void forget(state)
}

async function forget(state: Context): Promise<void> {
  await undefined
  state.willForget = false
  setCause(undefined)
  state.reached = state.claimed = state.assigned = undefined
  state.inherited = NO_FRAMES
  state.depth = state.floor = 0
}

/** Restores the cause for the code after an `await`, which starts on an empty stack. */
export function resume(suspended: Suspended): void {
  const state = context()
  adoptCause(causeOnResuming(suspended, state.wake))
  state.inherited = suspended.frames
  state.depth = state.floor = 0
  nextTurn()
}

/**
 * Makes a callback run where a chain was suspended, and puts all back after it. It adds one frame to the app's
 * stack and no more, since the browser walks that stack for every request.
 */
export function resuming<Arguments extends unknown[], Result>(
  where: Suspended | (() => Suspended),
  callback: (...all: Arguments) => Result,
  self?: unknown,
): (...all: Arguments) => Result {
  return (...all) => {
    const suspended = typeof where === 'function' ? where() : where
    const state = context()
    const { cause, inherited, depth, floor } = state
    setCause(causeOnResuming(suspended, state.wake))
    state.inherited = suspended.frames
    state.floor = depth
    nextTurn()
    try {
      return Reflect.apply(callback, self, all)
    } finally {
      setCause(cause)
      state.inherited = inherited
      state.depth = depth
      state.floor = floor
    }
  }
}

/**
 * Runs an app's function for a library with no callers, since the line that invalidated a query did not call its
 * `queryFn`.
 */
export function withoutCallers<Result>(run: () => Result): Result {
  return resuming(detached(currentCause()), run)()
}

function wake(cause: Cause, byReply: boolean, event: Event | undefined, replaces?: Root): void {
  const state = context()
  state.beforeChange?.()
  callTimer().wakes()
  state.wake = { cause, byReply, replaces, event, at: pageTime(), number: ++state.wakes }
  nextTurn()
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
  wake(cause, true, wakingEvent())
  sender.root.lastReplyWake = context().wakes
  return cause
}

export function timerFires(cause: Cause, replaces?: Root): void {
  wake(cause, false, undefined, replaces)
}

/** Starts a chain at a root of a source's own, such as a socket's message, for the rest of this task. */
export function rootBegins(root: Root): Cause {
  const cause = { root }
  wake(cause, false, wakingEvent())
  return cause
}

export function isPageIdle(): boolean {
  return pageState().busyRoots.size === 0
}
