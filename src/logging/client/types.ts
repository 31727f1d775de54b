import type { EpochMilliseconds } from '../../model/clock'
import type { ServerCopy } from '../relay/deletions'
import type { ExportFormat, ImportFormat } from '../../formats/format-names'
import type { ForwardingStatus, OtlpOptions } from '../forwarding/settings'
import type { Answer, QuestionArguments, QuestionName } from '../questions'
import type { ServerAccess } from '../relay/wire'
import type { Trouble } from '../storage/storage'
import type { ExportSelection } from '../../formats/export/selected'

export type { ExportFormat, ForwardingStatus, ImportFormat, OtlpOptions }

export interface RecordingInfo {
  id: string
  name: string
  /** Set on imported recordings. */
  format?: ImportFormat
  /** Set on a recording that the dev server keeps for another browser: that browser and its address. */
  device?: string
  simulated: boolean
  createdAt: EpochMilliseconds
  updatedAt: EpochMilliseconds
  events: number
  bytes: number
  evicted: number
  pinned: boolean
  live: boolean
  own: boolean
}

export interface Notice {
  kind:
    | Trouble['kind']
    | 'damaged'
    | 'dropped'
    | 'worker-failed'
    | 'pruned'
    | 'pruned-recordings'
    | 'deleted'
    | 'server-lost'
    | 'token-refused'
  /** Events affected, where known; for `pruned-recordings`, recordings. */
  count?: number
  /** The error's own words; for `deleted`, the recording's name. */
  detail?: string
  /** The trouble is in the tab that writes the open recording, and not in this one. */
  ofWriter?: true
}

export interface LoggerStatus {
  open: RecordingInfo
  /** Changes whenever an answer may have. */
  revision: number
  /** New events are kept in memory only, and will not survive a reload. */
  memoryOnly: boolean
  notices: Notice[]
  forwarding?: ForwardingStatus
  /** This is the forwarding of the tab that writes the open recording, if that tab forwards too. */
  writerForwarding?: ForwardingStatus
}

export interface JobOptions {
  signal?: AbortSignal
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void
}

export interface FileOptions extends JobOptions {
  /** Of the warnings, and of the error that refuses a file. English by default. */
  language?: 'en' | 'zh-CN'
}

export interface ImportOptions extends FileOptions {
  /** Join a HAR to the open recording by `X-Correlation-ID`, giving a new recording with both. */
  join?: boolean
}

export interface ImportResult {
  id: string
  format: ImportFormat
  events: number
  warnings: string[]
}

export type { ServerCopy }

export interface Recordings {
  list(): Promise<RecordingInfo[]>
  open(id: string, options?: JobOptions): Promise<RecordingInfo>
  /** Starts a new recording as this tab's own, and opens it. */
  create(name?: string, options?: { simulated?: boolean }): Promise<RecordingInfo>
  /** Resolves to what became of the dev server's copy. */
  remove(id: string): Promise<ServerCopy>
  update(id: string, changes: Partial<Pick<RecordingInfo, 'name' | 'pinned' | 'simulated'>>): Promise<void>
  /** Opens the result. Rejects with the cause, and then has changed nothing. */
  import(file: File, options?: ImportOptions): Promise<ImportResult>
  usage(): Promise<{ bytes: number; limit: number }>
}

/** The asynchronous face of the open recording. Every call flushes the collector first. */
export interface LoggerClient {
  readonly ready: Promise<void>
  readonly recordings: Recordings
  flush(): Promise<void>
  /** Resolves at once unless the worker is falling behind. Await it every few thousand events, and none is dropped. */
  backPressure(): Promise<void>
  ask<Name extends QuestionName>(
    name: Name,
    args: QuestionArguments<Name>,
    options?: JobOptions,
  ): Promise<Answer<Name>>
  exportFile(format: ExportFormat, selection?: ExportSelection, options?: FileOptions): Promise<Blob>
  /** Starts forwarding to an OTLP collector, or with null stops it. Throws at a mistake in the options. */
  forward(otlp: OtlpOptions | null): void
  /** Has the tab that writes a recording go on in a new one, whose id it resolves to. */
  renew(id: string): Promise<string>
  useServer(access: ServerAccess): void
  /** Calls back with the status once it is known, then at most ten times a second. Returns the undo. */
  subscribe(listener: (status: LoggerStatus) => void): () => void
}
