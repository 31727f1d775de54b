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
  if (changing.length === 0) return
  const updates = new Map<InstructionRow, InferredUpdate>()
  const writes = root.writes.slice(Math.max(0, root.writesExamined - LOOK_BACK))
  root.writesExamined = root.writes.length

  for (const write of writes) {
    if (write.is('unchanged') || write.within !== null) continue
    const sent = requestAhead(write, changing, context)
    if (!sent) continue
    const values = writtenValues(context.table, write)
    const { name } = write.place
    if (mayBeBusyFlag(name, values.before, values.after) || isNotice(name, values.after)) continue
    const rollback = rollbackOf(write, values, sent, changing, context)
    // What a page writes as it loads is set-up, and not an optimistic update.
    if (rollback === 'flag' || (!rollback && (root.kind === 'load' || sent.request.thirdParty))) continue
    const owner = ownerOf(write, sent.row, context)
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
  const { request } = sent
  const own = sent.row.kind === 'request' ? sent.row : undefined
  row.rolledBackAt = rollback.time
  row.rollbackReason = own?.error ?? request.error ?? `HTTP ${request.status}`
  row.error ??= row.rollbackReason
  const unanswered = wasCancelled(request) ? 'cancelled' : (classOfText(request.error) ?? 'network')
  row.reasonClass =
    own?.reasonClass ?? classOfStatus(request.status ?? 0) ?? (request.status ? 'other' : unanswered)
}
