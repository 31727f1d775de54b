import { ownValue, withoutProxies } from '../host-values'
import { resuming, suspend, type Suspended } from './context'
import { type AnyMethod, replaceMethod } from '../patches'

function carrying(suspended: Suspended, callback: unknown): unknown {
  return typeof callback === 'function' ? resuming(suspended, callback as AnyMethod) : callback
}

/** Callbacks run under the cause of whoever registered them. No promise or microtask is added. */
export function carryCausesThroughPromises(): void {
  const { toString } = Function.prototype
  let engineText: string
  void new Promise((resolve) => (engineText = toString.call(resolve)))

  /**
   * `Promise.all`, `finally` and an adopting promise pass the engine's own callbacks, which async stacks need
   * unwrapped.
   */
  const isEnginePair = (onValue: unknown, onError: unknown): boolean =>
    typeof onValue === 'function' &&
    typeof onError === 'function' &&
    toString.call(onValue) === engineText &&
    withoutProxies(onValue) === onValue &&
    ownValue(onValue, 'name') === ''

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
  const carryCallback = (original: AnyMethod): AnyMethod =>
    function (callback) {
      return original.call(this, carrying(suspend(), callback))
    }
  replaceMethod(Promise.prototype, 'finally', carryCallback)
  replaceMethod(globalThis, 'queueMicrotask', carryCallback)
}
