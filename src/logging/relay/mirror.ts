import type { Mark } from '../../recording/recording-data'
import type { SegmentData } from '../../recording/segment/format'
import { redactedSegments } from '../../recording/segment/redact-stored'
import type { RedactionRules } from '../../redaction/redactor'
import type { Manifest, SegmentEntry, Storage, Trouble } from '../storage/storage'
import { restoreSegment } from '../storage/stored-segment'
import { sendDeletions } from './deletions'
import { ServerLink } from './server-link'
import { packFrame, type Put, type RelayTarget } from './wire'

const MESSAGE_BYTES = 2_000_000
/** Keeps a writer well under the server's limit on the rate. */
const GAP_MS = 50
const RETRY_MS = 3_000
/** The app's load goes first. */
const CLOSED_RECORDINGS_AFTER_MS = 2_000

export interface MirrorHost {
  own(): string
  live(): Promise<Set<string>>
  trouble(): Trouble | undefined
  rules(): RedactionRules | undefined
  onFindings(count: number | null): void
  onDeleted(id: string): void
}

const pause = (delay: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, delay))

/**
 * Keeps the dev server's copy of a recording equal to the stored one. It sends from storage, whatever the server
 * lacks, so it needs no queue, and an outage of any length loses and doubles nothing.
 */
export class Mirror {
  /** How many events of each page the server has, of the page's own recording. */
  delivered = new Map<string, number>()

  private readonly link: ServerLink
  private readonly outdated = new Set<string>()
  /** By recording: the segments that the server said it has. */
  private readonly kept = new Map<string, Set<string>>()
  private readonly unreadable = new Set<string>()
  private readonly warned = new Set<string>()
  private isRunning = false

  constructor(
    private readonly target: RelayTarget,
    private readonly storage: Storage,
    private readonly host: MirrorHost,
  ) {
    this.link = new ServerLink(target.url, {
      onFindings: host.onFindings,
      onOpen: () => {
        void sendDeletions(storage, { url: target.url, token: undefined })
        this.kept.clear()
        this.changed(host.own())
        setTimeout(() => void this.findUnsent().catch(() => undefined), CLOSED_RECORDINGS_AFTER_MS)
      },
    })
  }

  changed(id: string): void {
    this.outdated.add(id)
    if (!this.isRunning) void this.run()
  }

  /** Finds the recordings whose tabs closed before the server had everything. */
  private async findUnsent(): Promise<void> {
    const live = await this.host.live()
    for (const { id, relay, updatedAt } of await this.storage.list())
      if (relay?.project === this.target.project && relay.upTo !== updatedAt && !live.has(id))
        this.changed(id)
  }

  private async run(): Promise<void> {
    this.isRunning = true
    // A set's loop also visits what is added meanwhile, so the recordings take turns.
    for (const id of this.outdated) {
      if (!this.link.isOpen) break
      this.outdated.delete(id)
      const again = await this.step(id).catch(() => RETRY_MS)
      if (again !== undefined) this.outdated.add(id)
      await pause(again ?? GAP_MS)
    }
    this.isRunning = false
  }

  /** Sends one message. Unless that was the last, resolves to the time to wait before the next. */
  private async step(id: string): Promise<number | undefined> {
    const kept = this.kept.get(id)
    const reading = await this.storage.read(id, (manifest) => (kept ? this.nextEntries(manifest, kept) : []))
    const relay = reading?.manifest.relay
    if (!reading || relay?.project !== this.target.project) return undefined
    const segments = new Map<string, SegmentData>()
    for (const entry of kept ? this.nextEntries(reading.manifest, kept) : []) {
      const segment = restoreSegment(entry, reading.segments.get(entry.key))
      if (segment) segments.set(entry.key, redactedSegments([segment], this.host.rules())[0].data)
      else this.unreadable.add(entry.key)
    }
    const live = id === this.host.own()
    const { manifest, isWhole } = this.sendable(
      reading.manifest,
      (key) => !kept || kept.has(key) || segments.has(key),
    )
    const trouble = live ? this.host.trouble() : undefined
    if (trouble) manifest.trouble = { kind: trouble.kind, message: trouble.message }
    const put: Put = { project: relay.project, secret: relay.secret, live, sentAt: Date.now(), manifest }
    const answer = await this.link.send(packFrame(put, segments))
    if (!answer) return 0
    if ('deleted' in answer) return void this.host.onDeleted(id)
    if ('refused' in answer) {
      if (!this.warned.has(answer.refused))
        console.warn(`[frontcpu] The dev server refused a recording: ${answer.refused}`)
      this.warned.add(answer.refused)
      return answer.retry ? RETRY_MS : undefined
    }
    this.kept.set(id, new Set(answer.keys))
    if (!answer.stored || !isWhole) return GAP_MS
    if (live) this.delivered = new Map(manifest.received)
    else await this.noteSent(reading.manifest)
    return undefined
  }

  private nextEntries({ segments }: Manifest, kept: Set<string>): SegmentEntry[] {
    const lacking = segments.filter(({ key }) => !kept.has(key) && !this.unreadable.has(key))
    let bytes = 0
    return lacking.filter((entry, index) => (bytes += entry.bytes) <= MESSAGE_BYTES || index === 0)
  }

  /** The manifest up to the first segment that the server will still lack, without what is private to this browser. */
  private sendable(
    stored: Manifest,
    isThere: (key: string) => boolean,
  ): { manifest: Manifest; isWhole: boolean } {
    const isLost = ({ key }: SegmentEntry): boolean => this.unreadable.has(key)
    const readable = stored.segments.filter((entry) => !isLost(entry))
    const end = readable.findIndex(({ key }) => !isThere(key))
    const gapOf = ({ start, events }: SegmentEntry, cause: 'damaged' | 'dropped'): Mark => {
      return { kind: 'gap', time: start, events, cause }
    }
    const gaps = stored.segments.filter(isLost).map((entry) => gapOf(entry, 'damaged'))
    // What is unsent is marked as a gap, so that no reader takes a part for the whole if the tab closes first.
    const unsent = end < 0 ? [] : readable.slice(end).map((entry) => gapOf(entry, 'dropped'))
    const { forwarding } = stored
    const manifest: Manifest = {
      ...stored,
      relay: undefined,
      // The collector's address may hold a key.
      forwarding: forwarding && {
        ...forwarding,
        status: { ...forwarding.status, url: new URL(forwarding.status.url).origin },
      },
      history: gaps.length > 0 ? `${stored.history} less ${gaps.length}` : stored.history,
      segments: end < 0 ? readable : readable.slice(0, end),
      marks: [...stored.marks, ...gaps, ...unsent],
    }
    return { manifest, isWhole: end < 0 }
  }

  private async noteSent({ id, updatedAt }: Manifest): Promise<void> {
    this.kept.delete(id)
    await this.storage.change(
      id,
      (current) =>
        current?.relay && { manifest: { ...current, relay: { ...current.relay, upTo: updatedAt } } },
    )
  }
}
