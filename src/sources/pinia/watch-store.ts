import type { PiniaPluginContext } from 'pinia'
import { Allowance } from '../../capture/allowance'
import { type AppCaller, appCallerOf } from '../../capture/caller'
import type { Cause } from '../../capture/causes/cause'
import { currentCause, setCause, withCause } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { pageWide } from '../../model/page-wide'
import { owners } from '../../capture/owners'
import { log, nextSerial } from '../../capture/page-log'
import { type AnyMethod, Patches } from '../../capture/patches'
import { parametersOf } from '../../redaction/arguments'
import { describeFailure, isNamed, storyOf } from '../../capture/watched-instruction'
import { rawOf } from '../../capture/writes/differences'
import { countSkipped } from '../../capture/writes/skipped'
import { pageTime } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { type RefClass, watchReactivity } from '../vue/reactivity'
import { vueActivity } from '../vue/writes'
import { Action, type ChangeReport } from './action'
import { StoreWrites } from './store-writes'

type Methods = Record<string, AnyMethod> & Record<'$dispose' | '$patch' | '_hotUpdate', AnyMethod>
type ActionCall = Parameters<Parameters<PiniaPluginContext['store']['$onAction']>[0]>[0]

const watches = /* @__PURE__ */ pageWide('pinia-stores', () => new WeakMap<object, StoreWatch>())

/** A store is watched once, however many plugins ask. Undefined for one that is not the app's own. */
export function watchStore(plugged: PiniaPluginContext): StoreWatch | undefined {
  const { store } = plugged
  // A hot update builds a second store only to copy from it, and Pinia Colada keeps its caches in stores.
  if (/^(?:__hot:|_pc_)/.test(store.$id)) return undefined
  if (!watches().has(store)) watches().set(store, new StoreWatch(plugged))
  return watches().get(store)
}

/** `$onAction` tells when an action starts and ends. Only a wrapper can run it under a cause of its own. */
export class StoreWatch {
  /** Set where the app has added our plugin itself. Then every action is recorded, with its requests as its own. */
  asked: { ignore?: (type: string) => boolean } | undefined
  readonly patches = new Patches()
  private readonly writes = new StoreWrites()
  private readonly storeId: string
  private readonly methods: Methods
  private readonly definitions: Record<string, unknown>
  private readonly returnsPromises = new Set<string>()
  private readonly rapidActions = new Allowance(50, 10)
  /** Set by a wrapper for the subscriber that Pinia calls next. Null for a call to leave out. */
  private entering: AppCaller | null | undefined

  constructor({ store, pinia, options }: PiniaPluginContext) {
    const { patches, writes } = this
    this.storeId = store.$id
    this.methods = rawOf(store) as Methods
    this.definitions = { ...options.actions }
    watchReactivity(pinia.state.constructor as RefClass)
    writes.own(store.$id, store.$state)

    patches.onRemove(store.$onAction((call) => this.started(call), true))
    patches.onRemove(() => (writes.isWatching = false))
    patches.around(this.methods, '$dispose', ({ proceed }) => (patches.remove(), proceed()))
    patches.around(this.methods, '$patch', ({ args: [patch], proceed }) =>
      typeof patch === 'function' ? proceed() : withUnseenReads(proceed),
    )
    this.wrapActions(options.actions)
    // A hot update replaces the state and the actions, wrappers and all.
    if (typeof this.methods._hotUpdate !== 'function') return
    patches.around(this.methods, '_hotUpdate', ({ args: [replacement], proceed }) => {
      withCause({ ...currentCause(), muted: true }, proceed)
      writes.own(store.$id, store.$state)
      // A setup store's new actions write to the replacement's refs.
      writes.own(store.$id, replacement as object)
      this.wrapActions((replacement as { _hmrPayload?: { actions?: object } })._hmrPayload?.actions)
    })
  }

  private wrapActions(actions: object = {}): void {
    for (const name of Object.keys(actions)) {
      if (typeof this.methods[name] !== 'function') continue
      if (Object.prototype.toString.call(Reflect.get(actions, name)) === '[object AsyncFunction]')
        this.returnsPromises.add(name)
      this.patches.around(this.methods, name, ({ proceed, callee }) => {
        if (!log()) return proceed()
        const cause = currentCause()
        const isIgnored = this.asked?.ignore?.(`${this.storeId}.${name}`)
        this.entering = isIgnored || this.isNoise(name, cause) ? null : appCallerOf(callee)
        try {
          const result = withCause(isIgnored ? { ...cause, muted: true } : cause, proceed)
          if (result instanceof Promise) this.returnsPromises.add(name)
          return result
        } finally {
          this.entering = undefined
        }
      })
    }
  }

  /** Pinia counts every function of a setup store as an action, even one that a template calls for each row. */
  private isNoise(name: string, { root, reply }: Cause): boolean {
    if (this.asked || this.returnsPromises.has(name)) return false
    if (vueActivity().effects > 0) return true
    if (reply || !(root.isRapid || root.kind === 'message') || this.rapidActions.take(pageTime()))
      return false
    countSkipped('pinia', 'actions')
    return true
  }

  private started({ name, args, after, onError }: ActionCall): void {
    const caller = this.entering
    this.entering = undefined
    const type = `${this.storeId}.${name}`
    if (caller === null || !log() || (!caller && this.asked?.ignore?.(type))) return
    const cause = currentCause()
    const parent = cause.instruction
    const action = new Action(nextSerial(), type, storyOf(cause))
    action.parent = parent?.status === 'executing' ? parent : undefined
    action.holdsRequests = this.asked !== undefined
    const { length } = args
    action.start('action', length > 1 ? args : args[0], cause, caller, () =>
      parametersOf(this.definitions[name], length),
    )
    this.writes.begin(action)
    const awaiting = pageState().traced ? undefined : owners().awaiting
    awaiting?.set(action, name)
    // The wrapper puts the caller's cause back.
    if (caller) setCause({ ...cause, instruction: action })

    const settle = (): ChangeReport | undefined => {
      awaiting?.delete(action)
      action.parent = undefined
      action.responded()
      return this.writes.end(action)
    }
    after((given) => {
      const report = settle()
      if (report) return action.end('committed', { result: given, ...report })
      const result = log()?.keep(given)
      action.end('committed', () => ({ result, ...action.report() }))
    })
    onError((error) => {
      const report = settle() ?? action.report()
      if (isNamed(error, 'AbortError')) action.end('cancelled', { reason: messageOf(error), ...report })
      else action.end('failed', { ...describeFailure(error), ...report })
    })
  }
}

/** `$patch` looks at each old value before it puts the new one. */
function withUnseenReads(run: () => unknown): unknown {
  vueActivity().unseenReads++
  try {
    return run()
  } finally {
    vueActivity().unseenReads--
  }
}
