import type { SegmentData } from '../../recording/segment/format'
import type { Edit, Manifest, Reading, Revision, Storage } from './storage'

/** Holds the segments themselves, not copies, so a recording that is also open costs nothing more. */
export class MemoryStorage implements Storage {
  readonly recordings = new Map<string, Required<Revision>>()

  async list(): Promise<Manifest[]> {
    return [...this.recordings.values()].map(({ manifest }) => manifest)
  }

  async read(id: string): Promise<Reading | undefined> {
    const stored = this.recordings.get(id)
    return stored && { manifest: stored.manifest, segments: new Map(stored.segments) }
  }

  async change(id: string, edit: Edit): Promise<Manifest | undefined> {
    const stored = this.recordings.get(id)
    const revision = edit(stored?.manifest)
    if (revision === 'delete') this.recordings.delete(id)
    else if (revision) {
      const segments = new Map<string, SegmentData>()
      for (const { key } of revision.manifest.segments) {
        const segment = stored?.segments.get(key) ?? revision.segments?.get(key)
        if (segment) segments.set(key, segment)
      }
      this.recordings.set(id, { manifest: revision.manifest, segments })
    }
    return this.recordings.get(id)?.manifest
  }
}
