// What is kept of an ordinary app's roots, places and writes. Values stay in the events until someone opens one.
import type { Basis, FrameScript, ProvokeSettings, RootKind, UnhookedReason } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Position } from './event-table'
import type { RequestRow } from './request-row'
import { type InstructionRow, NONE } from './row'

/** A request with the instruction that holds it: its own, or an owner that keeps its requests. */
export interface SentRequest {
  request: RequestRow
  row: InstructionRow
}

export interface RootTiming {
  inputDelay: Milliseconds
  handlerTime: Milliseconds
  toPaint: Milliseconds
  scripts: readonly FrameScript[]
}

export class RootRow {
  kind: RootKind | null = null
  target = ''
  trigger: string | null = null
  startedBy: string | null = null
  every: Milliseconds | null = null
  callSource: CallSource | null = null
  timing: RootTiming | null = null
  /** Each time that it went idle, ascending. Idleness is noticed up to 40 ms late. */
  idleTimes: readonly EpochMilliseconds[] = NONE
  /** A long timeout may still wake it, although it is idle. */
  lingers = false
  /** The errors and rejections that it left uncaught after a request had failed. */
  uncaught: readonly { time: EpochMilliseconds; afterRequest: string | null; error: string }[] = NONE
  /** When it last started an instruction, sent a request or wrote. */
  lastActive: EpochMilliseconds
  instructions: readonly InstructionRow[] = NONE
  writes: readonly WriteRow[] = NONE
  /** What it changed on screen, or is presumed to have reset, while its work overlapped another root's. These are not among `writes`. */
  shown: readonly WriteRow[] = NONE
  senders: readonly InstructionRow[] = NONE
  /** One of its requests is not a GET, so its writes may be optimistic updates. */
  mayChangeServer = false
  writesExamined = 0
  /** Its `root.started`, or −1, and the last event that named it. */
  position: Position = -1
  lastPosition: Position = -1

  constructor(
    readonly id: string,
    public index: number,
    public start: EpochMilliseconds,
  ) {
    this.lastActive = start
  }

  /** `click button Save`. */
  get name(): string {
    const act = this.trigger === 'input' ? 'typing in' : (this.trigger ?? this.kind ?? '')
    return `${act} ${this.target}`.trim() || this.id
  }

  /** The user began it. */
  get isUsers(): boolean {
    return this.kind === 'interaction' || this.kind === 'navigation'
  }

  /** When it went idle for the last time; null while something of it is pending. */
  get idleAt(): EpochMilliseconds | null {
    const last = this.idleTimes.at(-1)
    return last !== undefined && last >= this.lastActive ? last : null
  }

  /** By start. Worked out at each reading. */
  get requests(): SentRequest[] {
    const sent: SentRequest[] = []
    for (const row of new Set(this.senders))
      for (const request of row.requests) if (request.rootId === this.id) sent.push({ request, row })
    return sent.sort((a, b) => a.request.start - b.request.start)
  }
}

export class PlaceRow {
  writes: readonly WriteRow[] = NONE
  skipped = 0
  unmountedAt = Infinity

  constructor(
    readonly id: string,
    readonly name: string,
    readonly source: string,
    readonly component: string | null,
  ) {}
}

export const WRITE_FLAGS = [
  'unchanged',
  'readFirst',
  'changesIncomplete',
  'afterTimer',
  'replay',
  'inEffect',
  'causeInferred',
  'drawn',
  'announced',
  'control',
  'partial',
  'look',
  'presumed',
] as const
export type WriteFlag = (typeof WRITE_FLAGS)[number]

/** One `state.write`. `RecordingData.valuesOf` decodes its values. */
export class WriteRow {
  afterRequest: string | null = null
  fromReply: 'whole' | 'part' | 'none' | null = null
  basis: Basis | null = null
  /** The type of the Redux action that made it. */
  action: string | null = null
  /** The id of the place whose replacement changed this one. */
  within: string | null = null
  skippedBefore = 0
  callSource: CallSource | null = null
  /** One bit for each of `WRITE_FLAGS`. Read it through `is`. */
  flags = 0

  constructor(
    readonly time: EpochMilliseconds,
    /** Of its event. Eviction changes it. */
    public position: Position,
    readonly place: PlaceRow,
    readonly root: RootRow | null,
    readonly instruction: InstructionRow | null,
  ) {}

  is(flag: WriteFlag): boolean {
    return (this.flags & (1 << WRITE_FLAGS.indexOf(flag))) !== 0
  }
}

/** Whether one expression in the app's code made both. */
export const isSameSite = <Sited extends WriteRow | RequestRow>(
  { callSource: a }: Sited,
  { callSource: b }: Sited,
): boolean => a !== null && a.line === b?.line && a.column === b.column && a.file === b.file

/** Writes that came before their root's request had ended, and the writes that took them back when it failed. */
export interface InferredUpdate {
  /** The request that failed, or else the first. Absent where the work failed before it sent any. */
  sent?: SentRequest
  changes: { write: WriteRow; rollback: WriteRow | null }[]
  rollback?: WriteRow
}

export interface LongFrame {
  start: EpochMilliseconds
  duration: Milliseconds
  scripts: readonly FrameScript[]
  position: Position
}

export interface SourceStatus {
  source: string
  hooked: boolean
  version: string | null
  reason: UnhookedReason | null
  time: EpochMilliseconds
  position: Position
}

export interface ProvokeChange {
  time: EpochMilliseconds
  settings: ProvokeSettings | null
  position: Position
}

export interface SkippedCounts {
  writes: number
  actions: number
  messages: number
}
