import { isUnwatched, noteUnwatched } from '../../capture/network/unwatched'
import { watchFetch } from './watch-fetch'
import { watchXhr } from './watch-xhr'
import { WatchedRequest, type BeginRequest, type RequestFacts } from './watched-request'
import { appCallerOf } from '../../capture/caller'
import { Patches } from '../../capture/patches'
import { log } from '../../capture/page-log'

export interface WatchRequestsOptions {
  /** Requests to leave out, such as analytics. */
  ignore?: (url: URL, method: string) => boolean
}

/** What Vite and the dashboard ask of the dev server, under any `base`. */
const TOOLING_PATH = /\/(?:@vite|@fs|@id|__cpu)\/|\/(?:__open-in-editor|__vite_ping)$/

/** Records the page's `fetch` and `XMLHttpRequest` calls, while a recorder runs. Returns the undo. */
export function watchRequests({ ignore }: WatchRequestsOptions = {}): () => void {
  const begin: BeginRequest = (describe, callee) => {
    if (!log() || isUnwatched()) return undefined
    try {
      const facts = describe()
      const isRecordedAlready = isUnwatched(facts.headers.get('X-Correlation-ID') ?? undefined)
      if (isRecordedAlready || !isAppTraffic(facts) || ignore?.(facts.url, facts.method)) return undefined
      return new WatchedRequest(facts, appCallerOf(callee))
    } catch {
      // Arguments that cannot be read are for the browser to refuse, in its own words.
      return undefined
    }
  }

  const patches = new Patches()
  noteUnwatched()
  watchFetch(patches, begin)
  watchXhr(patches, begin)
  return patches.remove
}

function isAppTraffic({ url, headers }: RequestFacts): boolean {
  return (
    /^https?:$/.test(url.protocol) &&
    !TOOLING_PATH.test(url.pathname) &&
    headers.get('Accept') !== 'text/x-vite-ping'
  )
}
