import type { LoggerStatus, Notice } from '../client/types'
import type { Job } from '../../model/job'
import { startJob } from '../../model/job'
import { DEFAULT_MAX_EVENTS, type RecordingData } from '../../recording/recording-data'
import { Mirror } from '../relay/mirror'
import { ServerRecordings } from '../relay/server-recordings'
import { FallbackStorage } from '../storage/fallback-storage'
import type { Manifest, Storage } from '../storage/storage'
import { foldAhead } from './fold-ahead'
import { Follower } from './follower'
import { TabForwarding } from './tab-forwarding'
import { describe } from './library'
import { noticesOf, writerForwardingOf } from './notices'
import { OwnRecording } from './own-recording'
import { type PeerChannel, Peers } from './peers'
import type { Presence } from './presence'
import type { Greeting, PageLoad, Settings, WorkerReport } from './protocol'
import { defaultByteLimit, Retention } from './retention'
import { Shelf } from './shelf'

export interface Host {
  disk: Storage
  presence: Presence
  channel: PeerChannel
  quota(): Promise<number | undefined>
  report(report: WorkerReport): void
}

const STATUS_INTERVAL_MS = 100

/** One page's state in the worker: the recording that it writes, the one that it has open, and their upkeep. */
export class Session {
  readonly storage: FallbackStorage
  readonly peers: Peers
  readonly shelf: Shelf
  readonly follower: Follower
  readonly retention: Retention
  own!: OwnRecording
  mirror: Mirror | undefined
  settings: Settings = {}
  /** Someone shows the status, and so wants to hear of every change. */
  watched = false

