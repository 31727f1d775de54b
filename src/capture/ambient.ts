import type { EventSink } from './sink'

// On the global object, so that a recorder and an app with separate copies of this module still meet.
const SINK = /* @__PURE__ */ Symbol.for('frontcpu.sink')
const host = globalThis as { [SINK]?: EventSink }

/** Where sources without a sink of their own record: the page's recorder, once one has started. */
export function ambientSink(): EventSink | undefined {
  return host[SINK]
}

export function setSinkOfSources(sink: EventSink | undefined): void {
  host[SINK] = sink
}
