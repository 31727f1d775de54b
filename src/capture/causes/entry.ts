import { realClock, type Milliseconds } from '../../model/clock'
import type { Cause } from './cause'
import { afterThisTask } from './page-state'
import { pageWide } from '../../model/page-wide'
import { Root } from './root'
import { targetInWords } from './target-words'

interface Gesture {
  cause: Cause
  /** Its latest event. */
  event: Event
  types: string[]
  timeStamps: Milliseconds[]
}

interface Entries {
  causes: WeakMap<Event, Cause>
  /** The latest, last. Event Timing reports an interaction only after its paint. */
  gestures: Gesture[]
  load: Cause | undefined
  unknown: Cause | undefined
  /** This is the cause of whoever last posted an empty message, which is how React's scheduler starts a task. */
  posted: Cause | undefined
}

export const entries = /* @__PURE__ */ pageWide<Entries>('entries', () => ({
  causes: new WeakMap(),
  gestures: [],
  load: undefined,
  unknown: undefined,
  posted: undefined,
}))

/** Events that one press or keystroke fires in turn. */
const DISCRETE =
  /^(?:(?:dbl|aux)?click|contextmenu|key(?:down|up|press)|(?:pointer|mouse)(?:down|up)|touch(?:start|end)|(?:before)?input|change|submit|reset|paste|cut|drop|compositionend|focus(?:in|out)?|blur)$/
const CONTINUOUS =
  /^(?:(?:pointer|mouse|touch)(?:move|over|out|enter|leave)|scroll(?:end)?|wheel|drag\w*|resize)$/
const SAME_GESTURE: Milliseconds = 50
const MAX_GESTURES = 20

export function causeOfEvent(event: Event): Cause | undefined {
  const state = entries()
  let cause = state.causes.get(event)
  if (!cause && (cause = newCause(event, state))) state.causes.set(event, cause)
  return cause
}

function newCause(event: Event, state: Entries): Cause | undefined {
  const { type, target, timeStamp } = event
  const latest = state.gestures.at(-1)
  // A handler of the gesture has fired this event itself.
  if (latest && latest.event.eventPhase !== Event.NONE) return latest.cause
  if (type === 'message' && target instanceof MessagePort) return state.posted
  if (type === 'load' || type === 'DOMContentLoaded') return undefined

  const isDiscrete = DISCRETE.test(type) && target instanceof Element
  if (isDiscrete && latest && continues(latest, event)) {
    latest.event = event
    latest.types.push(type)
    latest.timeStamps.push(timeStamp)
    return latest.cause
  }
  const start = Math.min(realClock.origin + timeStamp, realClock.now())
  if (type === 'popstate' || type === 'hashchange') {
    const page = pagePath()
    return { root: new Root('navigation', () => ({ target: page, trigger: type }), start) }
  }
  if (!isDiscrete) {
    const kind = CONTINUOUS.test(type) ? 'interaction' : type === 'message' ? 'message' : 'other'
    const root = new Root(kind, () => ({ target: targetInWords(target), trigger: type }), start)
    root.isRapid = kind === 'interaction'
    return { root }
  }
  // By the time that the root is recorded, the handler may have changed a button's text or removed it.
  const words = targetInWords(event.composedPath()[0] ?? target)
  const gesture: Gesture = {
    cause: { root: new Root('interaction', () => ({ target: words, trigger: gesture.event.type }), start) },
    event,
    types: [type],
    timeStamps: [timeStamp],
  }
  state.gestures = [...state.gestures.slice(1 - MAX_GESTURES), gesture]
  return gesture.cause
}

function continues({ event: last, types }: Gesture, { type, target, timeStamp }: Event): boolean {
  if (types.includes(type) || Math.abs(timeStamp - last.timeStamp) > SAME_GESTURE) return false
  if (/down$|start$/.test(type) && timeStamp !== last.timeStamp) return false
  // Typing and then pressing Enter are two acts, however quick.
  if (type === 'submit' && types.includes('input')) return false
  return (target as Node).contains(last.target as Node | null)
}

export function pagePath(): string {
  return typeof location === 'object' ? location.pathname + location.search + location.hash : ''
}

/** Code of unknown cause belongs to the page's load until the user has acted, and after that to a root of its own. */
export function unknownCause(): Cause {
  const state = entries()
  // A listener in a shadow tree sees no `window.event`.
  const gesture = state.gestures.at(-1)
  if (gesture && gesture.event.eventPhase !== Event.NONE) return gesture.cause
  if (typeof document === 'object' && (document.readyState !== 'complete' || state.gestures.length === 0)) {
    const target = state.load ? '' : pagePath()
    return (state.load ??= { root: new Root('load', () => ({ target })) })
  }
  if (!state.unknown) afterThisTask(() => (state.unknown = undefined))
  return (state.unknown ??= { root: new Root('other', () => ({ target: '' })) })
}
