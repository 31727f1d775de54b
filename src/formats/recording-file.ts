/**
 * The specification of our JSON format. Every later release opens every earlier version. Adding a field
 * needs no new version, since readers pass over what they do not know; changing a meaning does.
 */
import type { EpochMilliseconds } from '../model/clock'
import type { CPUEvent } from '../model/events'
import type { RecordingStats } from '../analysis/shared/recording-stats'
import type { Mark } from '../recording/recording-data'

export interface RecordingHistory {
  marks?: readonly Mark[]
  /** Its page was still running at this time, so what is unfinished had lasted until then. */
  watchedUntil?: EpochMilliseconds
  simulated?: true
}

/** UTF-8, optionally gzipped. Keys may come in any order. */
export interface RecordingFile extends RecordingHistory {
  format: 'frontcpu-recording'
  version: 1
  exportTime: EpochMilliseconds
  /** In the order in which they were recorded, one to a line. Any value in one may be a `TaggedValue`. */
  events: CPUEvent[]
  /** Of the events in this file. A reader takes only `evicted` and `dropped`, and counts the rest again. */
  stats: RecordingStats
}

/**
 * A value that JSON has no spelling for. A key of the user's own that is `$frontcpu`, `$$frontcpu` and so
 * on is written with one more `$`, so it is never taken for a tag.
 */
export type TaggedValue =
  | { $frontcpu: 'undefined' }
  | { $frontcpu: 'number'; value: 'NaN' | 'Infinity' | '-Infinity' | '-0' }
  | { $frontcpu: 'bigint'; value: string }
  /** ISO 8601; null for an invalid date. */
  | { $frontcpu: 'date'; value: string | null }
  | { $frontcpu: 'set'; value: unknown[] }
  | { $frontcpu: 'map'; value: [key: unknown, value: unknown][] }
  /** `name`, `message`, `stack`, `cause` and whatever else the error carried. */
  | { $frontcpu: 'error'; value: Record<string, unknown> }
