import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { CPUEvent } from '../model/events'
import { Field } from './segment/format'
import type { Segment } from './segment/segment'
import type { AppIndex } from './app-index'
import type { WriteRow } from './app-rows'
import type { EventCursor } from './event-cursor'
import { EventTable, type Position } from './event-table'
import { chooseEvictions } from './eviction'
import type { TimedRows } from './timed-rows'
import { durationOf, type InstructionRow } from './row'
import { RowIndex } from './row-index'
import type { Scope, TimeRange } from './scope'
import { writtenValues, type WrittenValues } from './written-values'

export type { WrittenValues }

export const DEFAULT_MAX_EVENTS = 2_000_000
/** Eviction rewrites the indexes, so it frees more room than is needed at once. */
const FILL_AFTER_EVICTION = 0.95
/** How far a source's clock may run ahead of the wall before its events count as being from another time. */
const CLOCK_SLACK: Milliseconds = 2_000
const ENDINGS = new Set(['instruction.committed', 'instruction.failed', 'instruction.cancelled'])

export const GAP_CAUSES = ['dropped', 'damaged', 'unreadable', 'unended'] as const

/** Marks missing events. The count is 0 where it cannot be known, as for the unreadable part of a file. */
export interface Gap {
  kind: 'gap'
  time: EpochMilliseconds
  events: number
  cause: (typeof GAP_CAUSES)[number]
}

/** Something that happened to the recording itself. Marks are not events, and are in no count. */
export type Mark = { kind: 'reload'; time: EpochMilliseconds } | Gap

/** What is known of a recording beside its events. Whoever loads or writes it keeps this up to date. */
export interface RecordingState {
  /** A page is writing it, so windows end now. */
  live: boolean
  /** Its page is gone, so nothing in it is still in flight. */
  closed: boolean
  maxEvents: number
  /** False for one that is pinned, imported or written by another tab: nothing is evicted from it. */
  prunable: boolean
  marks: readonly Mark[]
  /** Events removed to make room, and events that never arrived. */
  evicted: number
  dropped: number
  /** Its last page is known to have run until then, though its events end earlier. */
  watchedUntil: EpochMilliseconds | null
  /** When its app last loaded or took a hot update, where that is known. */
  freshSince?: EpochMilliseconds
  wallClock: () => EpochMilliseconds
}

/** The events of one recording and the instruction rows folded from them: what every analysis reads. */
export class RecordingData {
  readonly state: RecordingState
  table = new EventTable()
  revision = 0

  private index = new RowIndex(this.table)
  private evictionHolds = 0

  constructor(state: Partial<RecordingState> = {}) {
    this.state = {
      live: false,
      closed: false,
      maxEvents: DEFAULT_MAX_EVENTS,
      prunable: true,
      marks: [],
      evicted: 0,
      dropped: 0,
      watchedUntil: null,
      wallClock: () => Date.now(),
      ...state,
    }
  }

  append(segment: Segment): void {
    if (segment.count === 0) return
    this.table.append(segment)
    this.index.add(segment)
    this.revision++
    const { maxEvents } = this.state
    if (this.table.length > maxEvents)
      this.evict(this.table.length - Math.ceil(maxEvents * FILL_AFTER_EVICTION))
  }

  reserve(events: number): void {
    this.index.reserve(events)
  }

  /** Removes the oldest whole instructions, at least `events` events of them. Does nothing during a hold. */
  evict(events: number): void {
    if (!this.state.prunable || this.evictionHolds > 0 || events <= 0) return
    const before = this.table.length
    const doomed = chooseEvictions(this.index, before, events, (row) => this.isInFlight(row))
    this.index.remove(doomed)
    this.table.remove(doomed)
    this.state.evicted += before - this.table.length
    this.revision++
  }

  /** Keeps rows and positions valid while `work` runs across tasks. New events still arrive. */
  async withoutEviction<Result>(work: () => Promise<Result>): Promise<Result> {
    this.evictionHolds++
    try {
      return await work()
    } finally {
      this.evictionHolds--
    }
  }

  clear(): void {
    this.table = new EventTable()
    this.index = new RowIndex(this.table)
    Object.assign(this.state, { marks: [], evicted: 0, dropped: 0, watchedUntil: null })
    this.revision++
  }

