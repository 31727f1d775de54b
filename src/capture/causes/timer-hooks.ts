import type { Milliseconds } from '../../model/clock'
import { textField } from '../host-values'
import type { Cause } from './cause'
import { currentCause, resuming, suspend, type Suspended, timerFires } from './context'
import { entries } from './entry'
import { taskBegins } from './page-state'
import { type AnyMethod, replaceMethod } from '../patches'
import { Root } from './root'
import { siteOf } from './sites'

/** A longer timeout is a cache's expiry or a watchdog, and no part of what its root is doing. */
const LONGEST_PENDING: Milliseconds = 5_000
const LONGEST_NOTICE: Milliseconds = 30_000
const LONGEST_BACKOFF: Milliseconds = 60_000
/** A shorter one only hands work to the next task. */
const SHORTEST_WAIT: Milliseconds = 5
const MAX_REMEMBERED = 8
/** Libraries hop through the same short timeout several times in one chain. A loop does so more often. */
const MAX_HOPS = 6

type Trigger = 'timeout' | 'interval' | 'frame'

function tickOf(
  { cause, frames }: Suspended,
  callback: AnyMethod,
  trigger: Trigger,
  every?: Milliseconds,
): Root {
  const root = new Root(
    'timer',
    () => ({ target: textField(callback, 'name'), trigger, every }),
    undefined,
    cause.root.knownId,
  )
  root.handler = frames[0]
  root.isRapid = trigger === 'frame'
  return root
}

/** A loop's callback is a new closure in each round, so it is known by its source text. */
function identityOf(callback: AnyMethod, { frames }: Suspended): string {
  const source = Function.prototype.toString.call(callback)
  // All that `sleep` hands to the timer is a promise's `resolve`, so its caller tells one sleep from another.
  const caller = source.length < 40 && !textField(callback, 'name') ? siteOf(frames[1])?.source : undefined
  return `${source.length}:${source.slice(-48)}${caller ? caller.file + caller.line : ''}`
}

/** Whether this is the same timeout again after another failure, which means that the root is still retrying. */
function isBackoff(callback: AnyMethod, suspended: Suspended, delay: Milliseconds): boolean {
  const { reply, timeouts } = suspended.cause
  return (
    delay <= LONGEST_BACKOFF &&
    reply?.failed === true &&
    timeouts?.includes(identityOf(callback, suspended)) === true
  )
}

/** A timeout's or a frame's callback runs under the root that set it, or under a new one if it has rearmed itself. */
function fire(
  suspended: Suspended,
  callback: AnyMethod,
  trigger: Trigger,
  delay: Milliseconds | undefined,
): Suspended {
  const { cause: before } = suspended
  const identity = identityOf(callback, suspended)
  const earlier = before.timeouts ?? []
  const isHop = delay !== undefined && delay < SHORTEST_WAIT
  const rounds = earlier.filter((other) => other === identity).length
  // A retry belongs to whoever made the attempt that failed.
  const hasRearmed = rounds >= (isHop ? MAX_HOPS : 1) && !before.reply?.failed
  const timeouts = [...earlier.slice(1 - MAX_REMEMBERED), identity]
  const cause: Cause = hasRearmed
    ? { root: tickOf(suspended, callback, trigger, delay), timeouts }
    : { ...before, timeouts, afterTimer: isHop ? before.afterTimer : true }
  timerFires(cause, hasRearmed ? before.root : undefined)
  return { cause, frames: suspended.frames, wakes: Infinity }
}

export function carryCausesThroughTimers(): void {
  const holding = new Map<unknown, Root>()
  const release = (id: unknown): void => {
    holding.get(id)?.release()
    holding.delete(id)
  }

  replaceMethod(
    globalThis,
    'setTimeout',
    (original) =>
      function (callback, ...rest) {
        if (typeof callback !== 'function') return original.call(this, callback, ...rest)
        const suspended = suspend()
        const delay =
          typeof rest[0] === 'number' ? rest[0] || 0 : typeof rest[0] === 'string' ? +rest[0] || 0 : 0
        function fires(): Suspended {
          taskBegins()
          release(id)
          return fire(suspended, callback as AnyMethod, 'timeout', delay)
        }
        const id = original.call(this, resuming(fires, callback as AnyMethod, globalThis), ...rest)
        if (delay <= LONGEST_PENDING || isBackoff(callback as AnyMethod, suspended, delay)) {
          suspended.cause.root.hold('timeout')
          holding.set(id, suspended.cause.root)
        } else if (suspended.cause.reply && delay <= LONGEST_NOTICE) suspended.cause.root.lingers = true
        return id
      },
  )

  replaceMethod(
    globalThis,
    'setInterval',
    (original) =>
      function (callback, ...rest) {
        if (typeof callback !== 'function') return original.call(this, callback, ...rest)
        const suspended = suspend()
        const every = typeof rest[0] === 'number' ? rest[0] : undefined
        function ticks(): Suspended {
          taskBegins()
          const cause = { root: tickOf(suspended, callback as AnyMethod, 'interval', every) }
          timerFires(cause)
          return { cause, frames: suspended.frames, wakes: Infinity }
        }
        return original.call(this, resuming(ticks, callback as AnyMethod, globalThis), ...rest)
      },
  )

  // Either function clears either kind of timer.
  for (const name of ['clearTimeout', 'clearInterval']) {
    replaceMethod(
      globalThis,
      name,
      (original) =>
        function (id) {
          release(id)
          return original.call(this, id)
        },
    )
  }

  // These do not hold their root, since a hidden tab never runs them.
  for (const name of ['requestAnimationFrame', 'requestIdleCallback']) {
    replaceMethod(
      globalThis,
      name,
      (original) =>
        function (callback, ...rest) {
          if (typeof callback !== 'function') return original.call(this, callback, ...rest)
          const suspended = suspend()
          const fires = (): Suspended => fire(suspended, callback as AnyMethod, 'frame', undefined)
          return original.call(this, resuming(fires, callback as AnyMethod), ...rest)
        },
    )
  }

  replaceMethod(
    MessagePort.prototype,
    'postMessage',
    (original) =>
      function (...all) {
        if (all[0] === null) entries().posted = currentCause()
        return original.apply(this, all)
      },
  )
}
