import { resolved } from '../../capture/call-source'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { OwnedDraft } from '../../capture/event-sink'
import type { CPUEvent } from '../../model/events'
import { nextTask } from '../../model/next-task'
import { EventEncoder } from '../segment/event-encoder'
import { MAX_SEGMENT_EVENTS, type SegmentData } from '../segment/format'
import type { RedactionRules } from '../segment/redaction'
import { HeldEvents } from './held-events'

/** Where batches go. */
export interface BatchOutlet {
  /** No more can be held, so events are counted instead of copied. */
  readonly isFull: boolean
  /** A confirmation is on its way. In a hidden tab, the outlet's owner flushes when it comes. */
  readonly isBusy: boolean
  send(segment: SegmentData | undefined, droppedBefore: number): void
}

const BATCH_DELAY: Milliseconds = 50
const BATCH_EVENTS = 100
/** A batch this old goes with an event, because waking the thread for its timer would cost more than sending it. */
const NEARLY_DUE: Milliseconds = 40
/** For a long task, in which no timer can fire. */
const LONGEST_WAIT: Milliseconds = 150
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
  /** They come before any others of the batch. */
  private readonly held = new HeldEvents()
  private timer: ReturnType<typeof setTimeout> | undefined
  private startedAt = 0
  private sentInBurst = 0
  private count = 0
  private dropped = 0
  private copying = false

  constructor(
    private readonly outlet: BatchOutlet,
    redact?: RedactionRules,
  ) {
    this.encoder = new EventEncoder({ redact })
  }

  get isEmpty(): boolean {
    return this.count === 0
  }

  redactWith(redact: RedactionRules): void {
    this.send()
    this.encoder = new EventEncoder({ redact })
  }

  /** With `isOwned`, the event is an `OwnedDraft`. */
  add(event: Partial<CPUEvent> | OwnedDraft, time: EpochMilliseconds, isOwned: boolean): void {
    // A getter of the payload being copied has emitted an event of its own.
    if (this.copying) return queueMicrotask(() => this.add(event, time, isOwned))
    if (this.count === 0) {
      if (this.outlet.isFull) return this.drop()
      this.begin()
    }
    this.copying = true
    try {
      // Once the encoder has begun on a batch it is warm, and copying an event first would only add to the work.
      if (!(isOwned && this.held.count === this.count && this.held.hold(event as OwnedDraft, time))) {
        this.held.release(this.encodeOwned)
        if (isOwned) this.encodeOwned(event as OwnedDraft, time)
        else this.encode(event as Partial<CPUEvent>, time)
      }
    } finally {
      // Any call can throw while the app overflows its stack.
      this.copying = false
    }
    this.count++
    if (this.isDue()) {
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
    if (this.copying || this.count + this.dropped === 0) return
    this.copying = true
    try {
      this.held.release(this.encodeOwned)
    } finally {
      this.copying = false
    }
    const { encoder, dropped } = this
    const segment = encoder.count > 0 ? encoder.finish() : undefined
    this.count = this.dropped = 0
    clearTimeout(this.timer)
    this.timer = undefined
    this.outlet.send(segment, dropped)
  }

  private begin(): void {
    const now = performance.now()
    if (now - this.startedAt > BURST_GAP) this.sentInBurst = 0
    this.startedAt = now
    this.schedule()
  }

  private readonly encodeOwned = (event: OwnedDraft, time: EpochMilliseconds): void => {
    try {
      if (event.callSource) event.callSource = resolved(event.callSource)
    } catch {
      // The app's own way of writing stacks threw.
      event.callSource = undefined
    }
    this.encode(event as Partial<CPUEvent>, time)
  }

  private encode(event: Partial<CPUEvent>, time: EpochMilliseconds): void {
    try {
      this.encoder.add(event, time)
    } catch {
      this.drop()
    }
  }

  private isDue(): boolean {
    const { count } = this
    const isHolding = this.held.count > 0
    if (count >= batchSize(this.sentInBurst) || (!isHolding && this.encoder.isFull)) return true
    // Reading the clock costs more than an event does.
    if (count % (isHolding ? 10 : BATCH_EVENTS) !== 0) return false
    return performance.now() - this.startedAt >= (isHolding ? NEARLY_DUE : LONGEST_WAIT)
  }

  private schedule(): void {
    // A hidden tab's timers may wait a second or a minute, and it is hidden whenever the dashboard is in front.
    if (this.timer === undefined && !this.outlet.isBusy && globalThis.document?.hidden) {
      void nextTask().then(() => this.send())
    }
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      if (this.count < BATCH_EVENTS) this.sentInBurst = 0
      this.send()
    }, BATCH_DELAY)
  }
}
