import { resolved } from '../../capture/call-source'
import { copyEvent, copyOwnPayload } from '../../capture/copy-event'
import { copied, copyValue } from '../../capture/copy-value'
import type { EventOwner } from '../../capture/event-owner'
import { pageSecrets } from '../../capture/redaction/page-secrets'
import type { RedactionRules } from '../../capture/redaction/redactor'
import type { AttemptFacts, Edge, EventDetails, Notebook } from '../../capture/sink'
import { type EpochMilliseconds, type Milliseconds, pageTime, realClock } from '../../model/clock'
import type { CPUEvent, EventMetadata } from '../../model/events'
import { nextTask } from '../../model/next-task'
import { ownTimeout } from '../../model/own-timeout'
import { newIdPrefix } from '../segment/event-writer'
import { type Address, type EdgesNote, type Journal, type Note, NoteKind, type OwnNote } from './journal'
import { WallAnchor } from './wall-anchor'

/** Where batches go. */
export interface BatchOutlet {
  /** No more can be held, so events are counted instead of copied. */
  readonly isFull: boolean
  /** A confirmation is on its way. In a hidden tab, the outlet's owner flushes when it comes. */
  readonly isBusy: boolean
  send(journal: Journal | undefined, droppedBefore: number): void
}

const BATCH_DELAY: Milliseconds = 250
/** A batch this old goes with an event: waking the thread for its timer costs more, and in a long task none fires. */
const NEARLY_DUE: Milliseconds = 220
const EVENTS_PER_LOOK = 16
const MOST_EVENTS = 2_000
const MOST_BYTES = 1_000_000
const BYTES_PER_EVENT = 100
const CALL_SOURCE = 10

/** Takes notes of events, and sends them on every 250 ms or 2,000 events. All that can wait is left to the worker. */
export class Batcher implements Notebook {
  enabled = true
  dropped = 0
  rules: RedactionRules | undefined
  /** While set, called after each note: a page that is going away has no time for batches. */
  afterEach: (() => void) | undefined
  tap: BatchOutlet['send'] | undefined

  private readonly anchor = new WallAnchor()
  private readonly idPrefix = newIdPrefix()
  private notes: Note[] = []
  private located: OwnNote[] = []
  private drains: (() => void)[] = []
  private address: Address | undefined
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
    const isDated = timestamp !== undefined && Number.isFinite(timestamp)
    at ??= realClock.now()
    const time = isDated ? timestamp : at + this.anchor.offsetFor(eventType, copy.instructionId, at)
    this.add([NoteKind.Whole, time, copy], 1)
  }

  event(
    owner: EventOwner,
    eventType: string,
    payload: object,
    details: EventDetails,
    at: EpochMilliseconds,
  ): void {
    if (!this.admits(1)) return
    const { metadata, callSource } = details
    const note: OwnNote = [
      NoteKind.Own,
      at + this.anchor.offsetFor(eventType, owner.id, at),
      this.addressOf(owner),
      eventType,
      details.pipelineStage ?? owner.stage,
      details.instructionStatus ?? owner.status,
      copyOwnPayload(eventType, payload),
      details.duration,
      details.latency,
      metadata && (copyValue(metadata) as EventMetadata),
      callSource,
    ]
    if (callSource) this.located.push(note)
    this.add(note, 1)
  }

  edge(owner: EventOwner, attempt: AttemptFacts, edge: Edge): void {
    if (!this.admits(1)) return
    const last = this.notes[this.notes.length - 1] as EdgesNote | undefined
    if (last?.[3] !== attempt)
      return this.add(
        [NoteKind.Edges, this.anchor.offsetOf(owner.id), this.addressOf(owner), attempt, [edge]],
        1,
      )
    last[4].push(edge)
    this.add(undefined, 1)
  }

  request(instructionId: string, record: object, eventCount: number): void {
    if (this.admits(eventCount))
      this.add([NoteKind.Request, this.anchor.offsetKeptFor(instructionId), record], eventCount)
  }

  defer(drain: () => void): void {
    this.drains.push(drain)
    if (!this.isOpen) this.open()
    this.afterEach?.()
  }

  /** Starts a batch, so that its timer runs. */
  open(): void {
    if (this.isOpen) return
    this.anchor.check()
    this.openedAt = pageTime()
    this.bytesBefore = copied.bytes
    this.nextLook = EVENTS_PER_LOOK
    // A hidden tab's timers may wait a second or a minute, and it is hidden whenever the dashboard is in front.
    if (!this.outlet.isBusy && globalThis.document?.hidden) void nextTask().then(this.send)
    this.timer = ownTimeout(this.send, BATCH_DELAY)
    this.isOpen = true
  }

  readonly send = (): void => {
    if (this.isSending || !(this.isOpen || this.dropped > 0) || !hasStackRoom()) return
    this.isSending = true
    try {
      for (const drain of this.drains.splice(0)) attempt(drain)
      // The app's own way of writing stacks may throw.
      for (const note of this.located.splice(0)) note[CALL_SOURCE] = attempt(() => placeOf(note[CALL_SOURCE]))
      this.post()
    } finally {
      this.isSending = false
    }
    if (this.drains.length > 0) this.open()
  }

  private post(): void {
    const { notes, count, dropped, rules } = this
    const size = copied.bytes - this.bytesBefore + count * BYTES_PER_EVENT
    const firstId: Journal['firstId'] = [this.idPrefix, this.sent + 1]
    clearTimeout(this.timer)
    this.isOpen = false
    this.notes = []
    this.count = this.dropped = 0
    this.sent += count
    if (count + dropped === 0) return
    const journal = count > 0 ? { notes, count, size, firstId, rules, secrets: pageSecrets() } : undefined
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

  private add(note: Note | undefined, events: number): void {
    if (note) this.notes.push(note)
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
    if (this.count >= MOST_EVENTS || copied.bytes - this.bytesBefore >= MOST_BYTES) return true
    // Reading the clock costs more than a note does.
    if (this.count < this.nextLook) return false
    this.nextLook = this.count + EVENTS_PER_LOOK
    return pageTime() - this.openedAt >= NEARLY_DUE
  }

  private addressOf({ id, type, context: { correlationId }, tags }: EventOwner): Address {
    const last = this.address
    if (last?.[0] === id && last[2] === correlationId && last[1] === type && tags.length === 0 && !last[3])
      return last
    return (this.address = [
      `${id}`,
      `${type}`,
      `${correlationId}`,
      tags.length > 0 ? (copyValue(tags) as string[]) : undefined,
    ])
  }
}

function placeOf(callSource: unknown): unknown {
  return copyValue(resolved(callSource as EventDetails['callSource']))
}

/** One source's fault must not cost the events of the others. */
function attempt(run: () => unknown): unknown {
  try {
    return run()
  } catch {
    return undefined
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

/** As arguments these take 96 kB of stack: compiling a function for its first call alone needs 40. */
const FILLER = /* @__PURE__ */ new Array<number>(12_000).fill(1)
