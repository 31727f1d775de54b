import { setAmbient } from './ambient'
import type { EpochMilliseconds } from './clock'
import type { EventDraft } from './events'
import { pipelineSink } from './observer/observer'

export interface EventSink {
  /** Sources check this first, and build no event while it is false. */
  readonly enabled: boolean
  /** Copies what it needs before it returns. `at` is a reading of the source's clock. */
  record(event: EventDraft, at: EpochMilliseconds): void
  /** Lets a source that holds events back hand them over before a flush or an unload. Returns the undo. */
  beforeFlush?(drain: () => void): () => void
}

/** Makes `sink` the page's recorder, for adapters and pipelines alike. */
export function setAmbientSink(sink: EventSink | undefined): void {
  setAmbient(sink, sink && pipelineSink(sink))
}

export { ambientSink } from './ambient'
