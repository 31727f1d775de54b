import type { EpochMilliseconds } from './clock'
import type { EventDraft } from './events'

export interface EventSink {
  /** Sources check this first, and build no event while it is false. */
  readonly enabled: boolean
  /** Copies what it needs before it returns, and never throws. `at` is a reading of the source's clock. */
  record(event: EventDraft, at: EpochMilliseconds): void
  /** Lets a source that holds events back hand them over before a flush or an unload. Returns the undo. */
  beforeFlush?(drain: () => void): () => void
}

// On the global object, so that a recorder and an app with separate copies of this module still meet.
const AMBIENT_SINK = /* @__PURE__ */ Symbol.for('frontcpu.sink')
type SinkHost = { [AMBIENT_SINK]?: EventSink }

/** Where pipelines without a sink of their own record: the page's recorder, once one has started. */
export function ambientSink(): EventSink | undefined {
  return (globalThis as SinkHost)[AMBIENT_SINK]
}

export function setAmbientSink(sink: EventSink | undefined): void {
  ;(globalThis as SinkHost)[AMBIENT_SINK] = sink
}
