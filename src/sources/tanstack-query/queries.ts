import { context, withoutCallers } from '../../capture/causes/context'
import { replaceMethod } from '../../capture/patches'
import { keyName, keyType } from '../../capture/query-key'
import { startWork, type WatchedPlace, watchPlace, type Work } from '../../capture/source-api'

export const SOURCE = 'tanstack-query'

interface Query {
  queryKey: readonly unknown[]
  state: { data: unknown; fetchStatus: 'idle' | 'fetching' | 'paused' }
}

export interface CacheAction {
  type: string
  manual?: boolean
  error?: unknown
  data?: unknown
  isPaused?: boolean
}

interface Watched {
  place: WatchedPlace
  data: unknown
  fetching?: Work
}

const watched = /* @__PURE__ */ new WeakMap<Query, Watched>()
const hookedPrototypes = /* @__PURE__ */ new WeakSet<object>()
let connection = { isOnline: () => navigator.onLine }
/** The app is in `setQueryData` with a function of the old value. */
let isUpdating = false
/** The query whose fetch is starting, and so cancelling an earlier one. */
let starting: Query | undefined

function watchedOf(query: Query): Watched {
  let known = watched.get(query)
  if (!known)
    watched.set(
      query,
      (known = { place: watchPlace(SOURCE, keyName(query.queryKey)), data: query.state.data }),
    )
  return known
}

export function onQueryEvent({
  type,
  query,
  action,
}: {
  type: string
  query: Query
  action?: CacheAction
}): void {
  if (type === 'added') hookQueries(Object.getPrototypeOf(query) as object)
  if (type !== 'added' && type !== 'updated') return
  const known = watchedOf(query)
  const { place, fetching, data: before } = known
  const after = (known.data = query.state.data)
  if (action?.type === 'success' && action.manual) {
    if (isUpdating) place.read()
    place.write(before, after)
  } else if (action?.type === 'success' || before !== after) place.write(before, after, { by: 'library' })

  if (action?.type === 'success' && !action.manual) fetching?.commit()
  else if (action?.type === 'error') fetching?.fail(action.error)
  else if (action?.type === 'setState' && query.state.fetchStatus === 'idle')
    fetching?.cancel('It is no longer needed')
  else followRetries(fetching, action)
}

export function followRetries(work: Work | undefined, action: CacheAction | undefined): void {
  if (action?.type === 'failed') work?.retry(action.error)
  else if (action?.type === 'pause' || action?.isPaused) work?.pause(pauseReason())
  else if (action?.type === 'continue') work?.resume()
}

/** TanStack also pauses a retry while the tab is hidden, and a mutation behind another of its scope. */
function pauseReason(): string {
  if (!connection.isOnline()) return 'offline'
  return document.hidden ? 'hidden' : 'queued'
}

/** An app may tell TanStack that it is offline, whatever the browser says. */
export function followConnection(onlineManager: typeof connection): void {
  connection = onlineManager
}

/** Only a wrapper can run a query's function under a cause of its own. */
function hookQueries(prototype: object): void {
  if (hookedPrototypes.has(prototype)) return
  hookedPrototypes.add(prototype)

  replaceMethod(
    prototype,
    'fetch',
    (original) =>
      function (...all) {
        const query = this as Query
        const { data, fetchStatus } = query.state
        const restarts =
          data !== undefined && (all[1] as { cancelRefetch?: boolean } | undefined)?.cancelRefetch
        if (fetchStatus !== 'idle' && !restarts) return original.apply(this, all)
        const known = watchedOf(query)
        known.fetching?.cancel('A newer fetch replaced it')
        const work = startWork({ kind: 'query', type: keyType(query.queryKey), payload: query.queryKey })
        starting = query
        known.fetching = work
        try {
          return work.run(() => withoutCallers(() => original.apply(this, all)))
        } finally {
          starting = undefined
        }
      },
  )

  replaceMethod(
    prototype,
    'cancel',
    (original) =>
      function (...all) {
        if (this !== starting) watched.get(this as Query)?.fetching?.cancel('It was cancelled')
        return original.apply(this, all)
      },
  )
}

export function watchClient(prototype: object): void {
  replaceMethod(
    prototype,
    'setQueryData',
    (original) =>
      function (...all) {
        isUpdating = typeof all[1] === 'function'
        try {
          return original.apply(this, all)
        } finally {
          isUpdating = false
        }
      },
  )
  replaceMethod(
    prototype,
    'getQueryData',
    (original) =>
      function (...all) {
        if (context().cause?.reply) {
          const cache = (
            this as { getQueryCache(): { find(filters: object): Query | undefined } }
          ).getQueryCache()
          const query = cache.find({ queryKey: all[0] })
          if (query) watched.get(query)?.place.read()
        }
        return original.apply(this, all)
      },
  )
}
