import type { EpochMilliseconds, Milliseconds } from '../../../../model/clock'
import type { RootRow } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasSucceeded } from '../../../recording/request-meaning'
import { openSpanOf } from '../../../recording/request-row'
import { type InstructionRow, openPauseOf } from '../../../recording/row'
import { blockersOf } from '../../conflicts/resource-conflicts'
import { attemptOutcome } from '../../network/request-trace'
import { entryOf, groupBy } from '../../shared/statistics'
import { MAX_NEIGHBOURS } from '../access'
import type { Fault } from '../fault'
import { familyOf, heldTime } from '../held-time'
import { type Inspectors, once, type Rule, type Scene } from '../rule'
import { isStatic } from '../traffic'
import { isOpenEnded, SHORTEST_STALL, stallLimit, usualOf } from '../usual'

/** "Far longer" is beyond what would make a stall, and this many times its type's p95. */
const TIMES_THE_P95 = 3
/** For a type of which no instruction has ended. */
const LIMIT_WITH_NO_USUAL: Milliseconds = 30_000

/** In flight far longer than its type's usual, or left an attempt with no terminal. */
export const stuck: Rule = { kind: 'stuck', severity: 'warning', lacks: () => undefined, inspect }

function inspect(scene: Scene): Inspectors {
  const { data, rows } = scene
  const lastGap = data.state.marks.findLast(({ kind }) => kind === 'gap')?.time ?? -Infinity
  const verdicts = new Map<InstructionRow, Fault | null>()
  const overdueOf = (row: InstructionRow): Fault | null =>
    entryOf(verdicts, row, () => overdue(data, row) ?? null)
  /** By the instruction that is committing: those that were dispatched since, and wait for it. */
  const lockedOut = once(() =>
    groupBy(
      rows.filter(({ end }) => end === null),
      (row) => committingBlockerOf(data, row),
    ),
  )

  return {
    unfinished(row) {
      // Its ending may be among the events that were lost.
      if (lastGap >= row.start || lastSeen(data, row) - row.start < SHORTEST_STALL) return undefined
      const waiters = row.writeBackAt === null ? undefined : lockedOut().get(row)
      if (waiters) return deadlock(data, row, waiters)
      if (committingBlockerOf(data, row)) return undefined
      const started = [...familyOf(data, row)].slice(1).filter(({ end }) => end === null)
      if (row.kind === 'action' && isLooping(data, row)) return undefined
      // What it waits for is the one to name.
      if (started.some((child) => openPauseOf(child) || isOpenEnded(data, child) || overdueOf(child)))
        return undefined
      return overdueOf(row) ?? undefined
    },
    row: (row) => (row.end === null ? undefined : leak(scene, row, row.end)),
  }
}

/** An action that polls never ends, and is meant not to. Each turn of its timer is a root of its own. */
function isLooping(data: RecordingData, row: InstructionRow): boolean {
  const { app } = data
  const root = app.root(row.rootId)
  const children = app.childrenOf(row)
  const isActive =
    children.length > 2 && lastSeen(data, row) - children[children.length - 1].start < LIMIT_WITH_NO_USUAL
  const isOwnTick = ({ trigger, startedBy }: RootRow): boolean =>
    trigger === 'timeout' && startedBy === row.rootId
  return (
    isActive ||
    (root !== undefined && app.roots.slice(root.index, root.index + MAX_NEIGHBOURS).some(isOwnTick))
  )
}

function overdue(data: RecordingData, row: InstructionRow): Fault | undefined {
  const { requests } = row
  if (row.partial && requests.every(({ attempts }) => attempts.every(({ terminal }) => terminal)))
    return undefined
  if (openPauseOf(row) || isOpenEnded(data, row)) return undefined
  const until = lastSeen(data, row)
  const age = until - row.start - heldTime(data, row, until)
  const usual = usualOf(data, row.type)
  if (age < (usual ? Math.max(stallLimit(usual), usual.p95 * TIMES_THE_P95) : LIMIT_WITH_NO_USUAL))
    return undefined
  const request = row.kind === 'request' ? requests.at(0) : undefined
  // A body that is still coming, of a type that has never ended, is a stream.
  if (request && ((!usual && hasSucceeded(request)) || isStatic(data, request))) return undefined

  const isQueued = row.waiting !== null || row.conflicts.some(({ waitTime }) => waitTime === null)
  const blockers = isQueued ? blockersOf(row).flatMap((id) => data.row(id) ?? []) : []
  const span = requests.map(openSpanOf).find((open) => open !== null)
  return {
    variant: !usual ? 'stuckAlone' : isQueued ? 'stuckWaiting' : 'stuckRunning',
    remedy: request && 'stuckRequest',
    rows: [row, ...blockers.filter((blocker) => blocker.end === null && blocker !== row)],
    resource: (isQueued ? row.conflicts.at(-1) : undefined)?.resources.at(0) ?? row.resources.at(0),
    facts: {
      age: { ms: age },
      ...(usual && { usual: { ms: usual.p50 } }),
      ...(span && { phase: span.phase }),
    },
    cost: age,
    moments: [
      { row, time: row.start, step: request ? 'began' : 'started' },
      ...(usual ? [{ row, time: row.start + usual.p50, step: 'overdue' } as const] : []),
      ...(span ? [{ row, time: span.phaseSince, step: 'stalled' } as const] : []),
      { row, time: until, step: 'unfinished', fault: true },
    ],
  }
}

