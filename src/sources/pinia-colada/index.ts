import type { Pinia, PiniaPluginContext } from 'pinia'
import { runningCall, withoutCallers } from '../../capture/causes/context'
import { type AnyMethod, replaceMethod } from '../../capture/patches'
import { siteOf } from '../../capture/causes/sites'
import { keyName, keyType, mutationType } from '../../capture/query-key'
import { reportSource, type Source } from '../../capture/source'
import { startWork, type WatchedPlace, watchPlace, type Work } from '../../capture/source-api'
import { rawOf } from '../../capture/writes/differences'
import { withPlugin } from '../pinia/source'

const SOURCE = 'pinia-colada'

type Store = PiniaPluginContext['store']
interface EntryState {
  status: 'pending' | 'success' | 'error'
  data?: unknown
  error?: unknown
}

interface Entry {
  key: readonly unknown[]
  state: object
  options: { query: AnyMethod; mutation?: unknown } | null
  vars?: unknown
}

/** Colada's own plugins hook its stores' actions, and so do we. */
function watchQueries(store: Store): void {
  const places = new WeakMap<Entry, WatchedPlace>()
  const fetching = new WeakMap<Entry, Work>()
  let isSetByApp = false
  let isUpdating = false

  function placeOf(entry: Entry): WatchedPlace {
    const place = places.get(entry) ?? watchPlace(SOURCE, keyName(entry.key))
    places.set(entry, place)
    return place
  }

  function setState(entry: Entry, { status, data }: EntryState): void {
    const before = (rawOf(entry.state) as EntryState).data
    const work = fetching.get(entry)
    if (status !== 'success' && before === data) return
    if (isUpdating) placeOf(entry).read()
    if (!work || isSetByApp || runningCall() !== undefined) placeOf(entry).write(before, data)
    else work.run(() => placeOf(entry).write(before, data, { by: 'library' }))
  }

  store.$onAction(({ name, args, after, onError }) => {
    const entry = args[0] as Entry
    if (name === 'setEntryState') setState(entry, args[1] as EntryState)
    else if (name === 'cancel') fetching.get(entry)?.cancel('It was cancelled')
    else if (name === 'setQueryData') {
      isUpdating = typeof args[1] === 'function'
      isSetByApp = true
      const done = (): unknown => (isSetByApp = isUpdating = false)
      after(done)
      onError(done)
    } else if (name === 'fetch') {
      const options = (args[1] ?? entry.options) as Entry['options']
      if (!options) return
      fetching.get(entry)?.cancel('A newer fetch replaced it')
      const work = startWork({ kind: 'query', type: keyType(entry.key), payload: entry.key })
      fetching.set(entry, work)
      const query: AnyMethod = (...all) => work.run(() => withoutCallers(() => options.query(...all)))
      args[1] = { ...options, query }
      const forget = (): unknown => fetching.get(entry) === work && fetching.delete(entry)
      after(() => (work.commit(), forget()))
      onError((error) => (work.fail(error), forget()))
    }
  }, true)
}

function watchMutations(store: Store): void {
  const running = new WeakMap<Entry, Work>()
  replaceMethod(
    rawOf(store) as object,
    'mutate',
    (original) =>
      function (...all) {
        const entry = all[0] as Entry
        const mutation = entry.options?.mutation
        const type = mutationType(entry.key, mutation, siteOf(runningCall())?.name)
        const work = startWork({ kind: 'mutation', type, payload: entry.vars, givenTo: mutation })
        running.set(entry, work)
        return work.run(() => withoutCallers(() => original.apply(this, all)))
      },
  )
  store.$onAction(({ name, args: [entry], after, onError }) => {
    const work = name === 'mutate' ? running.get(entry as Entry) : undefined
    if (!work) return
    after((data) => work.commit(data))
    onError((error) => work.fail(error))
  }, true)
}

function plugin({ store }: PiniaPluginContext): void {
  const has = (...names: string[]): boolean => names.every((name) => name in store)
  if (store.$id === '_pc_query' && has('fetch', 'setEntryState')) watchQueries(store)
  else if (store.$id === '_pc_mutation' && has('mutate')) watchMutations(store)
  else if (/^_pc_(?:query|mutation)$/.test(store.$id))
    reportSource({ source: SOURCE, hooked: false, reason: 'code' })
}

export const piniaColada: Source = {
  name: SOURCE,
  library: { packages: ['@pinia/colada'], majors: [0, 1] },
  taps: {
    createPinia(createPinia: () => Pinia, hooked) {
      hooked()
      return withPlugin(createPinia, plugin)
    },
  },
}
