import type { EpochMilliseconds } from '../../model/clock'
import type { ImportFormat } from '../client/types'
import type { Mark } from '../recording/recording-data'
import type { SegmentData } from '../segment/format'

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

/** Each call is one transaction, and rejects with a `StorageError` rather than hang. */
export interface Storage {
  list(): Promise<Manifest[]>
  read(id: string, select: (manifest: Manifest) => SegmentEntry[]): Promise<Reading | undefined>
  /** Stores the segments that the new manifest adds and deletes those it leaves out. Returns what is stored. */
  change(id: string, edit: Edit): Promise<Manifest | undefined>
}

export class StorageError extends Error {
  override readonly name = 'StorageError'

  constructor(
    readonly kind: 'quota' | 'unavailable' | 'blocked' | 'newer-database',
    message: string,
  ) {
    super(message)
  }
}

export function sizeOf({ segments }: Manifest, unit: 'events' | 'bytes'): number {
  return segments.reduce((sum, entry) => sum + entry[unit], 0)
}

/** The entries of `manifest` that `other` does not list. */
export function entriesNotIn(manifest: Manifest | undefined, other: Manifest | undefined): SegmentEntry[] {
  const listed = new Set(other?.segments.map(({ key }) => key))
  return manifest?.segments.filter(({ key }) => !listed.has(key)) ?? []
}
