import { noteSecret } from '../../redaction/page-secrets'
import type { BatchOutlet } from '../../capture/collector/batcher'
import { Expander } from '../expander'
import type { Journal } from '../../capture/collector/journal'
import { headerOf, type SegmentData } from '../../recording/segment/format'
import type { Batch, PageBatch } from '../worker/protocol'

const MAX_BYTES = 64_000_000
const MAX_UNDELIVERED = 8
const CROWDED_BYTES = MAX_BYTES / 4

/** Numbers the page's events, and keeps each batch until the worker says that it is stored. */
export class Outbox implements BatchOutlet {
  /** How many events the page has had, and how many of them are confirmed. */
  offset = 0
  confirmed = 0
  /** It is told how many events the page has had at least, as soon as that grows. */
  onCount: ((events: number) => void) | undefined

  private held: { batch: PageBatch; end: number; bytes: number }[] = []
  /** The latest batches that are stored, but that the dev server is not known to have. */
  private undelivered: typeof this.held = []
  private bytes = 0
  private expander: Expander | undefined
  private waiting: (() => void)[] = []

  constructor(private readonly post: (batch: PageBatch) => void) {}

  get isFull(): boolean {
    return this.bytes >= MAX_BYTES
  }

  get isBusy(): boolean {
    return this.held.length > 0
  }

  get unconfirmed(): PageBatch[] {
    return this.held.map(({ batch }) => batch)
  }

  /** The unconfirmed batches as they may be stored. Each is redacted and encoded only when it is reached. */
  *redacted(withUndelivered = false): Generator<Batch> {
    for (const { batch } of withUndelivered ? [...this.undelivered, ...this.held] : this.held) {
      if (batch.journal) {
        this.expander ??= new Expander((values) => this.learn(values))
        batch.segment = this.expander.expand(batch.journal)
        batch.journal = undefined
      }
      yield batch
    }
  }

  learn(secrets: readonly string[]): void {
    for (const secret of secrets) noteSecret(secret, 'seen')
    for (const { batch } of [...this.undelivered, ...this.held]) batch.journal?.secrets.push(...secrets)
  }

  expect(isOpen: boolean): void {
    this.onCount?.(this.offset + Number(isOpen))
  }

  send(journal: Journal | undefined, droppedBefore: number): void {
    this.offset += droppedBefore
    this.hold({ journal }, journal?.count ?? 0, journal?.size ?? 0)
  }

  /** This is for a sender that waits for the confirmation, and so must not crowd out those that cannot wait. */
  sendAwaited(segment: SegmentData): void {
    this.hold({ segment }, headerOf(segment.buffer).events, 0)
    this.onCount?.(this.offset)
  }

  /** Resolves once the outbox has room again. The worker still has plenty to do then, so neither side stands idle. */
  async room(): Promise<void> {
    while (this.bytes >= CROWDED_BYTES) await new Promise<void>((resolve) => this.waiting.push(resolve))
  }

  /** `delivered` is how many events the dev server has. */
  confirm(offset: number, delivered = offset): void {
    this.confirmed = offset
    this.undelivered = [...this.undelivered, ...this.held]
      .filter(({ end }) => end > delivered && end <= offset)
      .slice(-MAX_UNDELIVERED)
    this.held = this.held.filter(({ end }) => end > offset)
    this.bytes = this.held.reduce((sum, { bytes }) => sum + bytes, 0)
    for (const resolve of this.waiting.splice(0)) resolve()
  }

  private hold(content: Pick<PageBatch, 'journal' | 'segment'>, events: number, bytes: number): void {
    const batch = { offset: this.offset, time: Date.now(), ...content }
    this.offset += events
    // Every batch carries its offset, so a later one shows a hole as well as the first that followed it.
    const last = this.held.at(-1)
    if (last && last.end === last.batch.offset) this.held.pop()
    this.held.push({ batch, end: this.offset, bytes })
    this.bytes += bytes
    this.post(batch)
  }
}
