import { appCallerOf } from '../../capture/caller'
import { isUnwatched, noteUnwatched, recordedElsewhere } from '../../capture/network/unwatched'
import { log } from '../../capture/page-log'
import { Patches } from '../../capture/patches'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { checkRoutes } from '../../model/request-type'
import { provoking } from './provoke/provocation'
import { RequestDescription, type RequestFacts } from './request-description'
import { watchFetch } from './watch-fetch'
import { watchXhr } from './watch-xhr'
import { type BeginRequest, WatchedRequest } from './watched-request'

export interface WatchRequestsOptions {
  /** Requests to leave out, such as analytics. */
  ignore?: (url: URL, method: string) => boolean
  /** Patterns such as `/articles/:slug`, which give one type to paths whose ids do not look like ids. */
  routes?: readonly string[]
}

/** Records the page's `fetch` and `XMLHttpRequest` calls, while a recorder runs. Returns the undo. */
export function watchRequests({ ignore, routes }: WatchRequestsOptions = {}): () => void {
  checkRoutes(routes)
  const begin: BeginRequest = (describe, callee, earlier) => {
    if (!log() || (isUnwatched() && !provoking().provoker)) return undefined
    try {
      const facts = describe()
      if (!isAppTraffic(facts) || ignore?.(new URL(facts.url), facts.method)) return undefined
      const description = new RequestDescription(facts, routes)
      const correlationId = facts.headers['x-correlation-id']
      if (!isUnwatched(correlationId)) return new WatchedRequest(description, appCallerOf(callee, earlier))
      const recorded = provoking().provoker && recordedElsewhere(correlationId)
      return recorded && new WatchedRequest(description, recorded)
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
  return url.startsWith('http') && !isDevServerTraffic(url, headers.accept)
}
