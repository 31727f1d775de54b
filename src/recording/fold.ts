import { INSTRUCTION_KINDS } from '../model/app-events'
import type { EpochMilliseconds } from '../model/clock'
import type { InstructionStatus, Lock } from '../model/events'
import { detached } from './segment/detached'
import { Field } from './segment/format'
import type { Kind } from './segment/kind'
import { Picker } from './segment/picker'
import { asNumber, asOneOf, type EventCursor } from './event-cursor'
import { foldEnd, foldRollback } from './fold-outcome'
import { foldPhase } from './fold-phase'
import { foldRequestSent, foldRequestSettled } from './fold-request'
import { type InstructionRow, openPauseOf } from './row'
import { appended, LOOK_BACK, recent } from './short-lists'

export type Fold = (row: InstructionRow, event: EventCursor) => void

const CREATED = new Picker(['origin', 'slots', 'pipeline', 'kind', 'parentId', 'rootId'])
const HELD_BACK = new Picker(['reason'])
const QUEUED = new Picker(['waitingFor'])
const CONFLICT = new Picker(['conflictingInstructions', 'conflictingResources', 'waitTime', 'inferred'])

function created(row: InstructionRow, event: EventCursor): void {
  if (!row.partial) return
  const [origin, slots, pipeline, kind, parentId, rootId] = event.payload(CREATED)
  row.partial = false
  row.start = Math.min(event.time, row.end ?? Infinity)
  row.type = event.text(event.instructionType) || row.type
  row.origin = event.text(origin)
  row.slots = asNumber(slots)
  row.pipeline = asNumber(pipeline) ?? 0
  row.kind = asOneOf(INSTRUCTION_KINDS, kind)
  row.parentId = parentId === row.id ? null : event.text(parentId)
  row.rootId = event.text(rootId)
  const claim = event.derived(claimOf, Field.Payload, 'locks')
  if (!claim) return
  row.locks = claim.locks
  row.resources = union(row.resources, claim.resources, event)
}

function claimOf(
  value: unknown,
  event: EventCursor,
): { locks: readonly Lock[]; resources: readonly string[] } | null {
  if (!Array.isArray(value)) return null
  const locks = event.list(value.filter(isLock).map(({ id, mode, strategy }) => ({ id, mode, strategy })))
  return { locks, resources: event.distinct(locks.map(({ id }) => id)) }
}

function isLock(value: unknown): value is Lock {
  const { id, mode, strategy } = (value ?? {}) as Record<string, unknown>
  return typeof id === 'string' && typeof mode === 'string' && typeof strategy === 'string'
}

function reach(row: InstructionRow, status: InstructionStatus): void {
  row.hasStages = true
  row.status = status
}

function queued(row: InstructionRow, event: EventCursor): void {
  const [waitingFor] = event.payload(QUEUED)
  stopWaiting(row, event.time)
  row.hasStages = true
  row.scheduledAt ??= event.time
  row.waiting = { kind: waitingFor === 'slot' ? 'slot' : 'resource', since: event.time }
}

function dequeued(row: InstructionRow, { time }: EventCursor): void {
  stopWaiting(row, time)
  for (const conflict of recent(row.conflicts)) {
    if (!conflict.dequeued) conflict.waitTime = time - conflict.start
    conflict.dequeued = true
  }
}

function stopWaiting(row: InstructionRow, time: EpochMilliseconds): void {
  if (row.waiting === null) return
  const wait = time - row.waiting.since
  row.resourceWait = (row.resourceWait ?? 0) + (row.waiting.kind === 'resource' ? wait : 0)
  row.slotWait = (row.slotWait ?? 0) + (row.waiting.kind === 'slot' ? wait : 0)
  row.waiting = null
}

function leaveQueue(row: InstructionRow, time: EpochMilliseconds): void {
  stopWaiting(row, time)
  for (const conflict of row.conflicts) conflict.waitTime ??= time - conflict.start
}

function conflictDetected(row: InstructionRow, event: EventCursor): void {
  const [blockers, resources, waitTime, inferred] = event.payload(CONFLICT)
  const conflict = {
    start: event.time,
    waitTime: typeof waitTime === 'number' && waitTime > 0 ? waitTime : null,
    dequeued: false,
    blockers: Array.isArray(blockers) ? blockers.filter((id) => typeof id === 'string').map(detached) : [],
    resources: event.strings(resources),
    inferred: inferred === true,
  }
  row.conflicts = appended(row.conflicts, conflict)
  row.resources = union(row.resources, event.distinct(conflict.resources), event)
}

function issued(row: InstructionRow, { time }: EventCursor): void {
  if (row.issuedAt !== null) return
  leaveQueue(row, time)
  if (row.scheduledAt === null) row.resourceWait = row.slotWait = 0
  row.scheduledAt ??= time
  row.issuedAt = time
  if (row.status === 'pending') reach(row, 'issued')
}

