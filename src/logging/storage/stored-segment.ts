import { checksumOf } from '../../recording/segment/checksum'
import type { SegmentData } from '../../recording/segment/format'
import { Segment } from '../../recording/segment/segment'
import { upgraded } from '../../recording/segment/upgrade'
import { uniqueId } from '../../model/unique-id'
import type { Manifest, Revision, SegmentEntry } from './storage'

/** Segments never change, so one that has an entry is stored under it for good. */
const entries = new WeakMap<Segment, SegmentEntry>()

function entryOf(segment: Segment): SegmentEntry {
  let entry = entries.get(segment)
  if (!entry) {
    const { count: events, size: bytes, firstTime: start } = segment
    entry = { key: uniqueId(), events, bytes, start, checksum: checksumOf(segment.data) }
    entries.set(segment, entry)
  }
  return entry
}

export function withSegments(manifest: Manifest, segments: readonly Segment[]): Revision {
  return {
    manifest: { ...manifest, segments: [...manifest.segments, ...segments.map(entryOf)] },
    segments: new Map(segments.map((segment) => [entryOf(segment).key, segment.data])),
  }
}

/** Undefined if what was read is not what was stored. */
export function restoreSegment(entry: SegmentEntry, stored: unknown): Segment | undefined {
  try {
    const { buffer, text } = stored as SegmentData
    if (checksumOf({ buffer, text }) !== entry.checksum) return undefined
    const segment = new Segment(upgraded({ buffer, text }))
    // One that was upgraded gets a new entry, and so is stored again by the recording's next writer.
    if (segment.data.buffer === buffer) entries.set(segment, entry)
    return segment
  } catch {
    return undefined
  }
}
