import type { Job } from '../../model/job'
import { type Mark, RecordingData } from '../../recording/recording-data'
import { mergeSegments } from '../../recording/segment/merge'
import {
  lastChangeOf,
  type Manifest,
  type ReadableStorage,
  type Revision,
  type SegmentEntry,
  sizeOf,
} from '../storage/storage'
import { restoreSegment, withSegments } from '../storage/stored-segment'

/** A stored recording in memory. It follows what its writer stores, and never prunes by itself. */
export class LoadedRecording {
  private damage: Mark[] = []

  constructor(
    public manifest: Manifest,
    public data = new RecordingData(),
  ) {
    data.state.prunable = false
  }

  static async load(storage: ReadableStorage, id: string, job: Job): Promise<LoadedRecording | undefined> {
    const stored = await storage.read(id, () => [])
    if (!stored) return undefined
    const recording = new LoadedRecording({ ...stored.manifest, segments: [] })
    return (await recording.catchUp(storage, job)) ? recording : undefined
  }

  /** Reads only what is new, unless events were removed. False once the recording is deleted. */
  async catchUp(storage: ReadableStorage, job: Job): Promise<boolean> {
    const reading = await storage.read(this.manifest.id, (manifest) => this.unread(manifest).entries)
    if (!reading) return false
    const { manifest, segments } = reading
    const { entries, known, continues } = this.unread(manifest)
    const data = continues ? this.data : new RecordingData({ ...this.data.state })
    const damage = continues ? this.damage : []
    data.reserve(sizeOf(manifest, 'events'))
    for (const [number, entry] of entries.entries()) {
      const skipped = number === 0 ? known : 0
      const segment = restoreSegment(entry, segments.get(entry.key))
      if (!segment)
        damage.push({ kind: 'gap', time: entry.start, events: entry.events - skipped, cause: 'damaged' })
      else data.append(skipped > 0 ? mergeSegments([segment], (index) => index >= skipped) : segment)
      await job.pause((number + 1) / entries.length)
    }
    const { marks, evicted, dropped, watchedUntil = null } = manifest
    const freshSince = lastChangeOf(manifest)
    Object.assign(data.state, { marks: [...marks, ...damage], evicted, dropped, watchedUntil, freshSince })
    Object.assign(this, { manifest, data, damage })
    return true
  }

  /** Merging keeps the order of events, so what is new is all past a position: `known` events into `entries`. */
  private unread(latest: Manifest): { entries: SegmentEntry[]; known: number; continues: boolean } {
    const { history, evicted } = this.manifest
    const had = sizeOf(this.manifest, 'events')
    const continues =
      latest.history === history && latest.evicted === evicted && sizeOf(latest, 'events') >= had
    let known = continues ? had : 0
    let first = 0
    while (first < latest.segments.length && known >= latest.segments[first].events) {
      known -= latest.segments[first++].events
    }
    return { entries: latest.segments.slice(first), known, continues }
  }
}

export function snapshotOf(data: RecordingData, manifest: Manifest): Revision {
  const { marks, evicted, dropped } = data.state
  return withSegments({ ...manifest, segments: [], marks, evicted, dropped }, data.table.segments)
}
