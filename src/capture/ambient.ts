import { pageWide } from '../model/page-wide'
import type { EventSink } from './sink'

/** Where sources without a sink of their own record: the page's recorder, once one has started. */
export const ambient = /* @__PURE__ */ pageWide('ambient', (): { sink?: EventSink } => ({}))

export const ambientSink = (): EventSink | undefined => ambient().sink
