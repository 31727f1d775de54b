import type { InstructionKind } from '../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { InstructionStatus, Lock, ReasonClass, TimedStage, WaitKind } from '../model/events'
import type { Position } from './event-table'
import type { RequestRow } from './request-row'

export interface ResourceWait {
  start: EpochMilliseconds
  waitTime: Milliseconds | null
  dequeued: boolean
  /** Ids of the direct blockers, which may not be in the recording. */
  blockers: readonly string[]
  resources: readonly string[]
  inferred: boolean
}

/** A time for which a query or a mutation was held back, as when the browser is offline. */
export interface Pause {
  start: EpochMilliseconds
  end: EpochMilliseconds | null
  reason: string
}

export const NONE: readonly never[] = []

/** All that the figures need of one instruction. Null always means "not recorded". */
export class InstructionRow {
  type = ''
  correlationId = ''
  /** These three are null in old recordings, and where the source does not tell them. */
  kind: InstructionKind | null = null
  parentId: string | null = null
  rootId: string | null = null
  status: InstructionStatus = 'pending'
  /** Its created event is missing, so it stays out of counts, rates and latencies. */
  partial = true
  /** The created event; for a partial row, its first event. */
  start: EpochMilliseconds = NaN
  end: EpochMilliseconds | null = null

  /** When SCH, EX, RES and WB opened. Read lengths through `stagesOf`. */
  scheduledAt: EpochMilliseconds | null = null
  executingAt: EpochMilliseconds | null = null
  settledAt: EpochMilliseconds | null = null
  writeBackAt: EpochMilliseconds | null = null
  issuedAt: EpochMilliseconds | null = null
  hasStages = false

  resourceWait: Milliseconds | null = null
  slotWait: Milliseconds | null = null
  waiting: { kind: WaitKind; since: EpochMilliseconds } | null = null
  conflicts: readonly ResourceWait[] = NONE
  pauses: readonly Pause[] = NONE

  origin: string | null = null
  resources: readonly string[] = NONE
  locks: readonly Lock[] | null = null
  /** These are the tags of the dispatch and of all its events but network phases. */
  tags: readonly string[] = NONE
  priority: number | null = null
  pipeline = 0
  slots: number | null = null

  appliedAt: EpochMilliseconds | null = null
  rolledBackAt: EpochMilliseconds | null = null
  rollbackReason: string | null = null
  updateInferred = false
  error: string | null = null
  reasonClass: ReasonClass | null = null

  retryCount: number | null = null
  /** How many executing, optimistic.applied and ending events it has: more than one of any is a fault. */
  executions = 0
  applications = 0
  endings = 0

  eventCount = 0
  /** The latest of its events; the recording links each to the one before. */
  lastEvent: Position = -1

  #requests: readonly RequestRow[] | null = NONE
  readonly #foldRequests: ((row: InstructionRow) => void) | undefined

  constructor(
    readonly id: string,
    public index: number,
    foldRequests?: (row: InstructionRow) => void,
  ) {
    this.#foldRequests = foldRequests
  }

  /** Folded when first read. Most events are about requests, and most figures need none of them. */
  get requests(): readonly RequestRow[] {
    if (this.#requests === null) {
      this.#requests = NONE
      this.#foldRequests?.(this)
    }
    return this.#requests
  }

  set requests(requests: readonly RequestRow[]) {
    this.#requests = requests
  }

  /** It has a network event that `requests` does not hold yet. */
  outdateRequests(): void {
    this.#requests = null
  }
}

export type EndedRow = InstructionRow & { end: EpochMilliseconds }

export function durationOf(row: InstructionRow): Milliseconds | null {
  return row.partial || row.end === null ? null : row.end - row.start
}

export function isWhole(row: InstructionRow): row is EndedRow {
  return !row.partial && row.end !== null
}

export function hasLatency(row: InstructionRow): row is EndedRow {
  return isWhole(row) && row.status !== 'cancelled'
}

export function openPauseOf({ pauses }: InstructionRow): Pause | null {
  const last = pauses.at(-1)
  return last?.end === null ? last : null
}

export type StageTimes = Record<TimedStage, Milliseconds>

/**
 * The six instants that bound the five stages: in order, and inside the instruction. An unfinished one is
 * measured up to `now`. Null where the stages were not recorded.
 */
export function stageBoundaries(row: InstructionRow, now?: EpochMilliseconds): EpochMilliseconds[] | null {
  const until = row.end ?? now
  if (row.partial || !row.hasStages || until === undefined) return null
  const end = Math.max(until, row.start)
  const before = (limit: EpochMilliseconds, time: EpochMilliseconds | null): EpochMilliseconds =>
    time === null ? limit : Math.max(row.start, Math.min(limit, time))
  const writeBack = before(end, row.writeBackAt)
  const settled = before(writeBack, row.settledAt)
  const executing = before(settled, row.executingAt)
  return [row.start, before(executing, row.scheduledAt), executing, settled, writeBack, end]
}

/** Exclusive, and summing to the duration. */
export function stagesOf(row: InstructionRow, now?: EpochMilliseconds): StageTimes | null {
  const at = stageBoundaries(row, now)
  return (
    at && { IF: at[1] - at[0], SCH: at[2] - at[1], EX: at[3] - at[2], RES: at[4] - at[3], WB: at[5] - at[4] }
  )
}

export function currentStage(row: InstructionRow): TimedStage | null {
  if (row.writeBackAt !== null) return 'WB'
  if (row.executingAt !== null || row.appliedAt !== null || row.requests.length > 0) return 'EX'
  return row.scheduledAt === null ? null : 'SCH'
}

export function waitOf(row: InstructionRow, now?: EpochMilliseconds): Milliseconds | null {
  const at = stageBoundaries(row, now)
  return at && at[2] - at[1]
}

/** Further attempts of its requests, or the count that its source gave if that is higher. */
export function retriesOf(row: InstructionRow): number | null {
  let retries = row.retryCount
  let further = 0
  for (const { attempts } of row.requests) {
    if (attempts.length > 0) retries = Math.max(retries ?? 0, (further += attempts.length - 1))
  }
  return retries
}

/** It counts in the rollback rate. A rollback proves an apply, even where that was not recorded. */
export function isOptimistic(row: InstructionRow): boolean {
  return !row.partial && (row.appliedAt !== null || row.rolledBackAt !== null)
}
