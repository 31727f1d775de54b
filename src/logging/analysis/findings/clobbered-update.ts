import type { EpochMilliseconds } from '../../../cpu/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { entryOf } from '../statistics'
import { isPlainObject } from '../value-diff'
import {
  byAge,
  ByResource,
  firstIndex,
  hasLanded,
  keyOf,
  MAX_NEIGHBOURS,
  onlyReads,
  positionsOfType,
} from './access'
import { type Check, type Fault, unchecked } from './finding'

const APPLIED = 'optimistic.applied'
const ROLLED_BACK = 'optimistic.rolled_back'
/** `front-cpu` names the winner only in the loser's reason. */
const WINNER = /latest strategy: (?:new instruction|superseded by) (\S+)/
/** Stands for the resource of instructions whose resources were not recorded. */
const UNNAMED = ''

/** An instant in an instruction's life. */
interface Change {
  row: InstructionRow
  time: EpochMilliseconds
  eventType: string
}

interface Victim extends Change {
  resource?: string
  inferred?: boolean
}

const application = (row: InstructionRow): Change | undefined =>
  row.appliedAt === null ? undefined : { row, time: row.appliedAt, eventType: APPLIED }
const rollback = (row: InstructionRow): Change | undefined =>
  row.rolledBackAt === null ? undefined : { row, time: row.rolledBackAt, eventType: ROLLED_BACK }

/** A rollback restored a snapshot from before a later update of the same resource. */
export function clobberedUpdates(data: RecordingData): Check {
  const optimistic = data.rows.filter(({ appliedAt }) => appliedAt !== null)
  if (optimistic.length === 0) return unchecked('optimistic')
  const updates = indexUpdates(data.rows)

  /** `front-cpu` counts whole milliseconds, so the order of recording breaks ties. */
  function precedes(a: Change, b: Change): boolean {
    if (a.time !== b.time) return a.time < b.time
    return positionsOfType(data, a.row, a.eventType)[0] < positionsOfType(data, b.row, b.eventType)[0]
  }

  const snapshots = new Map<InstructionRow, unknown>()
  const snapshotOf = (row: InstructionRow): unknown =>
    entryOf(snapshots, row, () => keyOf(data.payloadOf(row, APPLIED), 'snapshot'))

  function withoutSurvivors(undone: InstructionRow, later: Victim[]): Victim[] {
    const reapplied = keyOf(data.payloadOf(undone, ROLLED_BACK), 'reapplied')
    if (!Array.isArray(reapplied))
      return later.filter(({ row }) => !separateFields(snapshotOf(undone), snapshotOf(row)))
    // A pipeline that reapplies pending updates also commits beneath them, which renews their snapshots.
    const survivors = new Set(reapplied)
    return later.filter(({ row, eventType }) => eventType === APPLIED && !survivors.has(row.id))
  }

  function victimsOf(applied: Change, undone: Change): Victim[] {
    const { row } = applied
    const found = new Map<InstructionRow, Victim>()
    const consider = (update: Victim): void => {
      if (update.row === row || found.has(update.row)) return
      if (!precedes(applied, update) || !precedes(update, undone)) return
      const ownRollback = rollback(update.row)
      if (ownRollback && precedes(ownRollback, undone)) return
      if (update.inferred && !sameRecord(snapshotOf(row), snapshotOf(update.row))) return
      if (update.eventType === APPLIED || byAge(row, update.row) < 0) found.set(update.row, update)
    }
    const winner = data.row(WINNER.exec(row.error ?? '')?.[1] ?? '')
    const won = winner && application(winner)
    if (won) consider({ ...won, resource: row.resources.find((id) => winner.resources.includes(id)) })
    for (const resource of row.resources.length > 0 ? row.resources : [UNNAMED]) {
      const all = updates.get(row, resource) ?? []
      const first = firstIndex(all, ({ time }) => time >= applied.time)
      for (const update of all.slice(first, first + MAX_NEIGHBOURS)) {
        if (update.time > undone.time) break
        consider(resource === UNNAMED ? { ...update, inferred: true } : { ...update, resource })
      }
    }
    return found.size > 0 ? withoutSurvivors(row, [...found.values()]) : []
  }

  return {
    missing: optimistic.some(({ resources }) => resources.length > 0) ? null : 'someResources',
    inspect(row) {
      const undone = rollback(row)
      const applied = undone && application(row)
      if (!undone || !applied) return undefined
      const victims = victimsOf(applied, undone)
      return victims.length > 0 ? describe(applied, undone, victims) : undefined
    },
  }
}

/** When each instruction changed each resource: at its optimistic update, else at its commit. */
function indexUpdates(rows: readonly InstructionRow[]): ByResource<Change> {
  const updates = new ByResource<Change>()
  for (const row of rows) {
    const applied = application(row)
    if (applied && row.resources.length === 0) updates.add(row, UNNAMED, applied)
    for (const resource of row.resources) {
      if (applied) updates.add(row, resource, applied)
      else if (hasLanded(row) && !onlyReads(row, resource))
        updates.add(row, resource, { row, time: row.end, eventType: 'instruction.committed' })
    }
  }
  updates.sort((a, b) => a.time - b.time)
  return updates
}

const isIdKey = (key: string): boolean => /^id$|Id$|_id$/.test(key)

/** Each snapshot holds single fields, and no field is in both: restoring one leaves the other alone. */
function separateFields(a: unknown, b: unknown): boolean {
  if (!isPlainObject(a) || !isPlainObject(b)) return false
  if (typeof a.field === 'string' && typeof b.field === 'string') return a.field !== b.field
  const [ours, theirs] = [a, b].map((snapshot) => Object.keys(snapshot).filter((key) => !isIdKey(key)))
  const isFlat = [a, b].every((snapshot) => !Object.values(snapshot).some(isPlainObject))
  return isFlat && ours.length > 0 && theirs.length > 0 && !ours.some((key) => theirs.includes(key))
}

/** Snapshots of one shape with the same ids are taken to be of one record. */
function sameRecord(a: unknown, b: unknown): boolean {
  if (!isPlainObject(a) || !isPlainObject(b)) return false
  const keys = Object.keys(a)
  const ids = keys.filter(isIdKey)
  const sameShape = keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key))
  return sameShape && ids.length > 0 && ids.every((key) => a[key] === b[key])
}

function describe(applied: Change, undone: Change, victims: Victim[]): Fault {
  const { row } = applied
  const [victim] = victims
  return {
    variant: row.reasonClass === 'superseded' ? 'clobberedByLatest' : 'clobbered',
    rows: [row, ...victims.map((one) => one.row)],
    resource: victim.resource,
    facts: {},
    inferred: victim.inferred,
    moments: [
      { row, time: applied.time, step: 'applied' },
      { row: victim.row, time: victim.time, step: victim.eventType === APPLIED ? 'applied' : 'landed' },
      { row, time: undone.time, step: 'erased', fault: true },
    ],
  }
}
