import { copyEvent, copyOwnEvent, Kept } from '../copy-event'
import { copied, type CopyLimits } from '../copy-value'
import type { EventOwner } from '../event-owner'
import { learnFromStorage } from '../../redaction/handed-secrets'
import { pageDrafts, pageSecrets } from '../../redaction/page-secrets'
import type { RedactionRules } from '../../redaction/redactor'
import type { EventDetails, Notebook } from '../sink'
import { type EpochMilliseconds, type Milliseconds, pageTime, realClock } from '../../model/clock'
import type { CPUEvent } from '../../model/events'
import { nextTask } from '../../model/next-task'
import { ownTimeout } from '../../model/own-timeout'
import { newIdPrefix } from '../../model/unique-id'
import type { Journal } from './journal'
import { NoteWriter } from './note-writer'

export interface BatchOutlet {
  /** No more can be held, so events are counted instead of copied. */
  readonly isFull: boolean
  /** A confirmation is on its way. In a hidden tab, the outlet's owner flushes when it comes. */
  readonly isBusy: boolean
  send(journal: Journal | undefined, droppedBefore: number): void
  /** It is told when a batch opens, and told again if that batch closes with no event in it. */
  expect?(isOpen: boolean): void
}

const BATCH_DELAY: Milliseconds = 250
/**
 * A batch this old is sent with the next event, since waking for its timer costs more and no timer fires in a long
 * task.
 */
const NEARLY_DUE: Milliseconds = 220
const EVENTS_PER_LOOK = 16
const MAX_EVENTS = 2_000
const MAX_BYTES = 1_000_000
const BYTES_PER_EVENT = 100

type Step = (writer: NoteWriter) => void

/**
 * Gathers events, and sends them on every 250 ms or 2,000 events. As one happens, only the app's values are copied.
 * Its note is written when the batch goes, and the worker redacts and encodes it.
 */
export class Batcher implements Notebook {
  enabled = true
  dropped = 0
  rules: RedactionRules | undefined
  /** While set, called after each note: a page that is going away has no time for batches. */
  afterEach: (() => void) | undefined
  tap: BatchOutlet['send'] | undefined

  private readonly writer = new NoteWriter()
  private readonly idPrefix = newIdPrefix()
  private readonly steps: Step[] = []
  private drains: (() => void)[] = []
  private timer: ReturnType<typeof setTimeout> | undefined
  private isOpen = false
  private isSending = false
  private openedAt = 0
  private bytesBefore = 0
  private nextLook = 0
  private count = 0
  private sent = 0

  constructor(private readonly outlet: BatchOutlet) {}

  /** An event from outside. Without a `timestamp` or `at`, it happened now. */
  whole(event: Partial<CPUEvent>, at?: EpochMilliseconds): void {
    if (!this.admits(1)) return
    const { eventType, timestamp } = event
    if (typeof eventType !== 'string') throw new TypeError('An event needs an eventType.')
    const copy = copyEvent(event)
    if (timestamp !== undefined && Number.isFinite(timestamp))
      return this.add(1, (writer) => writer.dated(copy, timestamp))
    const time = at ?? realClock.now()
    this.add(1, (writer) => writer.event(copy, time), eventType === 'instruction.created' ? time : undefined)
  }

  event(
    owner: EventOwner,
    eventType: string,
    payload: object,
    details: EventDetails,
    at: EpochMilliseconds,
  ): void {
    if (!this.admits(1)) return
    const event = copyOwnEvent(owner, eventType, payload, details)
    this.add(
      1,
      (writer) => writer.event(event, at, details.callSource),
      eventType === 'instruction.created' ? at : undefined,
    )
  }

  later(eventCount: number, build: Step, beginsAt?: EpochMilliseconds): void {
    if (this.admits(eventCount)) this.add(eventCount, build, beginsAt)
  }

  keep(value: unknown, limits?: CopyLimits): unknown {
    // What is refused here is refused again, and counted, when its event comes.
    return this.admits(0) ? new Kept(value, limits) : undefined
  }

