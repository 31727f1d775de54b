// The transform hands us what `useState` and `useReducer` return, so none of React's insides is touched, and a
// library's own state stays out.
import type { Cause } from '../../capture/causes/cause'
import { adoptCause, context, runningCall } from '../../capture/causes/context'
import { type SiteId, siteOf } from '../../capture/causes/sites'
import { entityOf, isObject, memberOf, rawOf, stepText } from '../../capture/writes/differences'
import { originNow, Place, type WriteOrigin } from '../../capture/writes/place'
import { countSkipped } from '../../capture/writes/skipped'
import { SiteFlag } from '../../model/sites'
import { watchUnmounts } from './unmounts'

type Dispatch = (action: unknown, ...rest: unknown[]) => void
type Reducer = (state: unknown, action: unknown) => unknown

const MAX_FIELDS = 30

/** One call of `useState` or `useReducer` in one component. */
class StateHook {
  value: unknown
  /** Of the write that the next render shows. */
  unrendered: Cause | undefined
  dispatch: Dispatch = () => undefined
  private places: Map<string, Place> | undefined

  constructor(private readonly site: SiteId) {}

  /** `action` is a reducer's. */
  write(before: unknown, after: unknown, origin: WriteOrigin, action?: unknown): void {
    this.value = after
    if (!Object.is(before, after)) this.unrendered = origin.cause
    try {
      // A state that is always a record of fields, as `{ loading, results }` is, has a place for each.
      const [old, fresh] = [rawOf(before), rawOf(after)]
      if (!isRecord(old) || !isRecord(fresh) || this.places?.has(''))
        return this.writeAt('', old, fresh, origin, action)
      for (const key of new Set([...Object.keys(fresh), ...Object.keys(old)])) {
        const [from, to] = [memberOf(old, key), memberOf(fresh, key)]
        if (!Object.is(from, to)) this.writeAt(stepText(key), from, to, origin, action)
      }
    } catch {
      // One of the values is a proxy that throws when it is looked into.
      countSkipped('react', 'writes')
    }
  }

  /** An update builds on the old state, except where its action or a reply accounts for all of a value. */
  private writeAt(step: string, before: unknown, after: unknown, origin: WriteOrigin, action: unknown): void {
    const replaces =
      origin.readFirst &&
      ((action !== undefined && isWithin(action, after, 2)) || isReplacedByReply(before, after, origin.cause))
    this.placeAt(step).write(before, after, replaces ? { ...origin, readFirst: undefined } : origin)
  }

  unmount(): void {
    this.places?.forEach((place) => place.unmount())
  }

  private placeAt(step: string): Place {
    const place =
      (this.places ??= new Map()).get(step) ?? new Place('react', (siteOf(this.site)?.name ?? 'state') + step)
    this.places.set(step, place)
    return place
  }
}

function originOfUpdate(isFunctional: boolean): WriteOrigin {
  const site = siteOf(runningCall())
  return originNow(
    site?.source,
    isFunctional || Boolean(site && site.flags & SiteFlag.ReadsFirst) || undefined,
  )
}

function isRecord(value: unknown): value is Record<string, unknown> {
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype
  return isPlain && entityOf(value) === undefined && Object.keys(value).length <= MAX_FIELDS
}

/** A number may be a sum or a maximum, and a list that keeps an old item was built on the old list. */
function isReplacedByReply(before: unknown, after: unknown, { reply }: Cause): boolean {
  if (!reply || (typeof after !== 'string' && !isObject(after))) return false
  if (reply.holdsItself(after, '')) return true
  if (!Array.isArray(after) || !Array.isArray(before) || reply.share(after, '') !== 'whole') return false
  return (
    !after.includes(before[0]) &&
    !after.includes(before.at(-1)) &&
    reply.share(after.slice(-1), '') === 'whole'
  )
}

/** An action on its way to the reducer, which alone can tell what it changes. */
class Dispatched {
  isRecorded = false

  constructor(
    readonly action: unknown,
    readonly hook: StateHook,
    readonly origin: WriteOrigin,
  ) {}
}

const hooks = /* @__PURE__ */ new WeakMap<Dispatch, StateHook>()

const unmount = (dispatch: object): void => hooks.get(dispatch as Dispatch)?.unmount()

let rendering: Cause | undefined

/**
 * React renders the writes of several causes together, so a component and its children take their own write's.
 * Where a user's change meets a reply's, it is the user's that sets effects off.
 */
function renderUnder(cause: Cause): void {
  if (cause.reply && rendering && !rendering.reply && context().cause === rendering) return
  adoptCause((rendering = cause))
}

function watching(wrap: (hook: StateHook, dispatch: Dispatch) => Dispatch) {
  return (site: SiteId, [value, dispatch]: [unknown, Dispatch]): [unknown, Dispatch] => {
    let hook = hooks.get(dispatch)
    if (!hook) {
      hooks.set(dispatch, (hook = new StateHook(site)))
      hook.dispatch = wrap(hook, dispatch)
      hook.value = value
      watchUnmounts(unmount)
    }
    if (hook.unrendered) renderUnder(hook.unrendered)
    hook.unrendered = undefined
    return [value, hook.dispatch]
  }
}

export const state = /* @__PURE__ */ watching((hook, dispatch) => (next, ...rest) => {
  const origin = originOfUpdate(typeof next === 'function')
  if (typeof next !== 'function') {
    hook.write(hook.value, next, origin)
    return dispatch(next, ...rest)
  }
  let isRecorded = false
  // React calls it when it likes, and twice under StrictMode.
  const update = (before: unknown): unknown => {
    const after: unknown = next(before)
    if (!isRecorded) hook.write(before, after, origin)
    isRecorded = true
    return after
  }
  dispatch(update, ...rest)
})

export const reducerState = /* @__PURE__ */ watching(
  (hook, dispatch) =>
    (action, ...rest) =>
      dispatch(new Dispatched(action, hook, originOfUpdate(true)), ...rest),
)

export function reducer(_: unknown, reduce: Reducer): Reducer {
  return (before, dispatched) => {
    if (!(dispatched instanceof Dispatched)) return reduce(before, dispatched)
    const { action, hook, origin, isRecorded } = dispatched
    const after = reduce(before, action)
    dispatched.isRecorded = true
    if (!isRecorded) hook.write(before, after, origin, action)
    return after
  }
}

function isWithin(given: unknown, value: unknown, depth: number): boolean {
  const action = rawOf(given)
  if (action === value) return true
  return (
    depth > 0 &&
    isObject(action) &&
    !Array.isArray(action) &&
    Object.keys(action).some((key) => isWithin(memberOf(action, key), value, depth - 1))
  )
}
