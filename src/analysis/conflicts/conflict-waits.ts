import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { highest } from '../../model/collections'
import type { RecordingData } from '../../recording/recording-data'
import type { ResourceWait, InstructionRow } from '../../recording/row'
import type { Scope, TimeRange } from '../../recording/scope'
import type { InstructionRef } from '../shared/instruction-bar'
import { rankedPage, type Paging } from '../shared/ranked-page'

const MAX_RESOURCES = 8

export interface ConflictWait {
  row: InstructionRow
  conflict: ResourceWait
}

export interface WaitRow {
  waiter: InstructionRef
  blocker: InstructionRef | null
  otherBlockers: number
  resources: string[]
  start: EpochMilliseconds
  /** So far, while `waiting`; null if its end was not recorded. */
  time: Milliseconds | null
  waiting: boolean
  inferred: boolean
}

/** Either one name, or everything but some. */
export type NameFilter = string | { except: string[] }

export interface WaitFilter {
  resource?: NameFilter
  waiter?: NameFilter
  blocker?: NameFilter
  /** When the wait began: from the start, and before the end. */
  began?: TimeRange
}

export function waitsIn(data: RecordingData, scope: Scope): ConflictWait[] {
  const waits: ConflictWait[] = []
  for (const row of data.rowsIn(scope)) for (const conflict of row.conflicts) waits.push({ row, conflict })
  return waits
}

export const isWaiting = (data: RecordingData, { row, conflict }: ConflictWait): boolean =>
  conflict.waitTime === null && data.isInFlight(row)

export function waitTimeOf(data: RecordingData, wait: ConflictWait): Milliseconds | null {
  return isWaiting(data, wait) ? data.endOf(wait.row) - wait.conflict.start : wait.conflict.waitTime
}

/** Each once. A conflict that names none has the one resource '', so that it is still counted and drawn. */
export function resourcesOf({ resources }: ResourceWait): readonly string[] {
  return resources.length === 1 ? resources : resources.length === 0 ? [''] : [...new Set(resources)]
}

/** Of the direct blockers, the one that let go last; those known to use `resource` come first. */
export function lastBlocker(
  data: RecordingData,
  conflict: ResourceWait,
  resource = '',
): InstructionRow | undefined {
  if (conflict.blockers.length === 1) return data.row(conflict.blockers[0])
  const blockers = conflict.blockers.flatMap((id) => data.row(id) ?? [])
  const users = blockers.filter(({ resources }) => resources.includes(resource))
  return highest(users.length > 0 ? users : blockers, 1, (row) => data.endOf(row)).at(0)
}

/** A wait on two resources has a blocker for each, and the one that `filter` asks for is given. */
export function describeWait(data: RecordingData, wait: ConflictWait, filter: WaitFilter = {}): WaitRow {
  const { row, conflict } = wait
  const blockers = passingResources(data, conflict, filter).flatMap(
    (resource) => lastBlocker(data, conflict, resource) ?? [],
  )
  const blocker = highest(blockers, 1, (each) => data.endOf(each)).at(0)
  const id = blocker?.id ?? conflict.blockers.at(-1)
  return {
    waiter: { id: row.id, type: row.type },
    blocker: id === undefined ? null : { id, type: blocker?.type ?? '' },
    otherBlockers: Math.max(0, conflict.blockers.length - 1),
    resources: conflict.resources.slice(0, MAX_RESOURCES),
    start: conflict.start,
    time: waitTimeOf(data, wait),
    waiting: isWaiting(data, wait),
    inferred: conflict.inferred,
  }
}

const passes = (filter: NameFilter | undefined, name: string): boolean =>
  filter === undefined || (typeof filter === 'string' ? name === filter : !filter.except.includes(name))

function passingResources(data: RecordingData, conflict: ResourceWait, filter: WaitFilter): string[] {
  return resourcesOf(conflict).filter(
    (resource) =>
      passes(filter.resource, resource) &&
      (filter.blocker === undefined ||
        passes(filter.blocker, lastBlocker(data, conflict, resource)?.type ?? '')),
  )
}

export function filterWaits(data: RecordingData, waits: ConflictWait[], filter: WaitFilter): ConflictWait[] {
  const { start = -Infinity, end = Infinity } = filter.began ?? {}
  return waits.filter(
    ({ row, conflict }) =>
      conflict.start >= start &&
      conflict.start < end &&
      passes(filter.waiter, row.type) &&
      passingResources(data, conflict, filter).length > 0,
  )
}

export function conflictList(
  data: RecordingData,
  args: Scope & Paging & WaitFilter & { order?: 'newest' | 'longest' },
): { total: number; rows: WaitRow[] } {
  return rankedPage(
    filterWaits(data, waitsIn(data, args), args),
    args,
    (wait) => (args.order === 'longest' ? (waitTimeOf(data, wait) ?? -1) : wait.conflict.start),
    (wait) => describeWait(data, wait, args),
  )
}
