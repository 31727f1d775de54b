import { withoutCallers, runningCall } from '../../capture/causes/context'
import { replaceMethod } from '../../capture/patches'
import { siteOf } from '../../capture/causes/sites'
import { mutationType } from '../../capture/query-key'
import { startWork, type Work } from '../../capture/source-api'
import { type CacheAction, followRetries } from './queries'

interface Mutation {
  options: { mutationKey?: readonly unknown[]; mutationFn?: unknown }
}

const running = /* @__PURE__ */ new WeakMap<Mutation, Work>()
const hookedPrototypes = /* @__PURE__ */ new WeakSet<object>()

export function onMutationEvent({
  type,
  mutation,
  action,
}: {
  type: string
  mutation?: Mutation
  action?: CacheAction
}): void {
  if (!mutation) return
  if (type === 'added') hookMutations(Object.getPrototypeOf(mutation) as object)
  const work = running.get(mutation)
  if (action?.type === 'success') work?.commit(action.data)
  else if (action?.type === 'error') work?.fail(action.error)
  else followRetries(work, action)
}

function hookMutations(prototype: object): void {
  if (hookedPrototypes.has(prototype)) return
  hookedPrototypes.add(prototype)
  replaceMethod(
    prototype,
    'execute',
    (original) =>
      function (...all) {
        const { mutationKey, mutationFn } = (this as Mutation).options
        const type = mutationType(mutationKey, mutationFn, siteOf(runningCall())?.name)
        const work = startWork({ kind: 'mutation', type, payload: all[0], givenTo: mutationFn })
        running.set(this as Mutation, work)
        return work.run(() => withoutCallers(() => original.apply(this, all)))
      },
  )
}
