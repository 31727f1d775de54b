// React hands its renderer to a global hook, which is how its DevTools and Fast Refresh attach. So this works
// however the app imports React, and in any order of plugins.
import { withoutProxies } from '../../capture/host-values'
import { replaceMethod } from '../../capture/patches'
import { watchClasses } from './classes'
import { watchExternalStores } from './external-stores'
import type { Fiber } from './fiber'
import { unmountHook, watchStateHooks } from './state'

const HOOK = '__REACT_DEVTOOLS_GLOBAL_HOOK__'

interface Renderer {
  /** Holds the object whose methods are the hooks: under `H` from React 19, and under `current` before. */
  currentDispatcherRef?: Record<string, object | null>
  getCurrentFiber?(): Fiber | null
}

/** The least that React and Fast Refresh expect to find. */
function emptyHook(): object {
  let renderers = 0
  const ignore = (): void => undefined
  return {
    renderers: new Map(),
    supportsFiber: true,
    inject: () => ++renderers,
    onScheduleFiberRoot: ignore,
    onCommitFiberRoot: ignore,
    onCommitFiberUnmount: ignore,
  }
}

const holders = /* @__PURE__ */ new WeakSet<object>()

function watchDispatchers({ currentDispatcherRef: holder, getCurrentFiber }: Renderer): void {
  if (!holder || holders.has(holder)) return
  holders.add(holder)
  const key = 'H' in holder ? 'H' : 'current'
  const known = new WeakSet<object>()
  let dispatcher = holder[key]
  Object.defineProperty(holder, key, {
    get: () => dispatcher,
    set(next: object | null) {
      dispatcher = next
      if (!next || known.has(next)) return
      known.add(next)
      // React's DevTools render with a proxy of their own, to list a component's hooks.
      if (withoutProxies(next) !== next) return
      watchStateHooks(next, () => getCurrentFiber?.())
      watchExternalStores(next, () => getCurrentFiber?.())
    },
  })
}

export function watchRenderers(isInstalled: boolean): void {
  if (isInstalled && !(HOOK in globalThis))
    Object.defineProperty(globalThis, HOOK, { value: emptyHook(), writable: true, configurable: true })
  const listen = (method: string, listener: (first: never, second: never) => void): unknown =>
    replaceMethod(
      Object(Reflect.get(globalThis, HOOK)),
      method,
      (original) =>
        function (...all) {
          listener(all[0] as never, all[1] as never)
          return original.apply(this, all)
        },
    )
  listen('inject', watchDispatchers)
  listen('onCommitFiberRoot', (_, root: { current: Fiber }) => watchClasses(root.current))
  listen('onCommitFiberUnmount', (_, { stateNode, memoizedState }: Fiber) => {
    if (stateNode) return unmountHook(stateNode)
    for (let node = memoizedState; node; node = node.next)
      if (node.queue?.dispatch) unmountHook(node.queue.dispatch)
  })
}
