import type { Cause } from '../../capture/causes/cause'
import { adoptCause, context, currentCause } from '../../capture/causes/context'
import { replaceMethod } from '../../capture/causes/replace-method'
import { vueActivity } from './writes'

/** One flush runs the watchers and renders of every write before it, so each keeps the cause that set it off. */
export function watchEffects({ prototype }: { prototype: object }): void {
  const pending = new WeakMap<object, { cause: Cause; turn: number }>()
  const activity = vueActivity()
  const state = context()
  let latest: { cause: Cause; turn: number; from: Cause } | undefined

  replaceMethod(
    prototype,
    'trigger',
    (original) =>
      function () {
        // A write may set off thousands.
        const from = currentCause()
        if (latest?.from !== from || latest.turn !== state.turn)
          latest = { cause: { ...from, instruction: undefined, inEffect: true }, turn: state.turn, from }
        pending.set(this as object, latest)
        return original.call(this)
      },
  )

  replaceMethod(
    prototype,
    'run',
    (original) =>
      function () {
        const set = pending.get(this as object)
        // A watcher's callback runs after this returns, so the cause is left standing.
        if (set && pending.delete(this as object) && set.turn !== state.turn) adoptCause(set.cause)
        state.assignment = undefined
        activity.effects++
        try {
          return original.call(this)
        } finally {
          activity.effects--
        }
      },
  )
}
