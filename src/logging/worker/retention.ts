import { startJob } from '../../model/job'
import { type Manifest, sizeOf, type Storage } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'
import { LoadedRecording, snapshotOf } from './loaded-recording'
import type { OwnRecording } from './own-recording'
import type { Presence } from './presence'

const MB = 1_000_000
/** The check is repeated at this interval, since other tabs' recordings grow too. */
const INTERVAL_MS = 30_000
/** Pruning rewrites segments, so it frees more room than is needed at once. */
const FILL_AFTER_PRUNING = 0.9
/** However much is pinned, a live recording may keep this share of the limit. */
const LIVE_SHARE = 0.05

/** An empty recording that holds a tab's forwarding progress must outlast that tab's reload. */
const FORWARDING_KEPT_MS = 86_400_000

/** A browser evicts a full origin whole, the watched app's data included, so stay far below its quota. */
export function defaultByteLimit(quota: number | undefined): number {
  return quota ? Math.min(500 * MB, Math.floor(quota / 5)) : 100 * MB
}

/** Left by a tab that recorded nothing. */
export function isLeftover(manifest: Manifest): boolean {
  return !manifest.wanted && manifest.segments.length + manifest.dropped + manifest.evicted === 0
}

export function bytesIn(manifests: Manifest[]): number {
  return manifests.reduce((sum, manifest) => sum + sizeOf(manifest, 'bytes'), 0)
}

const isPrunable = ({ pinned, format, deletes }: Manifest): boolean => !pinned && !format && !deletes

/** Removes the oldest events: those of closed recordings first, then this tab's. Other tabs prune their own. */
export class Retention {
  /** The next round is due when this tab's recording has this size, or at this time. */
  private readonly due = { bytes: 0, time: 0 }
  private running = false

  constructor(
    private readonly storage: Storage,
    private readonly presence: Presence,
    private readonly session: {
      readonly own: OwnRecording
      byteLimit(): Promise<number>
      refresh(id: string): Promise<void>
    },
  ) {}

  /** Prunes in the background, if it is due or `now`. */
  check(now = false): void {
    if (now) this.due.time = 0
    const isDue = this.ownBytes >= this.due.bytes || performance.now() >= this.due.time
    if (isDue && !this.running) void this.round()
  }

  private get ownBytes(): number {
    return sizeOf(this.session.own.manifest, 'bytes')
  }

  private async round(): Promise<void> {
    this.running = true
    this.due.time = performance.now() + INTERVAL_MS
    const before = this.ownBytes
    const limit = await this.session.byteLimit()
    await this.enforce(this.session.own, limit).catch(() => undefined)
    this.due.bytes = Math.min(before, this.ownBytes) + limit / 100
    this.running = false
    this.check()
  }

  private async enforce(own: OwnRecording, limit: number): Promise<void> {
    const { all, closed, live } = await this.survey(own)
    for (const { id, forwarding, updatedAt } of closed.filter(isLeftover)) {
      if (forwarding?.page && Date.now() - updatedAt < FORWARDING_KEPT_MS) continue
      await this.storage.change(id, (current) => (current && isLeftover(current) ? 'delete' : undefined))
    }
    if (bytesIn(all) <= limit) return
    const excess = await this.prune(closed, bytesIn(all) - limit * FILL_AFTER_PRUNING)
    const ownBytes = sizeOf(own.manifest, 'bytes')
    const share = Math.min((excess * ownBytes) / bytesIn(live), ownBytes - limit * LIVE_SHARE)
    if (!(share > 0) || own.manifest.pinned) return
    await own.evict(eventsIn(own.manifest, share))
    await own.commit()
  }

  /** The browser has refused a write. */
  async makeRoom(attempt: 1 | 2): Promise<void> {
    const { own } = this.session
    const { closed } = await this.survey(own)
    // Only whole recordings are removed, since rewriting part of one would need room too.
    let wanted = Math.max(MB, bytesIn(closed) / 4)
    for (const manifest of closed) {
      if (wanted > 0) await this.replace(manifest, 'delete')
      wanted -= sizeOf(manifest, 'bytes')
    }
    // A small recording is not what fills the disk, and is worth more whole and in memory.
    const ownBytes = sizeOf(own.manifest, 'bytes')
    if (attempt === 2 && closed.length === 0 && ownBytes > 10 * MB)
      await own.evict(eventsIn(own.manifest, ownBytes / 4))
  }

  private async survey(own: OwnRecording): Promise<Record<'all' | 'closed' | 'live', Manifest[]>> {
    const all = await this.storage.list()
    const written = (await this.presence.live()).add(own.manifest.id)
    const prunable = all.filter(isPrunable).sort((a, b) => a.updatedAt - b.updatedAt)
    return {
      all,
      closed: prunable.filter(({ id }) => !written.has(id)),
      live: prunable.filter(({ id }) => written.has(id)),
    }
  }

  /** Returns how many of `bytes` are still to be freed. */
  private async prune(closed: Manifest[], bytes: number): Promise<number> {
    for (const manifest of closed) {
      const size = sizeOf(manifest, 'bytes')
      if (bytes <= 0) break
      if (size === 0) continue
      const recording = size > bytes && (await LoadedRecording.load(this.storage, manifest.id, startJob()))
      if (recording) {
        Object.assign(recording.data.state, { prunable: true, closed: true })
        recording.data.evict(eventsIn(manifest, bytes))
      }
      await this.replace(manifest, recording || 'delete')
      bytes -= size
    }
    return Math.max(0, bytes)
  }

  /** Does nothing if the recording was pinned or taken up again in the meantime. */
  private async replace(seen: Manifest, replacement: LoadedRecording | 'delete'): Promise<void> {
    const left = await this.storage.change(seen.id, (current) => {
      if (!current || current.pinned || current.writer !== seen.writer) return undefined
      if (current.updatedAt !== seen.updatedAt) return undefined
      if (replacement === 'delete') return replacement
      return snapshotOf(replacement.data, { ...current, history: uniqueId() })
    })
    const { own } = this.session
    if (!left && seen.segments.length > 0)
      own.note({ prunedRecordings: (own.manifest.prunedRecordings ?? 0) + 1 })
    this.presence.announce(seen.id)
    await this.session.refresh(seen.id)
  }
}

function eventsIn(manifest: Manifest, bytes: number): number {
  return Math.ceil((sizeOf(manifest, 'events') * bytes) / sizeOf(manifest, 'bytes'))
}
