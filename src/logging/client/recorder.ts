import { ownTimeout } from '../../model/own-timeout'
import { createCollector } from '../../capture/collector/collector'
import { checkedOtlp } from '../forwarding/settings'
import { uniqueId } from '../../model/unique-id'
import type { PageLoad, Settings, ViewerSettings, WorkerReport } from '../worker/protocol'
import { Connection } from './connection'
import { Lifeline, type LifelineOwner } from './lifeline'
import type { LoggerOptions } from './options'
import { Outbox } from './outbox'
import { readSpills, removeSpill, SPILL_PREFIX, writeSpill } from './spill'
import { readTabNote, type TabNote, writeTabNote } from './tab'
import type { LoggerStatus } from './types'

/** A page that is still there this long after `beforeunload` has probably stayed. */
const LEAVING_MS = 1_000

export class Recorder {
  readonly outbox = new Outbox((batch) => this.connection.send(batch))
  readonly connection: Connection
  readonly progress = new Map<number, (fraction: number) => void>()
  settings: Settings = {}
  /** How many findings the dev server has for this page's recording; null while that is unknown. */
  findings: number | null = null
  onFindings: ((count: number | null) => void) | undefined

  private readonly control = createCollector(this.outbox)
  readonly collector = this.control.collector
  private readonly listeners = new Set<(status: LoggerStatus) => void>()
  readonly page: PageLoad
  private readonly tab: TabNote
  private readonly lifeline: Lifeline | undefined
  private status: LoggerStatus | undefined
  /** The offset that this page's spill reaches, while there is one. */
  private spilledUpTo: number | undefined
  private leavingTimer: ReturnType<typeof setTimeout> | undefined

  constructor(spawn: () => Promise<Worker>, options: LoggerOptions) {
    const title = globalThis.document?.title || globalThis.location?.host || 'Recording'
    const { recording, secret } = (this.tab = readTabNote(options.relay?.project))
    this.page = { id: uniqueId(), startedAt: Date.now(), recording, title, since: 0 }
    this.apply(options)
    this.noteTab(false)
    const unsent = (): ReturnType<LifelineOwner['unsent']> => {
      this.collector.flush()
      return { events: this.outbox.offset, batches: this.outbox.redacted(true) }
    }
    this.lifeline =
      this.settings.relay && new Lifeline(this.settings.relay, { page: this.page, secret, unsent })
    this.outbox.onCount = (events) => this.lifeline?.tell(events)
    this.connection = new Connection({
      spawn,
      greeting: () => ({
        page: this.page,
        secret,
        settings: this.settings,
        spills: readSpills(this.page.id).filter(({ page }) => page.recording === this.page.recording),
        open: this.status?.open.own ? undefined : this.status?.open.id,
        watched: this.listeners.size > 0,
      }),
      unconfirmed: () => this.outbox.unconfirmed,
      offset: () => this.outbox.offset,
      onReport: (report) => this.onReport(report),
      onFailure: (error) => this.onFailure(error),
    })
    this.connection.start()
    if (typeof window === 'object') this.watchPage()
  }

  configure(options: LoggerOptions & ViewerSettings): void {
    this.apply(options)
    this.tellWorker()
  }

  subscribe(listener: (status: LoggerStatus) => void): () => void {
    const own = (status: LoggerStatus): void => listener(status)
    this.listeners.add(own)
    if (this.status) own(this.status)
    if (this.listeners.size === 1) this.tellWorker()
    return () => {
      if (this.listeners.delete(own) && this.listeners.size === 0) this.tellWorker()
    }
  }

  async recoverSpills(): Promise<void> {
    const spills = readSpills(this.page.id)
    if (spills.length === 0) return
    const done = await this.connection.call((service) => service.recover(spills)).catch(() => [])
    done.forEach(removeSpill)
  }

  private apply({ redact, thresholds, workerUrl, ...settings }: LoggerOptions): void {
    if (settings.relay)
      settings.relay = { ...settings.relay, url: new URL(settings.relay.url, location.href).href }
    if (settings.otlp) settings.otlp = checkedOtlp(settings.otlp)
    const earlier = this.settings.redact
    // Rules only ever add up: a second caller must not switch off those of the first.
    const rules = redact && {
      keys: [...(earlier?.keys ?? []), ...(redact.keys ?? [])],
      patterns: [...(earlier?.patterns ?? []), ...(redact.patterns ?? [])],
    }
    this.control.configure({ redact: rules, thresholds })
    this.settings = { ...this.settings, ...settings, redact: rules ?? earlier }
  }

  private tellWorker(): void {
    this.connection.tell((service) => service.configure(this.settings, this.listeners.size > 0))
  }

