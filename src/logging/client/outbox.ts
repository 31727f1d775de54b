import type { BatchOutlet } from '../collector/batcher'
import { headerOf, type SegmentData } from '../segment/format'
import type { Batch } from '../worker/protocol'

const MAX_BYTES = 64_000_000
const CROWDED_BYTES = MAX_BYTES / 4

/** Numbers the page's events, and keeps each batch until the worker says that it is stored. */
export class Outbox implements BatchOutlet {
  /** How many events the page has had, and how many of them are confirmed. */
  offset = 0
  confirmed = 0

  private held: { batch: Batch; end: number; bytes: number }[] = []
  private bytes = 0
  private waiting: (() => void)[] = []

  constructor(private readonly post: (batch: Batch) => void) {}

  get isFull(): boolean {
    return this.bytes >= MAX_BYTES
  }

  get isBusy(): boolean {
    return this.held.length > 0
  }

  get unconfirmed(): Batch[] {
    return this.held.map(({ batch }) => batch)
  }

  send(segment: SegmentData | undefined, droppedBefore: number): void {
    this.offset += droppedBefore
    this.hold(segment, segment ? segment.buffer.byteLength + segment.text.length : 0)
  }

  /** For a sender that waits for the confirmation, and so must not crowd out those that cannot. */
  sendAwaited(segment: SegmentData): void {
    this.hold(segment, 0)
  }

  /** Resolves once it is not crowded. That leaves the worker plenty to do, so neither side stands idle. */
  async room(): Promise<void> {
    while (this.bytes >= CROWDED_BYTES) await new Promise<void>((resolve) => this.waiting.push(resolve))
  }

  confirm(offset: number): void {
    this.confirmed = offset
    this.held = this.held.filter(({ end }) => end > offset)
    this.bytes = this.held.reduce((sum, { bytes }) => sum + bytes, 0)
    for (const resolve of this.waiting.splice(0)) resolve()
  }

  private hold(segment: SegmentData | undefined, bytes: number): void {
    const batch = { offset: this.offset, time: Date.now(), segment }
    if (segment) this.offset += headerOf(segment.buffer).events
    // Any later batch tells of a hole as well as the one that first did.
    if (!this.held.at(-1)?.batch.segment) this.held.pop()
    this.held.push({ batch, end: this.offset, bytes })
    this.bytes += bytes
    this.post(batch)
  }
}
