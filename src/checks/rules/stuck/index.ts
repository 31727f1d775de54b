import type { RootRow } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasSucceeded } from '../../../recording/request-meaning'
import { openSpanOf } from '../../../recording/request-row'
import { type InstructionRow, openPauseOf } from '../../../recording/row'
import { blockersOf } from '../../../recording/conflict-waits'
import { entryOf, groupBy } from '../../../model/collections'
import { MAX_NEIGHBOURS } from '../../access'
import type { Fault } from '../../fault'
import { heldTime } from '../../held-time'
import { type Inspectors, once, type Rule, type Scene } from '../../rule'
import { isStatic } from '../../traffic'
import { isOpenEnded, SHORTEST_STALL, stallLimit, usualOf } from '../../usual'
import { LIMIT_WITH_NO_USUAL, lastSeen } from './last-seen'
import { committingBlockerOf, deadlock } from './deadlock'
import { leak } from './leak'

/** "Far longer" is beyond what would make a stall, and this many times its type's p95. */
const TIMES_THE_P95 = 3

export const stuck: Rule = { kind: 'stuck', severity: 'warning', lacks: () => undefined, inspect }

function inspect(scene: Scene): Inspectors {
  const { data, rows } = scene
  const lastGap =
    data.state.marks.findLast((mark) => mark.kind === 'gap' && mark.cause !== 'unended')?.time ?? -Infinity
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
      const started = data.app
        .familyOf(row)
        .slice(1)
        .filter(({ end }) => end === null)
      if (row.kind === 'action' && isLooping(data, row)) return undefined
      // If it waits for a child that is itself overdue or paused, the child is the one to name.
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
