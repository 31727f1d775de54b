import { pageWide } from '../../../model/page-wide'
import type { provokedFetch } from './provoked-fetch'
import type { ProvokedXhr } from './provoked-xhr'

interface Transports {
  fetch: typeof provokedFetch
  Xhr: typeof ProvokedXhr
}

/** Filled in before anything is provoked, so that a page that is only watched need not load them first. */
export const provokedTransports = /* @__PURE__ */ pageWide('provoked-transports', () => ({}) as Transports)
