import { replaceMethod } from '../../capture/patches'

/** As much of a function component's list of hooks as is read. */
interface HookNode {
  queue?: { dispatch?: object | null } | null
  next?: HookNode | null
}

let isWatching = false

/** Tells the setters of each component that goes. React reports those to its DevTools' hook, which Fast Refresh installs. */
export function watchUnmounts(onUnmount: (dispatch: object) => void): void {
  if (isWatching) return
  isWatching = true
  const devTools: unknown = Reflect.get(globalThis, '__REACT_DEVTOOLS_GLOBAL_HOOK__')
  replaceMethod(
    Object(devTools),
    'onCommitFiberUnmount',
    (original) =>
      function (...all) {
        const { type, memoizedState } = all[1] as {
          type?: { prototype?: { isReactComponent?: unknown } }
          memoizedState?: HookNode | null
        }
        // A class component keeps the app's own state there.
        for (let node = type?.prototype?.isReactComponent ? null : memoizedState; node; node = node.next)
          if (node.queue?.dispatch) onUnmount(node.queue.dispatch)
        return original.apply(this, all)
      },
  )
}
