// Zustand, XState, SWR, Apollo and home-made stores all reach React through `useSyncExternalStore`. The store is
// never asked for its value: we only see what React reads when the store tells it of a change.
import { currentCause, runningCall } from '../../capture/causes/context'
import { siteOf } from '../../capture/causes/sites'
import { type AnyMethod, replaceMethod } from '../../capture/patches'
import { isObject, rawOf } from '../../capture/writes/differences'
import { Fields } from '../../capture/writes/fields'
import { originNow } from '../../capture/writes/place'
import { entryOf } from '../../model/collections'
import { lastDispatch } from '../redux'
import { componentName, type CurrentFiber } from './fiber'

const SOURCE = 'store'

/** React subscribes again whenever it is given another function, so each function keeps its one wrapper. */
const wrappers = /* @__PURE__ */ new WeakMap<AnyMethod, AnyMethod>()
/** While a store tells one component of a change. */
let onSnapshot: ((before: unknown, after: unknown) => void) | undefined

function watchSnapshots(getSnapshot: AnyMethod): AnyMethod {
  let last: unknown
  return () => {
    const before = last
    last = getSnapshot()
    if (!Object.is(before, last)) onSnapshot?.(before, last)
    return last
  }
}

function watchSubscriptions(subscribe: AnyMethod, component: string | undefined): AnyMethod {
  const whole = { fields: undefined as Fields | undefined, state: undefined as unknown }

  return (listener) => {
    let selected: Fields | undefined
    // A selector may work its value out from several parts of the store.
    function noteSelected(before: unknown, after: unknown): void {
      const site = siteOf(runningCall())
      if (site && lastDispatch.root !== currentCause().root)
        selected ??= new Fields(SOURCE, 'snapshot', component)
      selected?.write(before, after, { ...originNow(site), basis: undefined, traits: { drawn: true } })
    }

    return subscribe((state: unknown, previous: unknown) => {
      // Some stores, as Zustand does, hand each listener their whole state and the one before it.
      const isWhole = isObject(rawOf(state)) && isObject(rawOf(previous))
      if (isWhole && whole.state !== state) {
        whole.fields ??= new Fields(SOURCE, '')
        whole.fields.write(previous, (whole.state = state), {
          ...originNow(siteOf(runningCall())),
          basis: undefined,
        })
      }
      const outer = onSnapshot
      onSnapshot = isWhole ? undefined : noteSelected
      try {
        return (listener as AnyMethod)()
      } finally {
        onSnapshot = outer
      }
    })
  }
}

export function watchExternalStores(dispatcher: object, currentFiber: CurrentFiber): void {
  replaceMethod(dispatcher, 'useSyncExternalStore', (original) => (...all) => {
    const [subscribe, getSnapshot, ...rest] = all as AnyMethod[]
    if (typeof subscribe !== 'function' || typeof getSnapshot !== 'function') return original(...all)
    return original(
      entryOf(wrappers, subscribe, () => watchSubscriptions(subscribe, componentName(currentFiber()?.type))),
      entryOf(wrappers, getSnapshot, () => watchSnapshots(getSnapshot)),
      ...rest,
    )
  })
}
