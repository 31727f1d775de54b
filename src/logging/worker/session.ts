import type { LoggerStatus, Notice, OtlpOptions } from '../client/types'
import { Forwarder } from '../forwarding/forwarder'
import { type Job, startJob } from '../job'
import { DEFAULT_MAX_EVENTS, type RecordingData } from '../recording/recording-data'
import { FallbackStorage } from '../storage/fallback-storage'
import type { Manifest, Storage } from '../storage/storage'
import { foldAhead } from './fold-ahead'
import { describe, noSuchRecording } from './library'
import { LoadedRecording } from './loaded-recording'
import { OwnRecording } from './own-recording'
import type { Presence } from './presence'
import type { Greeting, Page, WorkerReport, WorkerSettings } from './protocol'
import { defaultByteLimit, Retention } from './retention'

/** All that the worker needs of its surroundings. */
export interface Host {
  disk: Storage
  presence: Presence
  quota(): Promise<number | undefined>
  report(report: WorkerReport): void
}

const STATUS_INTERVAL_MS = 100
const FOLLOW_INTERVAL_MS = 1_000

/** One page's state in the worker: the recording that it writes, the one that it has open, and their upkeep. */
export class Session {
  readonly storage: FallbackStorage
  readonly retention: Retention
  own!: OwnRecording
  /** The open recording, unless that is the page's own. */
  other: LoadedRecording | undefined
  settings: WorkerSettings = {}
  /** Someone shows the status, and so wants to hear of every change. */
  watched = false

  private forwarder: Forwarder | undefined
  private revision = Date.now()
  private statusTimer: ReturnType<typeof setTimeout> | undefined
  private followTimer: ReturnType<typeof setTimeout> | undefined
  private following: Promise<void> = Promise.resolve()
  private followQueued = false
  private openings = 0

  constructor(readonly host: Host) {
    this.storage = new FallbackStorage(host.disk, {
      makeRoom: (attempt) => this.retention.makeRoom(attempt),
      onTrouble: () => this.publish(),
    })
    this.retention = new Retention(this.storage, host.presence, this)
  }

  get opened(): { manifest: Manifest; data: RecordingData } {
    return this.other ?? this.own
  }

  async start({ page, settings, spills, open, watched }: Greeting): Promise<void> {
    Object.assign(this, { settings, watched })
    await this.write(page)
    for (const spill of spills) this.own.recover(spill)
    await this.own.commit()
    if (open !== undefined) await this.open(open, startJob()).catch(() => undefined)
    this.host.presence.onAnnounced((id) => void this.refresh(id))
    this.publish()
  }

  configure(settings: WorkerSettings): void {
    this.settings = settings
    for (const recording of [this.own, this.other]) {
      if (recording) recording.data.state.maxEvents = settings.maxEvents ?? DEFAULT_MAX_EVENTS
    }
    this.forward(settings.otlp ?? undefined)
  }

  private forward(otlp: OtlpOptions | undefined): void {
    if (JSON.stringify(otlp) === JSON.stringify(this.forwarder?.options)) return
    this.forwarder?.stop()
    this.forwarder =
      otlp &&
      new Forwarder(otlp, {
        sources: () => ({
          own: this.own.data,
          followed: this.other?.data.state.live ? this.other.data : undefined,
        }),
        onChange: () => this.changed(),
        warn: (message) => console.warn(`[frontcpu] ${message}`),
      })
  }

  /** Leaves the page's recording for a new one. */
  async switchTo(recording: string, fields: Partial<Manifest>): Promise<void> {
    const { own } = this
    await own.commit()
    await this.write({ ...own.page, recording, since: own.offset }, fields)
    this.host.report({ report: 'switched', recording, since: own.offset })
    await this.own.commit()
    this.retention.check(true)
  }

  async open(id: string, job: Job): Promise<void> {
    const opening = ++this.openings
    if (id === this.own.manifest.id) return this.show(undefined)
    if (id === this.other?.manifest.id) return this.refresh(id)
    const recording = await this.load(id, job)
    if (opening === this.openings) this.show(recording)
  }