  private onReport(report: WorkerReport): void {
    if (report.report === 'stored') {
      this.outbox.confirm(report.offset, this.lifeline && (report.delivered ?? 0))
      if (!this.control.afterEach) this.unspill()
      // The worker's timers are not slowed, so it sets the pace of a hidden tab's batches.
      if (globalThis.document?.hidden) this.collector.flush()
    } else if (report.report === 'secrets') this.outbox.learn(report.values)
    else if (report.report === 'progress') this.progress.get(report.job)?.(report.fraction)
    else if (report.report === 'findings') {
      this.findings = report.count
      this.onFindings?.(report.count)
    } else if (report.report === 'switched') this.switchTo(report.recording, report.since)
    else if (report.report === 'displaced') {
      this.switchTo(uniqueId(), this.outbox.confirmed)
      this.connection.start()
    } else {
      if (this.status?.open.live && !report.status.open.live) void this.recoverSpills()
      this.publish(report.status)
    }
  }

  private onFailure({ message }: Error): void {
    this.collector.enabled = false
    this.outbox.confirm(this.outbox.offset)
    if (typeof window === 'object') console.warn(`[frontcpu] ${message}`)
    const { recording: id, title: name, startedAt } = this.page
    const nothing = { events: 0, bytes: 0, evicted: 0, simulated: false, pinned: false }
    this.publish({
      open: { id, name, createdAt: startedAt, updatedAt: startedAt, ...nothing, live: false, own: true },
      revision: 0,
      memoryOnly: false,
      notices: [{ kind: 'worker-failed', detail: message }],
    })
  }

  private publish(status: LoggerStatus): void {
    this.status = status
    for (const listener of this.listeners) listener(status)
  }

  private switchTo(recording: string, since: number): void {
    Object.assign(this.page, { recording, since })
    this.lifeline?.tell()
    this.noteTab(false)
  }

  private noteTab(left: boolean): void {
    writeTabNote({ ...this.tab, recording: this.page.recording }, left)
  }

  private watchPage(): void {
    // Closing a tab does not always fire pagehide, and a navigation does not always fire beforeunload.
    window.addEventListener('beforeunload', () => {
      this.leave()
      this.leavingTimer = ownTimeout(() => this.stay(), LEAVING_MS)
    })
    window.addEventListener('pagehide', ({ persisted }) => {
      this.leave()
      this.noteTab(true)
      // In the back-forward cache the worker would sleep on, behind the pages that write in the meantime.
      if (persisted) this.connection.stop()
    })
    // Beacons share a quota with the app's, so ours is sent by the last listener of the page's last event. That is
    // `visibilitychange`, unless the page was hidden already.
    const goodbye = (): void => this.lifeline?.sayGoodbye()
    window.addEventListener(
      'pagehide',
      () => document.hidden || window.addEventListener('visibilitychange', goodbye, { once: true }),
    )
    const onVisibility = (): void => {
      window.removeEventListener('pagehide', goodbye)
      if (document.hidden) window.addEventListener('pagehide', goodbye)
    }
    document.addEventListener('visibilitychange', onVisibility)
    onVisibility()
    window.addEventListener('pageshow', ({ persisted }) => {
      if (!persisted) return
      this.stay()
      this.noteTab(false)
      this.connection.start()
    })
    // Timers are slowed in a hidden tab, and a phone may end it without another word.
    document.addEventListener('visibilitychange', () => this.collector.flush())
    window.addEventListener('storage', ({ key, newValue }) => {
      if (key?.startsWith(SPILL_PREFIX) && newValue) ownTimeout(() => void this.recoverSpills(), LEAVING_MS)
    })
  }

  /** Spills now, and again after whatever the app's own unload handlers emit. */
  private leave(): void {
    clearTimeout(this.leavingTimer)
    let queued = false
    this.control.afterEach = () => {
      if (queued) return
      queued = true
      queueMicrotask(() => {
        this.spill()
        queued = false
      })
    }
    this.spill()
  }

  private stay(): void {
    this.control.afterEach = undefined
    this.unspill()
  }

  private spill(): void {
    this.collector.flush()
    const { offset, confirmed } = this.outbox
    // What was in memory only goes with the page, and the next one should show that gap.
    if (offset === confirmed && !(this.status?.memoryOnly && offset > 0)) return
    writeSpill(this.page, this.outbox.redacted(), offset)
    this.spilledUpTo = offset
  }

  private unspill(): void {
    if (this.spilledUpTo === undefined || this.outbox.confirmed < this.spilledUpTo) return
    removeSpill(this.page.id)
    this.spilledUpTo = undefined
  }
}