  defer(drain: () => void): void {
    this.drains.push(drain)
    if (!this.isOpen) this.open()
    this.afterEach?.()
  }

  /** Starts a batch, so that its timer runs. */
  open(): void {
    if (this.isOpen) return
    this.writer.anchor.check()
    this.openedAt = pageTime()
    this.bytesBefore = copied.bytes
    this.nextLook = EVENTS_PER_LOOK
    // A hidden tab's timers may wait a second or a minute, and it is hidden whenever the dashboard is in front.
    if (!this.outlet.isBusy && globalThis.document?.hidden) void nextTask().then(this.send)
    this.timer = ownTimeout(this.send, BATCH_DELAY)
    this.isOpen = true
    this.outlet.expect?.(true)
  }

  readonly send = (): void => {
    if (this.isSending || !(this.isOpen || this.dropped > 0) || !hasStackRoom()) return
    this.isSending = true
    try {
      for (const drain of this.drains.splice(0)) attempt(drain)
      this.writeNotes()
      this.post()
    } finally {
      this.isSending = false
    }
    if (this.drains.length > 0) this.open()
  }

  private writeNotes(): void {
    for (const step of this.steps.splice(0)) {
      try {
        step(this.writer)
      } catch {
        this.dropped++
      }
    }
  }

  private post(): void {
    const { writer, dropped, rules } = this
    const { notes, count } = writer
    const size = copied.bytes - this.bytesBefore + count * BYTES_PER_EVENT
    const firstId: Journal['firstId'] = [this.idPrefix, this.sent + 1]
    clearTimeout(this.timer)
    this.isOpen = false
    writer.notes = []
    this.count = this.dropped = writer.count = 0
    this.sent += count
    if (count + dropped === 0) return this.outlet.expect?.(false)
    learnFromStorage()
    const known = { rules, secrets: pageSecrets(), drafts: pageDrafts(writer.anchor.offsetOf('')) }
    const journal = count > 0 ? { notes, count, size, firstId, ...known } : undefined
    this.outlet.send(journal, dropped)
    if (this.tap) attempt(() => this.tap?.(journal, dropped))
  }

  private admits(events: number): boolean {
    if (!this.enabled) return false
    if (!this.isOpen) this.open()
    if (this.count > 0 || !this.outlet.isFull) return true
    this.dropped += events
    return false
  }

  private add(events: number, step: Step, beginsAt?: EpochMilliseconds): void {
    if (beginsAt !== undefined && this.writer.anchor.hasDrifted(beginsAt)) {
      // What came before the wall clock's jump keeps the offset that it had.
      this.writeNotes()
      this.writer.anchor.check()
    }
    this.steps.push(step)
    this.count += events
    try {
      // A getter of the payload may have flushed.
      if (!this.isOpen) this.open()
      if (this.isDue()) this.send()
      this.afterEach?.()
    } catch {
      // The app is at the end of its stack. The note is kept, and must not be counted as dropped too.
    }
  }

  private isDue(): boolean {
    if (this.count >= MAX_EVENTS || copied.bytes - this.bytesBefore >= MAX_BYTES) return true
    // Reading the clock costs more than a note does.
    if (this.count < this.nextLook) return false
    this.nextLook = this.count + EVENTS_PER_LOOK
    return pageTime() - this.openedAt >= NEARLY_DUE
  }
}

/** One source's fault must not cost the events of the others. */
export function attempt(run: () => unknown): void {
  try {
    run()
  } catch {
    // What it had gathered is lost.
  }
}

/** Near the end of the stack a batch could be lost half way out, so it waits for its timer. */
function hasStackRoom(): boolean {
  try {
    return Reflect.apply(Boolean, undefined, FILLER) as boolean
  } catch {
    return false
  }
}

/** Passing these as arguments takes 96 kB of stack. Compiling a function for its first call alone needs 40 kB. */
const FILLER = /* @__PURE__ */ new Array<number>(12_000).fill(1)