  private readonly forwarding: TabForwarding
  private secret = ''
  private revision = Date.now()
  private statusTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    readonly host: Host,
    onRenew: (id: string, next: string) => void,
    private readonly onDeleted: (id: string) => void,
  ) {
    const onChanged = (): void => this.changed()
    this.storage = new FallbackStorage(host.disk, {
      makeRoom: (attempt) => this.retention.makeRoom(attempt),
      onTrouble: () => (this.share(), this.publish()),
    })
    this.peers = new Peers(host.channel, this.storage, { onChanged: (id) => void this.refresh(id), onRenew })
    this.shelf = new Shelf(this.storage, this.peers, host.presence)
    this.follower = new Follower(this.shelf, { onShown: () => this.publish(), onChanged })
    this.retention = new Retention(this.storage, host.presence, this)
    this.forwarding = new TabForwarding(this)
  }

  /** The page's own has no events until it is loaded. */
  get opened(): { manifest: Manifest; data: RecordingData } {
    return this.follower.recording ?? this.own
  }

  async start({ page, secret, settings, spills, open, watched }: Greeting): Promise<void> {
    Object.assign(this, { secret, settings, watched })
    await this.write(page)
    for (const spill of spills) this.own.recover(spill)
    await this.own.commit()
    if (open !== undefined) await this.open(open, startJob()).catch(() => undefined)
    this.host.presence.onAnnounced((id) => void this.refresh(id))
    this.host.disk.onClosed = () => this.own.changed()
    this.publish()
  }

  configure(settings: Settings): void {
    const { own, shelf, host } = this
    const { maxEvents = DEFAULT_MAX_EVENTS, relay, server } = (this.settings = settings)
    own.data.state.maxEvents = maxEvents
    if (server) shelf.server ??= new ServerRecordings(server, () => this.changed())
    if (relay && own.manifest.relay?.project !== relay.project)
      own.note({ relay: { project: relay.project, secret: this.secret } })
    if (relay) {
      this.mirror ??= new Mirror(relay, this.storage, {
        own: () => this.own.manifest.id,
        live: () => host.presence.live(),
        trouble: () => this.storage.trouble,
        rules: () => this.settings.redact,
        onDeleted: this.onDeleted,
        onFindings: (count) => host.report({ report: 'findings', count }),
      })
    }
    this.forwarding.configure(settings)
  }

  async switchTo(recording: string, fields: Partial<Manifest>): Promise<void> {
    const { own } = this
    const { forwarding, freshSince } = own.manifest
    if (forwarding) own.note({ forwarding: undefined })
    await own.commit()
    await this.write({ ...own.page, recording, since: own.offset }, { ...fields, forwarding, freshSince })
    this.host.report({ report: 'switched', recording, since: own.offset })
    await this.own.commit()
    this.retention.check(true)
  }

  async open(id: string, job: Job): Promise<void> {
    return id === this.own.manifest.id ? this.follower.show(undefined) : this.follower.open(id, job)
  }

  /** Any recording, leaving the open one open. */
  async read(id: string, job: Job): Promise<{ data: RecordingData }> {
    const { own, follower } = this
    if (id === own.manifest.id) return own.load().then(() => own)
    return id === follower.recording?.manifest.id ? follower.recording : this.shelf.load(id, job)
  }

  async refresh(id: string): Promise<void> {
    if (id === this.follower.recording?.manifest.id) return this.follower.follow()
    if (id !== this.own?.manifest.id) return
    const stored = await this.storage.read(id, () => []).catch(() => undefined)
    if (!stored) this.own.changed()
    else if (id === this.own.manifest.id) this.own.adopt(stored.manifest)
    this.publish()
  }

  async byteLimit(): Promise<number> {
    return this.settings.maxBytes ?? defaultByteLimit(await this.host.quota())
  }

  changed(): void {
    if (this.watched) this.statusTimer ??= setTimeout(() => this.publish(), STATUS_INTERVAL_MS)
  }

  publish(): void {
    clearTimeout(this.statusTimer)
    this.statusTimer = undefined
    this.host.report({ report: 'status', status: this.status() })
    if (this.watched && (this.follower.recording || this.own.events.isLoaded)) foldAhead(this.opened.data)
  }

  status(): LoggerStatus {
    const { own, storage, follower } = this
    const { manifest, data } = this.opened
    const { live, evicted } = data.state
    const isOwn = !follower.recording
    const notices: Notice[] = noticesOf(manifest, data.state)
    const { trouble } = storage
    if (trouble && trouble.kind !== manifest.trouble?.kind)
      notices.unshift({ kind: trouble.kind, detail: trouble.message })
    if (follower.deleted !== undefined) notices.push({ kind: 'deleted', detail: follower.deleted })
    const fault = this.shelf.server?.fault
    if (fault === 'token-refused' || (fault && manifest.device)) notices.push({ kind: fault })
    return {
      open: {
        ...describe(manifest, live, isOwn),
        events: isOwn ? own.events.count : data.table.length,
        evicted,
      },
      revision: ++this.revision,
      memoryOnly:
        [own.manifest, manifest].some(({ id }) => storage.isInMemory(id)) || this.peers.held.has(manifest.id),
      notices,
      forwarding: this.forwarding.status,
      writerForwarding: isOwn ? undefined : writerForwardingOf(manifest, live),
    }
  }

  /** Lets followers read from this tab what it cannot store. */
  private share(): void {
    const { manifest } = this.own
    const { trouble } = this.storage
    if (!trouble || !this.storage.isInMemory(manifest.id)) return this.peers.release(manifest.id)
    this.peers.offer({ ...manifest, trouble: { kind: trouble.kind, message: trouble.message } })
  }

  private async write(page: PageLoad, fields?: Partial<Manifest>): Promise<void> {
    const { presence, report } = this.host
    await presence.write(page.recording)
    const onStored = (offset: number): void => {
      report({ report: 'stored', offset, delivered: this.mirror?.delivered.get(page.id) })
      this.share()
      presence.announce(page.recording)
      this.mirror?.changed(page.recording)
      if (!this.follower.recording) this.changed()
      this.retention.check()
    }
    const onDisplaced = (): void => report({ report: 'displaced' })
    this.own = await OwnRecording.claim(this.storage, page, { onStored, onDisplaced }, fields)
    this.configure(this.settings)
  }
}
