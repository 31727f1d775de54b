import type { PiniaPluginContext } from 'pinia'
import { messageOf } from '../../model/errors'
import { withoutReactivity } from '../../capture/host-values'
import { CallStack } from '../../capture/call-stack'
import { owners } from '../../capture/owners'
import type { Patches } from '../../capture/patches'
import { log, nextId } from '../../capture/page-log'
import { describeFailure, isNamed } from '../../capture/watched-instruction'
import { Action } from './action'
import { StateWatcher } from './state-watcher'

interface HotStore {
  _hotUpdate(replacement: { _hmrPayload?: { actions?: object } }): void
}

/**
 * `$onAction` tells when an action starts and ends. Only a wrapper can tell who called it, and when it first
 * pauses at an `await`, up to which point all that happens is certainly its own.
 */
export function watchStore(
  { store, options }: PiniaPluginContext,
  patches: Patches,
  ignore: ((type: string) => boolean) | undefined,
): void {
  const state = new StateWatcher(() => store.$state)
  const rawStore = withoutReactivity(store as object) as Record<string, (...all: unknown[]) => unknown>
  const isWatched = (name: string): boolean => log() !== undefined && !ignore?.(`${store.$id}.${name}`)
  /** Set by a wrapper for the subscriber that Pinia calls next. */
  let entering: { callSource: CallStack } | undefined

  function wrapActions(actions: object = {}): void {
    for (const name of Object.keys(actions)) {
      if (typeof rawStore[name] !== 'function') continue
      patches.around(rawStore, name, ({ proceed, callee }) => {
        if (!isWatched(name)) return proceed()
        const { running } = owners()
        const depth = running.length
        entering = { callSource: new CallStack(callee) }
        try {
          return proceed()
        } finally {
          entering = undefined
          if (state.unfinished.has(running[depth] as Action)) state.compare()
          running.length = depth
        }
      })
    }
  }

  const unsubscribe = store.$onAction(({ name, args, after, onError }) => {
    const call = entering
    entering = undefined
    if (!isWatched(name)) return
    const { running, awaiting } = owners()
    state.compare()
    const action = new Action(nextId(), `${store.$id}.${name}`, running.at(-1)?.context.correlationId)
    action.created({ payload: args.length > 1 ? args : args[0], origin: 'user' }, call?.callSource)
    action.executing()
    state.unfinished.add(action)
    awaiting.set(action, name)
    if (call) running.push(action)

    const settle = (): void => {
      state.compare()
      state.unfinished.delete(action)
      awaiting.delete(action)
      action.responded()
    }
    after((result) => {
      settle()
      action.end('committed', { result, ...action.report() })
    })
    onError((error) => {
      settle()
      if (isNamed(error, 'AbortError'))
        action.end('cancelled', { reason: messageOf(error), ...action.report() })
      else action.end('failed', { ...describeFailure(error), ...action.report() })
    })
  }, true)

  patches.onRemove(unsubscribe)
  patches.around(rawStore, '$dispose', ({ proceed }) => {
    patches.remove()
    return proceed()
  })
  wrapActions(options.actions)
  // A hot update replaces the actions, wrappers and all.
  if (typeof rawStore._hotUpdate !== 'function') return
  patches.around(rawStore as unknown as HotStore, '_hotUpdate', ({ args: [replacement], proceed }) => {
    proceed()
    wrapActions(replacement._hmrPayload?.actions)
  })
}
