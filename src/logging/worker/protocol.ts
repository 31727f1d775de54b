import type { EpochMilliseconds } from '../../model/clock'
import type { CPUEvent } from '../../model/events'
import type { LoggerStatus } from '../client/types'
import type { Journal } from '../../capture/collector/journal'
import type { OtlpOptions } from '../forwarding/settings'
import type { RelayTarget, ServerAccess } from '../relay/wire'
import type { SegmentData } from '../../recording/segment/format'
import type { RedactionRules } from '../../redaction/redactor'

/** One load of one tab: the source of a stream of batches. */
export interface PageLoad {
  id: string
  startedAt: EpochMilliseconds
  /** The recording that it writes, and the name to give that if it is new. */
  recording: string
  title: string
  /** How many of its events went to earlier recordings. */
  since: number
}

/**
 * A page numbers all its events, dropped ones too. So a batch that comes twice is known by its offset, and
 * whatever was lost on the way, for any reason, shows as a hole of exactly that size.
 */
export interface Batch {
  /** How many events the page had before these. */
  offset: number
  time: EpochMilliseconds
  /** Absent from a batch that only tells of a hole. */
  segment?: SegmentData
}

/** The page holds and posts a batch in this form. The worker makes a segment of its journal on arrival. */
export interface PageBatch extends Batch {
  journal?: Journal
}

/** The batches that a page could not see stored before it went away. */
export interface Spill {
  page: PageLoad
  batches: Batch[]
}

export interface WorkerSettings {
  /** Events in one recording; beyond this the oldest whole instructions go. 2,000,000 by default. */
  maxEvents?: number
  /** Bytes in all recordings. By default 500 MB or a fifth of the origin's quota, whichever is less. */
  maxBytes?: number
  redact?: RedactionRules
  /** Forward instructions to an OTLP collector as they end. Off by default, and null switches it off again. */
  otlp?: OtlpOptions | null
  /** Set by the Vite plugin: the dev server that keeps a copy of this page's recording. */
  relay?: RelayTarget
}

export interface ViewerSettings {
  /** `otlp` covers every recording that is written while it is on, not only the page's own. */
  forwardsAll?: boolean
  /** The dev server whose recordings are listed beside this browser's. */
  server?: ServerAccess
}

export type Settings = WorkerSettings & ViewerSettings

export interface Greeting {
  page: PageLoad
  /** The tab shows this to the dev server, to prove that it made its recordings. */
  secret: string
  settings: Settings
  /** Left by earlier pages of the same recording, oldest first. */
  spills: Spill[]
  open?: string
  watched: boolean
}

/**
 * An answer whose events travel as segments. Cloning them as objects takes four times as long, and holds
 * the watched page for all of it in one task.
 */
export interface Parcel {
  answer: unknown
  /** Empty arrays inside `answer`, which cloning keeps the same objects. They take the events in turn. */
  lists: { events: CPUEvent[]; count: number }[]
  segments: SegmentData[]
  /** For each event, in case it was given none; NaN where none is known. */
  latencies: Float64Array<ArrayBuffer>
}

/** What the worker says unasked. These and batches go beside Comlink's calls, on the same port and in order. */
export type WorkerReport =
  /** `delivered` is how many of the page's events the dev server has so far. */
  | { report: 'stored'; offset: number; delivered?: number }
  /** Values that were seen under a secret's name. The page needs them for its spill, and for the next worker. */
  | { report: 'secrets'; values: string[] }
  | { report: 'status'; status: LoggerStatus }
  | { report: 'progress'; job: number; fraction: number }
  | { report: 'switched'; recording: string; since: number }
  | { report: 'findings'; count: number | null }
  | { report: 'displaced' }
