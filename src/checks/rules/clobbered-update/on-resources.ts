import type { EpochMilliseconds } from '../../../model/clock'
import type { Position } from '../../../recording/event-table'
import type { InstructionRow } from '../../../recording/row'
import { entryOf, firstIndex } from '../../../model/collections'
import { byAge, ByResource, hasLanded, keyOf, MAX_NEIGHBOURS, onlyReads, positionsOfType } from '../../access'
import type { Fault } from '../../fault'
import { once, type Scene } from '../../rule'
import { sameRecord, separateFields, type Shape, shapeOf } from './snapshot-shape'

const APPLIED = 'optimistic.applied'
const ROLLED_BACK = 'optimistic.rolled_back'
/** `front-cpu` names the winner only in the loser's reason. */
const WINNER = /latest strategy: (?:new instruction|superseded by) (\S+)/
/** Stands for the resource of instructions whose resources were not recorded. */
const UNNAMED = ''

interface Change {
  row: InstructionRow
  time: EpochMilliseconds
  eventType: string
  /** This is its event's position, which is looked up only to break a tie. */
  position?: Position
}

interface Victim {
  update: Change
  resource?: string
  inferred?: boolean
}

const application = (row: InstructionRow): Change | undefined =>
  row.appliedAt === null || row.updateInferred ? undefined : { row, time: row.appliedAt, eventType: APPLIED }
const rollback = (row: InstructionRow): Change | undefined =>
  row.rolledBackAt === null ? undefined : { row, time: row.rolledBackAt, eventType: ROLLED_BACK }

/** A rollback restored a snapshot from before a later update of the same resource. */
export function onResources({ data, rows }: Scene): (row: InstructionRow) => Fault | undefined {
  const updates = once(() => indexUpdates(rows))

  /** `front-cpu` counts whole milliseconds, so the order of recording breaks ties. */
  function precedes(a: Change, b: Change): boolean {
    if (a.time !== b.time) return a.time < b.time
    return positionOf(a) < positionOf(b)
  }
  const positionOf = (change: Change): Position =>
    (change.position ??= positionsOfType(data, change.row, change.eventType)[0])

  // In a pile-up each instruction is compared with hundreds, so what is read of it is kept.
  const rollbacks = new Map(rows.flatMap((row) => rollback(row) ?? []).map((one) => [one.row, one]))
  const shapes = new Map<InstructionRow, Shape>()
  const snapshotOf = (row: InstructionRow): Shape =>
    entryOf(shapes, row, () => shapeOf(keyOf(data.payloadOf(row, APPLIED), 'snapshot')))

  function withoutSurvivors(undone: InstructionRow, later: Victim[]): Victim[] {
    const reapplied = keyOf(data.payloadOf(undone, ROLLED_BACK), 'reapplied')
    if (!Array.isArray(reapplied)) {
      const restored = snapshotOf(undone)
      return later.filter(({ update }) => !separateFields(restored, snapshotOf(update.row)))
    }
    // A pipeline that reapplies pending updates also commits beneath them, which renews their snapshots.
    const survivors = new Set(reapplied)
    return later.filter(({ update }) => update.eventType === APPLIED && !survivors.has(update.row.id))
  }

  function victimsOf(applied: Change, undone: Change): Victim[] {
    const { row } = applied
    const found = new Map<InstructionRow, Victim>()
    const consider = (update: Change, resource?: string, inferred?: boolean): void => {
      if (update.row === row || found.has(update.row)) return
      if (!precedes(applied, update) || !precedes(update, undone)) return
      const ownRollback = rollbacks.get(update.row)
      if (ownRollback && precedes(ownRollback, undone)) return
      if (inferred && !sameRecord(snapshotOf(row), snapshotOf(update.row))) return
      if (update.eventType === APPLIED || byAge(row, update.row) < 0)
        found.set(update.row, { update, resource, inferred })
    }
    const winner = data.row(WINNER.exec(row.error ?? '')?.[1] ?? '')
    const won = winner && application(winner)
    if (won)
      consider(
        won,
        row.resources.find((id) => winner.resources.includes(id)),
      )
    for (const resource of row.resources.length > 0 ? row.resources : [UNNAMED]) {
      const all = updates().get(row, resource) ?? []
      const first = firstIndex(all, ({ time }) => time >= applied.time)
      for (const update of all.slice(first, first + MAX_NEIGHBOURS)) {
        if (update.time > undone.time) break
        if (resource === UNNAMED) consider(update, undefined, true)
        else consider(update, resource)
      }
    }
    return found.size > 0 ? withoutSurvivors(row, [...found.values()]) : []
  }

  return (row) => {
    const undone = rollbacks.get(row)
    const applied = undone && application(row)
    if (!undone || !applied) return undefined
    const victims = victimsOf(applied, undone)
    return victims.length > 0 ? describe(applied, undone, victims) : undefined
  }
}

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

function describe(applied: Change, undone: Change, victims: Victim[]): Fault {
  const { row } = applied
  const [{ update: victim, resource, inferred }] = victims
  return {
    variant: row.reasonClass === 'superseded' ? 'clobberedByLatest' : 'clobbered',
    rows: [row, ...victims.map(({ update }) => update.row)],
    resource,
    facts: {},
    inferred,
    moments: [
      { row, time: applied.time, step: 'applied' },
      { row: victim.row, time: victim.time, step: victim.eventType === APPLIED ? 'applied' : 'landed' },
      { row, time: undone.time, step: 'erased', fault: true },
    ],
  }
}
