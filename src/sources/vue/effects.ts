import type { Cause } from '../../capture/causes/cause'
import { adoptCause, context, currentCause } from '../../capture/causes/context'
import { type AnyMethod, replaceMethod } from '../../capture/patches'
import { vueActivity } from './writes'

/** One flush runs the watchers and renders of every write before it, so each keeps the cause that set it off. */
export function watchEffects({ prototype }: { prototype: object }): void {
  const pending = new WeakMap<object, { cause: Cause; turn: number }>()
  const activity = vueActivity()
  const state = context()
  let latest: { cause: Cause; turn: number; from: Cause } | undefined

  const notingCause = (original: AnyMethod, effect?: object): AnyMethod =>
    function (...all) {
      // The cause is copied once for each write, which may set off thousands of effects.
      const from = currentCause()
      if (latest?.from !== from || latest.turn !== state.turn)
        latest = { cause: { ...from, instruction: undefined, inEffect: true }, turn: state.turn, from }
      pending.set(effect ?? (this as object), latest)
      return original.apply(this, all)
    }

  replaceMethod(prototype, 'trigger', notingCause)
  // Before Vue 3.5, a write calls each effect's own scheduler.
  const scheduled = 'trigger' in prototype ? undefined : new WeakSet<object>()

  replaceMethod(
    prototype,
    'run',
    (original) =>
      function () {
        const effect = this as { scheduler?: AnyMethod }
        if (scheduled && effect.scheduler && !scheduled.has(effect)) {
          scheduled.add(effect)
          effect.scheduler = notingCause(effect.scheduler, effect)
        }
        const set = pending.get(effect)
        // A watcher's callback runs after this returns, so the cause is left standing.
        if (set && pending.delete(effect) && set.turn !== state.turn) adoptCause(set.cause)
        state.reached = undefined
        activity.effects++
        try {
          return original.call(this)
        } finally {
          activity.effects--
        }
      },
  )
}