/** The instruction that it waits for, if that one has been in its commit since before this was dispatched. */
function committingBlockerOf(data: RecordingData, row: InstructionRow): InstructionRow | undefined {
  if (row.waiting?.kind !== 'resource') return undefined
  const isCommitting = (blocker?: InstructionRow): boolean =>
    blocker?.end === null &&
    (blocker.writeBackAt ?? Infinity) <= row.start &&
    (row.parentId === null
      ? row.start - (blocker.writeBackAt as number) < SHORTEST_STALL
      : row.parentId === blocker.id) &&
    lastSeen(data, row) - row.start >= SHORTEST_STALL
  return blockersOf(row)
    .map((id) => data.row(id))
    .find(isCommitting)
}

function deadlock(data: RecordingData, row: InstructionRow, waiters: InstructionRow[]): Fault {
  const [waiter] = waiters
  const until = lastSeen(data, row)
  return {
    variant: 'deadlock',
    rows: [row, ...waiters],
    resource: waiter.conflicts.at(-1)?.resources.at(0) ?? row.resources.at(0) ?? '?',
    facts: { age: { ms: until - waiter.start } },
    cost: until - row.start,
    inferred: waiter.parentId !== row.id,
    moments: [
      { row, time: row.writeBackAt as number, step: 'committing' },
      { row: waiter, time: waiter.start, step: 'queued', fault: true },
      { row, time: until, step: 'unfinished' },
    ],
  }
}

function leak({ data, later }: Scene, row: InstructionRow, end: EpochMilliseconds): Fault | undefined {
  for (const request of row.requests) {
    const attempt = request.attempts.find(({ terminal }) => terminal === null)
    if (!attempt) continue
    const isOver = !data.isOfLastPage(end)
    // A real request outlives an action that does not await it, and a timeout that does not abort it.
    const mayGoOn = attempt.source === 'measured' && (request.end === null || hasSucceeded(request))
    const isEarly = mayGoOn
      ? lastSeen(data, row) - attempt.start < LIMIT_WITH_NO_USUAL
      : isOver && lastSeen(data, row) - end < SHORTEST_STALL
    const outcome = attemptOutcome(data, row, attempt)
    if ((isEarly || outcome === 'open') && !isOver) later()
    if (isEarly || outcome !== 'leak' || (mayGoOn && request.end !== null)) continue
    return {
      variant: 'leak',
      rows: [row],
      resource: row.resources.at(0),
      facts: { attempt: attempt.number },
      moments: [
        { row, time: attempt.start, step: 'attempted', fault: true },
        { row, time: end, step: 'ended' },
      ],
    }
  }
  return undefined
}

const lastEvents = new WeakMap<RecordingData['table'], Map<EpochMilliseconds, EpochMilliseconds>>()

/** Until when an instruction's page is known to have run: now, or its last event once it is gone. */
function lastSeen(data: RecordingData, row: InstructionRow): EpochMilliseconds {
  const own = data.lastEventTime(row)
  const reload = data.state.marks.find(({ kind, time }) => kind === 'reload' && time > own)?.time
  if (reload === undefined) return data.seenUntil()
  const last = entryOf(
    entryOf(lastEvents, data.table, () => new Map()),
    reload,
    () => {
      let latest = -Infinity
      for (const { firstTime, lastTime, columns } of data.table.segments) {
        if (lastTime < reload) latest = Math.max(latest, lastTime)
        else if (firstTime < reload)
          for (const time of columns.times) if (time < reload && time > latest) latest = time
      }
      return latest
    },
  )
  return Math.max(own, last)
}