  /** Any recording, leaving the open one open. */
  async read(id: string, job: Job): Promise<{ data: RecordingData }> {
    return [this.own, this.other].find((recording) => recording?.manifest.id === id) ?? this.load(id, job)
  }

  show(recording: LoadedRecording | undefined): void {
    this.openings++
    this.other = recording
    this.configure(this.settings)
    this.followLater()
    this.publish()
  }

  /** Takes in what has been stored of a recording by someone else. */
  async refresh(id: string): Promise<void> {
    if (id === this.other?.manifest.id) return this.follow()
    if (id !== this.own.manifest.id) return
    const stored = await this.storage.read(id, () => []).catch(() => undefined)
    if (stored?.manifest.id === this.own.manifest.id) this.own.adopt(stored.manifest)
    this.publish()
  }

  async byteLimit(): Promise<number> {
    return this.settings.maxBytes ?? defaultByteLimit(await this.host.quota())
  }

  /** An answer may have changed. */
  changed(): void {
    if (this.watched) this.statusTimer ??= setTimeout(() => this.publish(), STATUS_INTERVAL_MS)
  }

  publish(): void {
    clearTimeout(this.statusTimer)
    this.statusTimer = undefined
    this.host.report({ report: 'status', status: this.status() })
    if (this.watched) foldAhead(this.opened.data)
  }

  status(): LoggerStatus {
    const { manifest, data } = this.opened
    const { trouble } = this.storage
    const { live, marks, dropped, evicted } = data.state
    const damaged = marks.reduce(
      (sum, mark) => sum + (mark.kind === 'gap' && mark.cause === 'damaged' ? mark.events : 0),
      0,
    )
    const notices: Notice[] = []
    if (trouble) notices.push({ kind: trouble.kind, detail: trouble.message })
    if (damaged > 0) notices.push({ kind: 'damaged', count: damaged })
    if (dropped > 0) notices.push({ kind: 'dropped', count: dropped })
    return {
      open: { ...describe(manifest, live, !this.other), events: data.table.length, evicted },
      revision: ++this.revision,
      memoryOnly: [this.own.manifest, manifest].some(({ id }) => this.storage.isInMemory(id)),
      notices,
      forwarding: this.forwarder?.status,
    }
  }

  private async load(id: string, job: Job): Promise<LoadedRecording> {
    const recording = await LoadedRecording.load(this.storage, id, job)
    if (!recording) throw noSuchRecording(id)
    await this.checkLiveness(recording)
    return recording
  }

  private async write(page: Page, fields?: Partial<Manifest>): Promise<void> {
    const { presence, report } = this.host
    await presence.write(page.recording)
    const onStored = (offset: number): void => {
      report({ report: 'stored', offset })
      presence.announce(page.recording)
      if (!this.other) this.changed()
      this.retention.check()
    }
    const onDisplaced = (): void => report({ report: 'displaced' })
    this.own = await OwnRecording.claim(this.storage, page, { onStored, onDisplaced }, fields)
    this.configure(this.settings)
  }

  private follow(): Promise<void> {
    if (this.followQueued) return this.following
    this.followQueued = true
    return (this.following = this.following.then(async () => {
      this.followQueued = false
      // What is in memory stays readable while the database is not.
      if (this.other) await this.catchUp(this.other).catch(() => undefined)
      this.followLater()
    }))
  }

  private async catchUp(recording: LoadedRecording): Promise<void> {
    const summary = (): string => JSON.stringify([recording.manifest, recording.data.state.live])
    const before = summary()
    await this.checkLiveness(recording)
    const exists = await recording.catchUp(this.storage, startJob())
    if (recording !== this.other) return
    if (!exists) this.show(undefined)
    else if (summary() !== before) this.changed()
  }

  /** A tab that closes announces nothing. */
  private followLater(): void {
    clearTimeout(this.followTimer)
    if (this.other?.data.state.live)
      this.followTimer = setTimeout(() => void this.follow(), FOLLOW_INTERVAL_MS)
  }

  private async checkLiveness(recording: LoadedRecording): Promise<void> {
    const live = (await this.host.presence.live()).has(recording.manifest.id)
    Object.assign(recording.data.state, { live, closed: !live })
  }
}
