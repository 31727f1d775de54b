import { setAmbientRecorder } from './ambient-recorder'
import { expandRequest } from './network/expand-request'
import { requestExpander } from './network/request-record'
import type { EventSink } from './sink'

export { ambientSink } from './ambient'
export type { EventSink } from './sink'

/** Makes any sink the page's recorder, also one that takes only events. */
export function setAmbientSink(sink: EventSink | undefined): void {
  requestExpander().expand = expandRequest
  setAmbientRecorder(sink)
}
