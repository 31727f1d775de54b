import { type Frame, type KeptManifest, packFrame, type PutAnswer } from '../../logging/relay/wire'
import { checksumOf } from '../../recording/segment/checksum'
import type { SegmentData } from '../../recording/segment/format'
import type { SegmentEntry } from '../../logging/storage/storage'
import { newManifest } from '../../logging/worker/ledger'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { Announcer } from './announcer'
import { type Device, THIS_MACHINE } from './device'
import { FileStore, heardUntil, isLive, type KeptRecord } from './file-store'
import { digestOf, type Project } from './project'
import { readPut, readTail } from './read-put'
import { footprintOf, LIMITS, type Limits, makeRoom, prunableFor, removeExpired } from './room'
import { isOvertaken, stillAwaited, withTail } from './with-tail'

/** The limits are checked, which reads every record, each time that a recording grows by this share of them. */
const GROWTH_PER_CHECK = 0.002
const MAX_ANSWER_BYTES = 8_000_000

export interface KeeperEvents {
  /** How many findings the recording has that is written through a connection. Null if that is unknown. */
  count(connection: number, findings: number | null): void
  line(text: string): void
}

/** Keeps what pages send. It runs on a thread of its own, so its files are read and written synchronously. */
export class Keeper {
  private readonly store: FileStore
  private readonly announcer: Announcer
  /** By connection: the recording that its page writes. */
  private readonly writers = new Map<number, { id: string; findings?: number | null; isLifeline?: true }>()
  /** By recording: why its latest events are not kept. */
  private readonly troubles = new Map<string, string>()

  constructor(
    private readonly project: Project,
    events: KeeperEvents,
    private readonly limits: Limits = LIMITS,
  ) {
    this.store = new FileStore(project.folder)
    this.announcer = new Announcer(this.store, {
      onLine: events.line,
      nowOf: (record) => this.nowOf(record),
      onCount: (id, found) => {
        const findings = this.troubles.has(id) ? null : found
        for (const [connection, writer] of this.writers) {
          if (writer.id === id && !writer.isLifeline && writer.findings !== findings)
            events.count(connection, (writer.findings = findings))
        }
      },
    })
    removeExpired(this.store, limits)
  }

  put(connection: number, device: Device, frame: Uint8Array): PutAnswer {
    const message = readPut(frame)
    if (typeof message === 'string') return { refused: message, retry: false }
    const { project, secret, live, sentAt, manifest } = message.header
    const { id } = manifest
    if (project !== this.project.id) return { refused: 'This server runs another project.', retry: false }
    if (this.wasDeleted(id, manifest.createdAt, sentAt)) return { deleted: true }
    const before = this.store.record(id)
    const secretDigest = digestOf(secret)
    if (before && before.secretDigest !== secretDigest)
      return { refused: 'Only the browser that created a recording may write to it.', retry: false }

    // What a segment holds is measured here, not taken from its sender.
    const known = new Map(before?.manifest.segments.map((entry) => [entry.key, entry]))
    if (before && isOvertaken(manifest, before.manifest)) return { stored: true, keys: [...known.keys()] }
    const added = new Map<string, SegmentData>()
    const segments: SegmentEntry[] = []
    for (const { key } of manifest.segments) {
      const [entry, segment] = [known.get(key), message.segments.get(key)]
      if (entry) segments.push(entry)
      else if (!segment) return { stored: false, keys: [...known.keys()] }
      else {
        const { count: events, size: bytes, firstTime: start, data } = segment
        segments.push({ key, events, bytes, start, checksum: checksumOf(data) })
        added.set(key, data)
      }
    }
    const record: KeptRecord = {
      ...(before ?? { secretDigest, deviceKey: device.key, printed: [] }),
      manifest: {
        ...manifest,
        segments,
        device: before?.manifest.device ?? device.label,
        watchedUntil: live ? null : before?.manifest.watchedUntil,
        progress: stillAwaited(before?.manifest.progress, manifest),
      },
      keptAt: Date.now(),
      clockAhead: sentAt - Date.now(),
      server: live || this.isWritten(id, connection) ? process.pid : null,
    }
    const refused = this.keep(record, before, added)
    if (before) this.store.setBehind(id, refused !== undefined)
    // A recording that could not even begin leaves an earlier one as the latest.
    if (device.key === THIS_MACHINE) this.store.setBehind(undefined, refused !== undefined)
    if (refused) {
      if (before) this.troubles.set(id, refused)
      this.announcer.sayOnce(`Recordings are not being kept: ${refused} The browser's own are whole.`)
      return { refused, retry: true }
    }
    this.troubles.delete(id)
    if (live && this.writers.get(connection)?.id !== id) {
      this.disconnect(connection)
      this.writers.set(connection, { id })
    }
    if (!live && this.writers.get(connection)?.id === id) this.writers.delete(connection)
    this.announcer.changed(id, record.server !== null)
    return { stored: true, keys: segments.map(({ key }) => key) }
  }

