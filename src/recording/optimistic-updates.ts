// An ordinary app declares no optimistic updates, so they are worked out from its writes and its requests.
import type { AppIndex } from './app-index'
import type { InferredUpdate, RootRow, SentRequest, WriteRow } from './app-rows'
import { followsSuccessToo, isClearedBySuccess } from './busy-flags'
import type { EventTable } from './event-table'
import { isNotice, mayBeBusyFlag } from './place-names'
import { classOfStatus, classOfText } from './reason-class'
import { hasFailed, hasSucceeded, isRead, isSameTarget, wasCancelled } from './request-meaning'
import type { InstructionRow } from './row'
import { LOOK_BACK } from './short-lists'
import { firstIndex } from '../model/collections'
import { reverses, writtenValues, type WrittenValues } from './written-values'

/** How many neighbouring requests or writes are tried for each write. */
const NEIGHBOURS = 32

interface Context {
  app: AppIndex
  table: EventTable
  rowOf(id: string): InstructionRow | undefined
}

/** Marks the rows of a root's optimistic updates. It can be run again whenever the root has more events. */
export function inferUpdates(root: RootRow, context: Context): void {
  const changing = root.requests.filter(({ request, row }) => !isRead(request) && !isDeclared(row))
  if (changing.length === 0 && !root.instructions.some(({ status }) => status === 'failed')) return
  const updates = new Map<InstructionRow, InferredUpdate>()
  const writes = root.writes.slice(Math.max(0, root.writesExamined - LOOK_BACK))
  root.writesExamined = root.writes.length

  for (const write of writes) {
    if (write.is('unchanged') || write.is('drawn') || write.within !== null) continue
    const sent = requestAhead(write, changing, context)
    const thrower = sent && hasFailed(sent.request) ? undefined : throwerOf(write, context)
    if (!sent && !thrower) continue
    const values = writtenValues(context.table, write)
    const { name } = write.place
    if (mayBeBusyFlag(name, values.before, values.after) || isNotice(name, values.after)) continue
    const undone = thrower && undoingOf(write, values, thrower, context)
    const rollback = undone
      ? { write: undone, failed: sent }
      : sent && rollbackOf(write, values, sent, changing, context)
    // What a page writes as it loads is set-up, and not an optimistic update.
    if (rollback === 'flag' || (!rollback && (root.kind === 'load' || sent?.request.thirdParty !== false)))
      continue
    const owner = undone ? thrower : ownerOf(write, (sent as SentRequest).row, context)
    const update = updates.get(owner) ?? { sent, changes: [] }
    updates.set(owner, update)
    update.changes.push({ write, rollback: rollback?.write ?? null })
    if (rollback) update.sent = rollback.failed
    update.rollback ??= rollback?.write
  }
  for (const [row, update] of updates) {
    context.app.updates.set(row, update)
    for (const { write, rollback } of update.changes) {
      context.app.updateOfWrite.set(write, update)
      if (rollback) context.app.updateOfWrite.set(rollback, update)
    }
    mark(row, update)
  }
}

const isDeclared = (row: InstructionRow): boolean => row.applications > 0 || row.locks !== null

/** The mutation or action that made a write and then failed, as one does that finds `{ ok: false }` in a 200. */
function throwerOf({ instruction, afterRequest }: WriteRow, context: Context): InstructionRow | undefined {
  if (!instruction || afterRequest !== null) return undefined
  return lineageOf(instruction, context).find(
    (row) =>
      row.status === 'failed' &&
      (row.kind === 'mutation' || row.kind === 'action') &&
      !onlyRead(row, context),
  )
}

const onlyRead = (row: InstructionRow, { app }: Context): boolean => {
  const requests = [row, ...app.childrenOf(row)].flatMap((one) => one.requests)
  return requests.length > 0 && requests.every(isRead)
}

function undoingOf(
  write: WriteRow,
  values: WrittenValues,
  thrower: InstructionRow,
  context: Context,
): WriteRow | undefined {
  const { writes } = write.place
  const first = firstIndex(writes, ({ time }) => time >= write.time)
  const undoing = writes
    .slice(first, first + LOOK_BACK)
    .find(
      (later) =>
        later !== write &&
        later.root === write.root &&
        later.time >= thrower.start &&
        takesBack(values, writtenValues(context.table, later), later),
    )
  return undoing && !isClearedBySuccess(write, context) && !followsSuccessToo(undoing, context)
    ? undoing
    : undefined
}

