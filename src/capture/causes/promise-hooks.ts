import { runResumed, suspend, type Suspended } from './context'
import { replaceMethod } from './replace-method'

type Callback = (value?: unknown) => unknown

function carrying(suspended: Suspended, callback: unknown): unknown {
  if (typeof callback !== 'function') return callback
  return (value: unknown) => runResumed(suspended, () => (callback as Callback)(value))
}

/** The engine's own pair, from `Promise.all`, `finally` or a promise that adopts another. Async stacks need them bare. */
function isEnginePair(onValue: unknown, onError: unknown): boolean {
  return (
    typeof onValue === 'function' &&
    typeof onError === 'function' &&
    onValue.name === '' &&
    /\[native code]\s*}$/.test(Function.prototype.toString.call(onValue).slice(-24))
  )
}

/** Callbacks run under the cause of whoever registered them. No promise or microtask is added. */
export function carryCausesThroughPromises(): void {
  replaceMethod(
    Promise.prototype,
    'then',
    (original) =>
      function (onValue, onError) {
        if (isEnginePair(onValue, onError)) return original.call(this, onValue, onError)
        const suspended = suspend()
        return original.call(this, carrying(suspended, onValue), carrying(suspended, onError))
      },
  )
  const carryCallback = (original: (callback: unknown) => unknown) =>
    function (this: unknown, callback: unknown): unknown {
      if (typeof callback !== 'function') return original.call(this, callback)
      const suspended = suspend()
      return original.call(this, () => runResumed(suspended, callback as Callback))
    }
  replaceMethod(Promise.prototype, 'finally', carryCallback)
  replaceMethod(globalThis, 'queueMicrotask', carryCallback)
}