  /** Takes a page's own message. A beacon has no connection. What is refused here, the page's worker is told of. */
  tail(connection: number | undefined, device: Device, frame: Uint8Array): void {
    const message = readTail(frame)
    if (typeof message === 'string' || message.header.project !== this.project.id) return
    const { header: tail, segments } = message
    const { recording: id, title, startedAt } = tail.page
    if (this.wasDeleted(id, startedAt, tail.sentAt)) return
    const before = this.store.record(id)
    const secretDigest = digestOf(tail.secret)
    if (before && before.secretDigest !== secretDigest) return
    const begun = before?.manifest ?? newManifest(id, title, { createdAt: startedAt, device: device.label })
    const { manifest, segments: added = [] } = withTail(begun, tail, segments)
    const record: KeptRecord = {
      ...(before ?? { secretDigest, deviceKey: device.key, printed: [], server: null }),
      ...(connection !== undefined && { server: process.pid }),
      manifest,
      keptAt: Date.now(),
      clockAhead: tail.sentAt - Date.now(),
    }
    if (this.keep(record, before, added) !== undefined) {
      if (before || device.key === THIS_MACHINE) this.store.setBehind(before && id, true)
      return
    }
    if (connection !== undefined && this.writers.get(connection)?.id !== id) {
      this.disconnect(connection, 0, tail.page.id)
      this.writers.set(connection, { id, isLifeline: true })
    }
    if (segments.size > 0) this.announcer.changed(id, record.server !== null)
  }

  /** `movedOn` is a page that now writes another recording, and owes this one nothing more. `silence` is the time for which the page may have been gone already. */
  disconnect(connection: number, silence: Milliseconds = 0, movedOn?: string): void {
    const id = this.writers.get(connection)?.id
    this.writers.delete(connection)
    const record = id === undefined ? undefined : this.store.record(id)
    if (id === undefined || (this.isWritten(id) && movedOn === undefined)) return
    if (!this.isWritten(id)) this.announcer.changed(id, false)
    if (record?.server !== process.pid) return
    const manifest = {
      ...record.manifest,
      progress: record.manifest.progress?.filter(({ page }) => page !== movedOn),
    }
    const closed = { manifest: { ...manifest, watchedUntil: this.nowOf(record) - silence }, server: null }
    try {
      this.store.write({ ...record, ...(this.isWritten(id) ? { manifest } : closed) })
    } catch {
      // On a full disk, other processes take it for live until this one ends.
    }
  }

  list(): KeptManifest[] {
    return this.store.records().map((record) => this.shown(record))
  }

  manifest(id: string): KeptManifest | undefined {
    const record = this.store.record(id)
    return record && this.shown(record)
  }

  /** Those that it has. Undefined if they are more than one answer may hold. */
  segments(id: string, keys: string[]): Frame | undefined {
    const entries = this.store.record(id)?.manifest.segments.filter(({ key }) => keys.includes(key)) ?? []
    const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0)
    if (entries.length > 1 && bytes > MAX_ANSWER_BYTES) return undefined
    return packFrame(
      null,
      this.store.segments(
        id,
        entries.map(({ key }) => key),
      ),
    )
  }

  /** It takes its creator's secret, or null for someone who has the token. Returns why not, if it is refused. */
  remove(id: string, secret: string | null, project = this.project.id): string | undefined {
    if (project !== this.project.id) return 'This server runs another project.'
    const record = this.store.record(id)
    if (record && secret !== null && record.secretDigest !== digestOf(secret))
      return 'Only the token, or the browser that created a recording, may delete it.'
    if (record || (secret === null && this.store.ids().includes(id))) this.store.removeForGood(id)
    return undefined
  }

  /** A restored tab begins a new recording under the id of a deleted one. `began` is by the sender's clock. */
  private wasDeleted(id: string, began: EpochMilliseconds, sentAt: EpochMilliseconds): boolean {
    return began - sentAt + Date.now() < this.store.deletedAt(id)
  }

  /** Whether another connection writes the recording. A reloaded page can be back before the old one has closed. */
  private isWritten(id: string, except?: number): boolean {
    return [...this.writers].some(([connection, writer]) => writer.id === id && connection !== except)
  }

  /** Time stands still for a recording whose events are being refused. */
  private nowOf(record: KeptRecord): EpochMilliseconds {
    const { id, updatedAt } = record.manifest
    return this.troubles.has(id) ? updatedAt : heardUntil(record)
  }

  private shown(record: KeptRecord): KeptManifest {
    const { manifest, server } = record
    const message = this.troubles.get(manifest.id)
    const live = server === process.pid ? this.isWritten(manifest.id) : isLive(record)
    return {
      ...manifest,
      live,
      now: this.nowOf(record),
      ...(message && { trouble: { kind: 'server-full', message } }),
    }
  }

  /** Returns why it could not be kept, if it could not. */
  private keep(
    record: KeptRecord,
    before: KeptRecord | undefined,
    added: Iterable<[string, SegmentData]>,
  ): string | undefined {
    const { store, limits } = this
    const stepOf = (kept: KeptRecord): number =>
      Math.floor(footprintOf(kept) / (limits.bytesPerDevice * GROWTH_PER_CHECK))
    try {
      if ((!before || stepOf(record) > stepOf(before)) && !makeRoom(store, record, limits))
        return "this device's recordings have reached the dev server's limit."
      store.write(record, added)
      return undefined
    } catch (error) {
      if (!['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? ''))
        return `${messageOf(error)}.`
      const oldest = prunableFor(record, store.records()).at(0)
      if (oldest) store.remove(oldest.manifest.id)
      return "the dev server's disk is full."
    }
  }
}