/** The request whose outcome a write anticipates: the next one with no reply between, else one in flight. */
function requestAhead(write: WriteRow, changing: SentRequest[], context: Context): SentRequest | undefined {
  const next = firstIndex(changing, ({ request }) => request.start >= write.time)
  const near = [
    ...changing.slice(next, next + NEIGHBOURS),
    ...changing.slice(Math.max(0, next - NEIGHBOURS), next).reverse(),
  ]
  const possible = near.filter(
    ({ request }) => request.afterRequest === write.afterRequest && (request.end ?? Infinity) >= write.time,
  )
  const { instruction } = write
  return (
    (instruction && possible.find(({ row }) => lineageOf(row, context).includes(instruction))) ??
    possible.at(0)
  )
}

function lineageOf(row: InstructionRow, { rowOf }: Context): InstructionRow[] {
  const lineage = [row]
  for (
    let parent;
    lineage.length < NEIGHBOURS && (parent = rowOf(lineage[lineage.length - 1].parentId ?? ''));
  )
    lineage.push(parent)
  return lineage
}

/** The instruction that made both the write and the request; else the one that made the request. */
function ownerOf({ instruction }: WriteRow, holder: InstructionRow, context: Context): InstructionRow {
  const lineage = lineageOf(holder, context)
  const writers = instruction ? lineageOf(instruction, context) : []
  const shared = lineage.find((row) => writers.includes(row))
  return shared ?? lineage.find(({ kind }) => kind === 'mutation' || kind === 'action') ?? holder
}

/** The write that takes it back after a failure. One that does so after a success shows the place to be a flag. */
function rollbackOf(
  write: WriteRow,
  values: WrittenValues,
  sent: SentRequest,
  changing: SentRequest[],
  context: Context,
): { write: WriteRow; failed: SentRequest } | 'flag' | undefined {
  const { writes } = write.place
  const first = firstIndex(writes, ({ time }) => time >= (sent.request.end ?? Infinity))
  for (const later of writes.slice(first, first + LOOK_BACK)) {
    if (later.root !== write.root || later === write) continue
    const latest = latestTry(sent, later, changing)
    if (hasSucceeded(latest.request) && typeof values.after !== 'boolean') return undefined
    if (!takesBack(values, writtenValues(context.table, later), later)) continue
    if (hasSucceeded(latest.request)) return 'flag'
    const isFlag = isClearedBySuccess(write, context) || followsSuccessToo(later, context)
    return isFlag ? 'flag' : { write: later, failed: latest }
  }
  return undefined
}

function takesBack(applied: WrittenValues, later: WrittenValues, write: WriteRow): boolean {
  if (reverses(applied, later)) return true
  // A counter that goes down by as much as it went up was rolled back, whatever others did to it in between.
  const step = ({ before, after }: WrittenValues): number => Number(after) - Number(before)
  return write.is('readFirst') && typeof applied.after === 'number' && step(applied) === -step(later)
}

/** The request that `write` answers: a failed one that woke it, or else the last retry of `sent` before it. */
function latestTry(sent: SentRequest, write: WriteRow, changing: SentRequest[]): SentRequest {
  const first = firstIndex(changing, ({ request }) => request.start >= sent.request.start)
  const ended = changing
    .slice(first, first + NEIGHBOURS)
    .filter(({ request }) => (request.end ?? Infinity) <= write.time)
  const waker = ended.find(({ request }) => request.id === write.afterRequest && hasFailed(request))
  if (waker) return waker
  return hasFailed(sent.request)
    ? (ended.findLast(({ request }) => isSameTarget(request, sent.request)) ?? sent)
    : sent
}

function mark(row: InstructionRow, { sent, changes, rollback }: InferredUpdate): void {
  row.updateInferred = true
  row.appliedAt = changes[0].write.time
  if (!rollback) return
  row.rolledBackAt = rollback.time
  if (!sent || !hasFailed(sent.request)) return void (row.rollbackReason = row.error)
  const { request } = sent
  const own = sent.row.kind === 'request' ? sent.row : undefined
  row.rollbackReason = own?.error ?? request.error ?? `HTTP ${request.status}`
  row.error ??= row.rollbackReason
  const unanswered = wasCancelled(request) ? 'cancelled' : (classOfText(request.error) ?? 'network')
  row.reasonClass =
    own?.reasonClass ?? classOfStatus(request.status ?? 0) ?? (request.status ? 'other' : unanswered)
}
