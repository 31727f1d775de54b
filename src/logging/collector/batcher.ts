import type { EpochMilliseconds, Milliseconds } from '../../cpu/clock'
import type { CPUEvent } from '../../cpu/events'
import { nextTask } from '../../cpu/next-task'
import { EventEncoder } from '../segment/event-encoder'
import { MAX_SEGMENT_EVENTS, type SegmentData } from '../segment/format'
import type { RedactionRules } from '../segment/redaction'

/** Where batches go. */
export interface BatchOutlet {
  /** No more can be held, so events are counted instead of copied. */
  readonly isFull: boolean
  send(segment: SegmentData | undefined, droppedBefore: number): void
}

const BATCH_DELAY: Milliseconds = 50
const BATCH_EVENTS = 100
/** Batches that begin further apart than this are no burst. */
const BURST_GAP: Milliseconds = 500

/** Batches grow while a burst lasts, since the worker would only have to merge thousands of small ones. */
function batchSize(sentInBurst: number): number {
  if (sentInBurst < 10) return BATCH_EVENTS
  return sentInBurst < 20 ? 10 * BATCH_EVENTS : MAX_SEGMENT_EVENTS
}

/** Encodes events, and sends them on every 50 ms or 100 events. */
export class Batcher {
  private encoder: EventEncoder
  private timer: ReturnType<typeof setTimeout> | undefined
  private startedAt = 0
  private sentInBurst = 0
  private dropped = 0
  private encoding = false

  constructor(
    private readonly outlet: BatchOutlet,
    redact?: RedactionRules,
  ) {
    this.encoder = new EventEncoder({ redact })
  }

  get isEmpty(): boolean {
    return this.encoder.count === 0
  }

  redactWith(redact: RedactionRules): void {
    this.send()
    this.encoder = new EventEncoder({ redact })
  }

  add(event: Partial<CPUEvent>, time: EpochMilliseconds): void {
    // A getter of the payload being copied has emitted an event of its own.
    if (this.encoding) return queueMicrotask(() => this.add(event, time))
    const { encoder } = this
    if (encoder.count === 0) {
      if (this.outlet.isFull) return this.drop()
      const now = performance.now()
      if (now - this.startedAt > BURST_GAP) this.sentInBurst = 0
      this.startedAt = now
      this.schedule()
    }
    this.encoding = true
    try {
      encoder.add(event, time)
    } catch {
      this.drop()
    }
    this.encoding = false
    if (encoder.isFull || (encoder.count % BATCH_EVENTS === 0 && this.isDue())) {
      this.sentInBurst++
      this.send()
    }
  }

  /** Counts an event that could not be kept. */
  drop(): void {
    this.dropped++
    this.schedule()
  }

  send(): void {
    const { encoder, dropped } = this
    if (this.encoding || encoder.count + dropped === 0) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.dropped = 0
    this.outlet.send(encoder.count > 0 ? encoder.finish() : undefined, dropped)
  }

  private isDue(): boolean {
    return (
      this.encoder.count >= batchSize(this.sentInBurst) || performance.now() - this.startedAt >= BATCH_DELAY
    )
  }

  private schedule(): void {
    // A hidden tab's timers may wait a second or a minute, and it is hidden whenever the dashboard is in front.
    if (this.timer === undefined && globalThis.document?.hidden) void nextTask().then(() => this.send())
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      if (this.encoder.count < BATCH_EVENTS) this.sentInBurst = 0
      this.send()
    }, BATCH_DELAY)
  }
}