function executing(row: InstructionRow, { time }: EventCursor): void {
  row.executions++
  if (row.end !== null || row.executingAt !== null) return
  leaveQueue(row, time)
  row.executingAt = time
  reach(row, 'executing')
}

function responded(row: InstructionRow, event: EventCursor): void {
  if (row.writeBackAt !== null) return
  row.settledAt = event.time - Math.max(0, event.duration ?? 0)
  row.writeBackAt = event.time
  reach(row, 'responded')
}

function applied(row: InstructionRow, { time }: EventCursor): void {
  row.applications++
  row.appliedAt ??= time
}

function paused(row: InstructionRow, event: EventCursor): void {
  const reason = event.text(event.payload(HELD_BACK)[0]) ?? ''
  if (!openPauseOf(row)) row.pauses = appended(row.pauses, { start: event.time, end: null, reason })
}

function resumed(row: InstructionRow, { time }: EventCursor): void {
  const pause = openPauseOf(row)
  if (pause) pause.end = time
}

function retried(row: InstructionRow): void {
  row.retryCount = (row.retryCount ?? 0) + 1
}

const ending =
  (status: 'committed' | 'failed' | 'cancelled'): Fold =>
  (row, event) => {
    if (++row.endings > 1) return
    leaveQueue(row, event.time)
    resumed(row, event)
    foldEnd(row, event, status)
  }

const beforeEnd =
  (fold: Fold): Fold =>
  (row, event) => {
    if (row.end === null) fold(row, event)
  }

function union(known: readonly string[], more: readonly string[], event: EventCursor): readonly string[] {
  if (known === more || more.length === 0 || known.length >= LOOK_BACK) return known
  return known.length === 0 ? more : event.joined(known, more)
}

interface Metadata {
  resources: readonly string[]
  tags: readonly string[]
  priority: number | null
  retryCount: number | null
}

function metadataOf(value: unknown, event: EventCursor): Metadata {
  const { resourceIds, tags, priority, retryCount } = Object(value) as Record<string, unknown>
  return {
    resources: event.distinct(resourceIds),
    tags: event.distinct(tags),
    priority: asNumber(priority),
    retryCount: asNumber(retryCount),
  }
}

function foldMetadata(row: InstructionRow, event: EventCursor): void {
  const metadata = event.derived(metadataOf, Field.Metadata)
  if (!metadata) return
  row.resources = union(row.resources, metadata.resources, event)
  row.tags = union(row.tags, metadata.tags, event)
  row.priority ??= metadata.priority
  row.retryCount = metadata.retryCount ?? row.retryCount
}

const FOLDS = new Map<string, Fold>([
  ['instruction.created', created],
  ['instruction.issued', beforeEnd(issued)],
  ['instruction.executing', executing],
  ['instruction.responded', beforeEnd(responded)],
  ['instruction.committed', ending('committed')],
  ['instruction.failed', ending('failed')],
  ['instruction.cancelled', ending('cancelled')],
  ['instruction.paused', beforeEnd(paused)],
  ['instruction.resumed', resumed],
  ['instruction.retried', retried],
  ['optimistic.applied', applied],
  ['optimistic.rolled_back', foldRollback],
  ['scheduler.instruction_queued', beforeEnd(queued)],
  ['scheduler.instruction_dequeued', dequeued],
  ['scheduler.conflict_detected', conflictDetected],
])

/** These make up `requests`, and wait until that is read. */
export const REQUEST_FOLDS = new Map<string, Fold>([
  ['network.phase', foldPhase],
  ['network.request_sent', foldRequestSent],
  ['network.response_received', foldRequestSettled],
  ['network.error', foldRequestSettled],
])

export interface FoldPlan {
  isPhase: boolean
  isAboutRequest: boolean
  fold: Fold | undefined
  hasOwnMetadata: boolean
  tags: readonly string[]
}

export function planOf({ type, fields, tags }: Kind, event: EventCursor): FoldPlan {
  return {
    isPhase: type === 'network.phase',
    isAboutRequest: REQUEST_FOLDS.has(type),
    fold: FOLDS.get(type),
    hasOwnMetadata: (fields & Field.Metadata) !== 0,
    tags: event.distinct(tags),
  }
}

/** Folds one event into its instruction's row. All but phases must come in time order. */
export function foldEvent(row: InstructionRow, event: EventCursor, plan: FoldPlan): void {
  if (row.partial && !(row.start <= event.time)) row.start = event.time
  row.type ||= event.text(event.instructionType) ?? ''
  row.correlationId ||= detached(event.correlationId)
  if (plan.isAboutRequest) row.outdateRequests()
  if (plan.isPhase) return
  plan.fold?.(row, event)
  if (plan.hasOwnMetadata) foldMetadata(row, event)
  else row.tags = union(row.tags, plan.tags, event)
}
