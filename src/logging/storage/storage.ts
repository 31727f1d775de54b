import type { EpochMilliseconds } from '../../model/clock'
import type { ImportFormat } from '../../formats/format-names'
import type { ForwardingProgress } from '../forwarding/settings'
import type { Mark } from '../../recording/recording-data'
import type { SegmentData } from '../../recording/segment/format'

/** What a manifest knows of a segment: enough to tell that it is damaged, and what was lost with it. */
export interface SegmentEntry {
  key: string
  events: number
  bytes: number
  start: EpochMilliseconds
  checksum: number
}

/** A stored recording is one manifest and the segments that it lists. This is a stored format. */
export interface Manifest {
  id: string
  name: string
  format?: ImportFormat
  simulated: boolean
  pinned: boolean
  /** Someone asked for it or named it, so it stays even while empty. */
  wanted: boolean
  createdAt: EpochMilliseconds
  updatedAt: EpochMilliseconds
  /** The one page that may write it. */
  writer: string
  /** For each of the latest pages, how many of its events are accounted for. */
  received: [page: string, events: number][]
  /** While this and `evicted` stay the same, events have only been added. */
  history: string
  segments: SegmentEntry[]
  marks: readonly Mark[]
  evicted: number
  dropped: number
  /** How many instructions have ever begun in it, whatever was evicted or cleared since. */
  begun?: number
  /** Its last page is known to have run until then. */
  watchedUntil?: EpochMilliseconds | null
  freshSince?: EpochMilliseconds
  /** How many other recordings its writer has deleted to make room. */
  prunedRecordings?: number
  forwarding?: ForwardingProgress
  /** Its copy on the dev server: whose that is, what lets us write it, and the `updatedAt` that it is known to have. */
  relay?: { project: string; secret: string; upTo?: EpochMilliseconds }
  /** It is no recording, but the note that the dev server's copy of one is still to be deleted. */
  deletes?: { id: string; project?: string; secret?: string }
  /** Never stored. A writer adds it for its followers while it cannot store. */
  trouble?: Trouble
  /** Never stored by a browser. The dev server adds it to another browser's recording. */
  device?: string
  /** Never stored by a browser. The dev server keeps it for the latest pages, in the order that they began. */
  progress?: PageProgress[]
}

/** What a page last told the dev server, ahead of its events. */
export interface PageProgress {
  page: string
  startedAt: EpochMilliseconds
  /** It has had at least this many. */
  events: number
  time: EpochMilliseconds
  /** It said this as it closed, so nothing followed. */
  isGone: boolean
}

export interface Trouble {
  kind: 'quota' | 'unavailable' | 'blocked' | 'newer-database' | 'server-full'
  message: string
}

export interface Revision {
  manifest: Manifest
  /** By key: at least the segments that the stored manifest does not list yet. */
  segments?: ReadonlyMap<string, SegmentData>
}

/** Returns what to store, `'delete'`, or nothing to leave it as it is. May be called more than once. */
export type Edit = (current: Manifest | undefined) => Revision | 'delete' | undefined

export interface Reading {
  manifest: Manifest
  /** By key, unchecked; one that could not be read is absent. */
  segments: Map<string, unknown>
}

export type SelectEntries = (manifest: Manifest) => SegmentEntry[]

export interface ReadableStorage {
  list(): Promise<Manifest[]>
  read(id: string, select: SelectEntries): Promise<Reading | undefined>
}

/** Each call is one transaction, and rejects with a `StorageError` rather than hang. */
export interface Storage extends ReadableStorage {
  /** Calls back when the storage is taken away, as when the user clears the site's data. */
  onClosed?: () => void
  /** Stores the segments that the new manifest adds and deletes those it leaves out. Returns what is stored. */
  change(id: string, edit: Edit): Promise<Manifest | undefined>
}

export class StorageError extends Error {
  override readonly name = 'StorageError'

  constructor(
    readonly kind: Trouble['kind'],
    message: string,
  ) {
    super(message)
  }
}

export function sizeOf({ segments }: Manifest, unit: 'events' | 'bytes'): number {
  return segments.reduce((sum, entry) => sum + entry[unit], 0)
}

export function entriesNotIn(manifest: Manifest | undefined, other: Manifest | undefined): SegmentEntry[] {
  const listed = new Set(other?.segments.map(({ key }) => key))
  return manifest?.segments.filter(({ key }) => !listed.has(key)) ?? []
}

/** The load that began a recording changed nothing, so events from before it cannot be of older code. */
export const lastChangeOf = ({ freshSince = 0, createdAt }: Manifest): EpochMilliseconds | undefined =>
  freshSince > createdAt ? freshSince : undefined
