import { startJob } from '../../model/job'
import { EventTable } from '../../recording/event-table'
import { type Mark, RecordingData } from '../../recording/recording-data'
import type { Segment } from '../../recording/segment/segment'
import type { Manifest, ReadableStorage, Reading, Revision, SegmentEntry } from '../storage/storage'
import { restoreSegment, withSegments } from '../storage/stored-segment'

/** So much of the end of the history is read at once, so that each page's small segments get merged. */
const TAIL_BYTES = 200_000

export function tailOf({ segments }: Manifest): SegmentEntry[] {
  let [first, bytes] = [segments.length, 0]
  while (first > 0 && (bytes += segments[first - 1].bytes) <= TAIL_BYTES) first--
  return segments.slice(first)
}

/**
 * The events of the page's own recording. They are only appended, to a history that stays in storage, until
 * someone asks a question: then `load` reads that history and folds them all into `data`.
 */
export class OwnEvents {
  /** Its `state` is always current. It has the events once `isLoaded`. */
  readonly data = new RecordingData({ live: true })
  /** Set by `load` if it had to leave segments out, so that events have not only been added. */
  hasHoles = false

  private unfolded: { earlier: SegmentEntry[]; table: EventTable } | undefined
  private loading: Promise<void> | undefined
  private backlog: Segment[] | undefined

  constructor({ manifest, segments }: Reading) {
    const { marks, evicted, dropped } = manifest
    Object.assign(this.data.state, { marks, evicted, dropped })
    const restored = tailOf(manifest).map((entry) => restoreSegment(entry, segments.get(entry.key)))
    const tail = restored.slice(restored.lastIndexOf(undefined) + 1) as Segment[]
    const table = new EventTable()
    for (const segment of tail) table.append(segment)
    this.unfolded = { earlier: manifest.segments.slice(0, manifest.segments.length - tail.length), table }
  }

  get isLoaded(): boolean {
    return !this.unfolded
  }

  get count(): number {
    if (!this.unfolded) return this.data.table.length
    return this.unfolded.earlier.reduce((sum, { events }) => sum + events, this.unfolded.table.length)
  }

  /** Resolves once any loading has ended, well or badly. */
  async settled(): Promise<void> {
    await this.loading?.catch(() => undefined)
  }

  append(segment: Segment): void {
    if (!this.unfolded) return this.data.append(segment)
    if (segment.count === 0) return
    this.unfolded.table.append(segment)
    this.backlog?.push(segment)
  }

  clear(): void {
    this.unfolded = undefined
    this.data.clear()
  }

  revision(manifest: Manifest): Revision {
    const { earlier = [], table } = this.unfolded ?? { table: this.data.table }
    const { marks, evicted, dropped } = this.data.state
    return withSegments({ ...manifest, segments: earlier, marks, evicted, dropped }, table.segments)
  }

  /** Events go on arriving, and being stored, meanwhile. */
  load(storage: ReadableStorage, id: string): Promise<void> {
    return (this.loading ??= this.fold(storage, id).finally(() => (this.loading = this.backlog = undefined)))
  }

  private async fold(storage: ReadableStorage, id: string): Promise<void> {
    const { data, unfolded } = this
    if (!unfolded) return
    const { earlier, table } = unfolded
    const stored = earlier.length > 0 ? await storage.read(id, () => earlier) : undefined
    const backlog = (this.backlog = [...table.segments])
    const damage: Mark[] = []
    const job = startJob()
    data.reserve(this.count)
    // An eviction would be counted in manifests that are stored meanwhile, and that still list those events.
    const last = await data.withoutEviction(async () => {
      for (const entry of earlier) {
        if (!this.unfolded) return undefined
        const segment = restoreSegment(entry, stored?.segments.get(entry.key))
        if (segment) data.append(segment)
        else damage.push({ kind: 'gap', time: entry.start, events: entry.events, cause: 'damaged' })
        await job.pause(0)
      }
      while (this.unfolded && backlog.length > 1) {
        data.append(backlog.shift() as Segment)
        await job.pause(0)
      }
      return backlog
    })
    if (!this.unfolded || !last) return
    this.unfolded = undefined
    this.hasHoles = damage.length > 0
    data.state.marks = [...data.state.marks, ...damage]
    for (const segment of last) data.append(segment)
  }
}
