import type { Milliseconds } from '../../model/clock'
import type { Timer } from './agent'

/** Tells the agent of the page's timers, changes and other work. It runs after Playwright's clock is in place. */
export function watchWork(): void {
  const FRAME: Milliseconds = 16
  /**
   * A callback that has fired more often than this in one step is taken for a poll or an animation. Libraries set
   * the same short timeout again and again for work that does end, so those get more turns.
   */
  const maxFirings = (delay: Milliseconds): number =>
    delay === FRAME ? 12 : Math.max(1500 / Math.max(delay, 15), 2)
  const agent = globalThis.__frontcpuAgent
  const pending = new Map<unknown, Omit<Timer, 'dueIn'> & { due: Milliseconds }>()
  const firings = new Map<string, number>()

  function watchTimers(setName: string, clearName: string, fixedDelay?: Milliseconds): void {
    const [set, clear] = [setName, clearName].map((name) => Reflect.get(globalThis, name))
    const isInterval = setName === 'setInterval'
    Reflect.set(globalThis, setName, (callback: unknown, ...rest: unknown[]) => {
      if (typeof callback !== 'function') return set(callback, ...rest)
      const delay = fixedDelay ?? Math.max(Number(rest[0]) || 0, 0)
      const key = (): string => `${agent.step} ${delay} ${String(callback).slice(0, 200)}`
      const timer = {
        delay,
        due: performance.now() + delay,
        step: agent.step,
        isRepeating: isInterval || (firings.get(key()) ?? 0) >= maxFirings(delay),
        stack: fixedDelay === undefined && delay > 0 ? agent.stack() : '',
      }
      const fire = (...args: unknown[]): void => {
        firings.set(key(), (firings.get(key()) ?? 0) + 1)
        if (isInterval) timer.due += delay
        else pending.delete(id)
        try {
          callback(...args)
        } catch (error) {
          // Playwright's clock would throw it in Node, and the page would never hear of it.
          reportError(error)
        }
      }
      const id: unknown = set(fire, ...rest)
      pending.set(id, timer)
      agent.activity++
      return id
    })
    Reflect.set(globalThis, clearName, (id: unknown) => {
      if (pending.delete(Number(id))) clear(id)
    })
  }
  watchTimers('setTimeout', 'clearTimeout')
  watchTimers('setInterval', 'clearInterval')
  watchTimers('requestAnimationFrame', 'cancelAnimationFrame', FRAME)
  watchTimers('requestIdleCallback', 'cancelIdleCallback', 50)
  agent.timers = () =>
    [...pending.values()].map(({ due, ...rest }) => ({ ...rest, dueIn: due - performance.now() }))

  const everything = { subtree: true, childList: true, characterData: true, attributes: true }
  new MutationObserver(() => agent.activity++).observe(document, everything)

  // The browser does these on other threads, so an empty task queue says nothing about them.
  function trackCalls(owner: string, names: string[], endings?: string[]): void {
    const prototype = Reflect.get(globalThis, owner)?.prototype
    for (const name of prototype ? names : []) {
      const original = prototype[name]
      prototype[name] = function (...args: unknown[]) {
        const result = original.apply(this, args)
        if (!endings) return agent.track(result).then()
        const source = result ?? this
        void agent.track(
          new Promise((done) => endings.forEach((type) => source.addEventListener(type, done))),
        )
        return result
      }
    }
  }
  trackCalls('IDBFactory', ['open', 'deleteDatabase'], ['success', 'error', 'blocked'])
  trackCalls('IDBDatabase', ['transaction'], ['complete', 'abort'])
  trackCalls('FileReader', ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'], ['loadend'])
  trackCalls('Blob', ['text', 'arrayBuffer'])
  trackCalls('SubtleCrypto', ['digest', 'encrypt', 'decrypt', 'sign', 'verify', 'importKey', 'deriveKey'])
  trackCalls('ServiceWorkerContainer', ['register', 'getRegistration', 'getRegistrations'])
}

/** Makes `Math.random` give the same numbers in each step of each replay, whatever came before the step. */
export function seedRandom(): void {
  const agent = globalThis.__frontcpuAgent
  let step = -1
  let state = 0
  Math.random = () => {
    if (step !== agent.step) state = Math.imul(agent.seed + 1, 0x85ebca6b) ^ Math.imul(agent.step, 0xc2b2ae35)
    step = agent.step
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
}

/** A client such as axios sends its request from a `then` callback, in whose stack the app no longer stands. */
export function traceCallbacks(): void {
  const agent = globalThis.__frontcpuAgent
  const { stack } = agent
  const { then } = Promise.prototype
  const MAX_KEPT = 40
  let registered = ''
  let step = 0
  agent.stack = () => `${stack()}\n${registered}`
  function tracedThen(this: Promise<unknown>, onValue?: unknown, onFailure?: unknown): Promise<never> {
    const here = typeof onValue === 'function' ? stack() : ''
    if (here) agent.thenStacks = [here, ...agent.thenStacks.slice(0, step === agent.step ? MAX_KEPT : 0)]
    step = agent.step
    function traced(value: unknown): unknown {
      registered = here
      try {
        return (onValue as (value: unknown) => unknown)(value)
      } finally {
        registered = ''
      }
    }
    return Reflect.apply(then, this, [here ? traced : onValue, onFailure]) as Promise<never>
  }
  agent.trace = (isOn) => {
    // Once `then` has been assigned, even to itself, V8 runs every promise more slowly.
    if (isOn !== (Promise.prototype.then === tracedThen)) Promise.prototype.then = isOn ? tracedThen : then
  }
}
