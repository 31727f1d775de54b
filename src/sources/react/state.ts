// State is recorded if the app declared it, or once a call of the app's has written it. A library's own stays out.
import type { Cause } from '../../capture/causes/cause'
import { adoptCause, context, runningCall } from '../../capture/causes/context'
import { type SiteId, siteOf } from '../../capture/causes/sites'
import { replaceMethod } from '../../capture/patches'
import { memberOf, rawOf } from '../../capture/writes/differences'
import { Fields } from '../../capture/writes/fields'
import { originNow, type WriteOrigin } from '../../capture/writes/place'
import { entryOf } from '../../model/collections'
import { componentName, type CurrentFiber } from './fiber'

type Dispatch = (action: unknown, ...rest: unknown[]) => void
type Reducer = (state: unknown, action: unknown) => unknown
type StatePair = [value: unknown, dispatch: Dispatch]

/** One call of `useState` or `useReducer` in one component, or a class component's state. */
class StateHook {
  value: unknown
  /** Of the write that the next render shows. */
  unrendered: Cause | undefined
  dispatch: Dispatch = () => undefined
  /** Where the app declared it. */
  site: SiteId | undefined
  private fields: Fields | undefined

  constructor(
    private readonly component: unknown,
    private readonly isClass = false,
  ) {}

  isWatched(): boolean {
    const site = siteOf(this.site ?? runningCall())
    if (!site || this.fields) return this.fields !== undefined
    // Of `table.setFilter(text)`, it is the table whose state changes.
    const name =
      this.site !== undefined ? site.name : this.isClass ? 'state' : site.name.replace(/\.[^.]*$/, '')
    if (this.isClass && site.name === 'setState') this.site = runningCall()
    this.fields = new Fields('react', name, componentName(this.component) ?? site.within)
    return true
  }

  /** `given` is a reducer's action. */
  write(before: unknown, after: unknown, origin: WriteOrigin, given?: unknown): void {
    this.value = after
    if (!Object.is(before, after)) this.unrendered = origin.cause
    this.fields?.write(before, after, this.withTraits(origin), given)
  }

  writePart(state: object, part: object, origin: WriteOrigin): void {
    this.fields?.writeEach(rawOf(state) as object, rawOf(part) as object, this.withTraits(origin))
  }

  /** A library's state often mirrors a store of its own. */
  private withTraits(origin: WriteOrigin): WriteOrigin {
    return this.site === undefined ? { ...origin, traits: { drawn: true } } : origin
  }

  unmount(): void {
    this.fields?.unmount()
  }
}

export function originOfUpdate(isFunctional: boolean): WriteOrigin {
  const origin = originNow(siteOf(runningCall()))
  return isFunctional ? { ...origin, basis: origin.basis ?? 'current' } : origin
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

/** By React's own function, by ours, and by a class component's instance. */
const hooks = /* @__PURE__ */ new WeakMap<object, StateHook>()

export const unmountHook = (key: object): void => hooks.get(key)?.unmount()

export const hookOfInstance = (instance: object): StateHook =>
  entryOf(hooks, instance, () => new StateHook(instance.constructor, true))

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
  return (site: SiteId | undefined, [value, dispatch]: StatePair, currentFiber?: CurrentFiber): StatePair => {
    let hook = hooks.get(dispatch)
    if (!hook) {
      hook = new StateHook(currentFiber?.()?.type)
      hook.dispatch = wrap(hook, dispatch)
      hooks.set(dispatch, hook).set(hook.dispatch, hook)
      hook.value = value
    }
    hook.site ??= site
    if (hook.unrendered) renderUnder(hook.unrendered)
    else if (hook.site === undefined) hook.value = value
    hook.unrendered = undefined
    return [value, hook.dispatch]
  }
}

export const state = /* @__PURE__ */ watching((hook, dispatch) => (next, ...rest) => {
  if (!hook.isWatched()) return dispatch(next, ...rest)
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

export const reducerState = /* @__PURE__ */ watching((hook, dispatch) => (action, ...rest) => {
  // What a reducer makes of its action is not in the line that dispatched it.
  const given = hook.isWatched()
    ? new Dispatched(action, hook, { ...originOfUpdate(false), basis: undefined })
    : action
  dispatch(given, ...rest)
})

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

/** `const [form, update] = useImmer(…)` makes the state the app's own, and names it. */
export function declared(site: SiteId, value: unknown): unknown {
  const raw = rawOf(value)
  const hook = Array.isArray(raw) ? hooks.get(memberOf(raw, 1) as object) : undefined
  if (hook) hook.site ??= site
  return value
}

export function watchStateHooks(dispatcher: object, currentFiber: CurrentFiber): void {
  replaceMethod(
    dispatcher,
    'useState',
    (original) => (initial) => state(undefined, original(initial) as StatePair, currentFiber),
  )
  replaceMethod(
    dispatcher,
    'useReducer',
    (original) =>
      (reduce, ...rest) =>
        reducerState(
          undefined,
          original(reducer(undefined, reduce as Reducer), ...rest) as StatePair,
          currentFiber,
        ),
  )
}
