import type { UnreadSource } from './call-source'
import type { EpochMilliseconds } from '../model/clock'
import type { CallSource, EventDraft } from '../model/events'

export interface EventSink {
  /** Sources check this first, and build no event while it is false. */
  readonly enabled: boolean
  /** Copies what it needs before it returns. `at` is a reading of the source's clock. */
  record(event: EventDraft, at: EpochMilliseconds): void
  /** Lets a source that holds events back hand them over before a flush or an unload. Returns the undo. */
  beforeFlush?(drain: () => void): () => void
}

/** A draft whose call source is worked out when it is first needed. */
export type OwnedDraft = Omit<EventDraft, 'callSource'> & { callSource?: CallSource | UnreadSource }

/**
 * The `record` of the page's recorder, which lets our own sources leave most of the work for the end of the batch.
 * `adopt` hangs on the function, so that a sink that wraps or replaces `record` still sees every event.
 */
export type AdoptingRecord = EventSink['record'] & {
  /** Like `record`, but the source never touches the draft again. Only the app's values in it may still change. */
  adopt(event: OwnedDraft, at: EpochMilliseconds): void
}