  /** In order of arrival, which for a file may not be the order of their starts. */
  get rows(): readonly InstructionRow[] {
    return this.index.rows
  }

  get app(): AppIndex {
    this.index.settle()
    return this.index.app
  }

  get timed(): TimedRows {
    return this.index.timed
  }

  row(id: string): InstructionRow | undefined {
    return this.index.get(id)
  }

  /** The instructions that were under way at some time in the scope's range. */
  rowsIn({ range }: Scope): readonly InstructionRow[] {
    if (!range) return this.rows
    return this.rows.filter((row) => row.start <= range.end && this.endOf(row) >= range.start)
  }

  rowAt(position: Position): InstructionRow | undefined {
    return this.index.rowAt(position)
  }

  positionsOf(row: InstructionRow): Position[] {
    return this.index.positionsOf(row)
  }

  /** For reading a few keys of an event. There is one cursor: the next call moves it. */
  cursorAt(position: Position): EventCursor {
    return this.index.cursorAt(position)
  }

  event(position: Position): CPUEvent {
    const event = this.table.locate(position).event(this.table.index)
    if (event.latency === undefined) {
      const latency = this.derivedLatency(position)
      if (latency !== undefined) event.latency = latency
    }
    return event
  }

  payloadOf(row: InstructionRow, eventType: string): unknown {
    const position = this.positionsOf(row).find((candidate) => this.table.eventType(candidate) === eventType)
    return position === undefined ? undefined : this.table.field(position, Field.Payload)
  }

  /** As they were recorded: they may be cut or redacted. */
  valuesOf(write: WriteRow): WrittenValues {
    return writtenValues(this.table, write)
  }

  callSourceOf(row: InstructionRow): CallSource | null {
    const position = this.positionsOf(row).find((one) => this.table.eventType(one) === 'instruction.created')
    return position === undefined ? null : this.cursorAt(position).callSource
  }

  latencyAt(position: Position): Milliseconds | undefined {
    return this.table.locate(position).latencyAt(this.table.index) ?? this.derivedLatency(position)
  }

  /** The wall clock for a live recording; the last event for any other. */
  now(): EpochMilliseconds {
    const last = this.table.bounds?.end
    if (!this.state.live) return last ?? 0
    const wall = this.state.wallClock()
    return last !== undefined && last > wall && last - wall < CLOCK_SLACK ? last : wall
  }

  /** The last `length` ms up to `now`, and no longer than the recording. */
  window(length: Milliseconds): TimeRange {
    const end = this.now()
    return { start: Math.min(end, Math.max(end - length, this.table.bounds?.start ?? end)), end }
  }

  isInterrupted(row: InstructionRow): boolean {
    if (row.end !== null) return false
    return this.state.closed || !this.isOfLastPage(this.lastEventTime(row))
  }

  isOfLastPage(time: EpochMilliseconds): boolean {
    return time >= (this.state.marks.findLast((mark) => mark.kind === 'reload')?.time ?? -Infinity)
  }

  seenUntil(): EpochMilliseconds {
    return Math.max(this.now(), this.state.watchedUntil ?? -Infinity)
  }

  isInFlight(row: InstructionRow): boolean {
    return row.end === null && !this.isInterrupted(row)
  }

  endOf(row: InstructionRow): EpochMilliseconds {
    if (row.end !== null) return row.end
    const last = this.lastEventTime(row)
    if (!this.isOfLastPage(last)) return last
    return Math.max(last, this.state.closed ? (this.state.watchedUntil ?? last) : this.seenUntil())
  }

  lastEventTime(row: InstructionRow): EpochMilliseconds {
    return row.lastEvent < 0 ? row.start : this.table.time(row.lastEvent)
  }

  private derivedLatency(position: Position): Milliseconds | undefined {
    const row = this.rowAt(position)
    if (!row) return undefined
    if (ENDINGS.has(this.table.eventType(position))) {
      return durationOf(row) === null ? undefined : this.table.time(position) - row.start
    }
    const previous = this.index.previousOf(position)
    return previous < 0 ? undefined : this.table.time(position) - this.table.time(previous)
  }
}
