import type { Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { overlap, type TimeRange } from '../../recording/scope'
import { type Activity, isWait, layersOf, sharesOf } from './activities'
import { findingsInvolving } from '../../checks/report'
import { crowding } from './crowd'
import type { Reach } from '../shared/instants'
import { barOf, type InstructionBar, type InstructionRef, refOf } from '../shared/instruction-bar'
import { blockerChain } from '../conflicts/resource-conflicts'
import { blockersOf } from '../../recording/conflict-waits'
import { highest } from '../../model/collections'

const CHAIN_ENDS = 4
const MAX_NAMED = 3
const MAX_SHARED = 500

export interface Holder extends InstructionRef {
  held: Milliseconds
  doing: Activity | null
}

export interface Blocking {
  /** From the instruction back to the root. Of a long chain, only both ends. */
  chain: InstructionBar[]
  skipped: number
  direct: InstructionRef[]
  missing: number
  root: Holder | null
  /** The root itself waited, for an instruction that is not in the recording. */
  rootIsCut: boolean
  /** Of the instructions ahead of it, this one ran for the longest part of its wait. */
  holder: Holder | null
  /** The holder was the only one to hold the resources that it waited for. */
  soleHolder: boolean
  slotHolders: Holder[]
  heldUp: { count: number; first: InstructionRef[] }
}

export function blockingOf(data: RecordingData, row: InstructionRow, reach: Reach): Blocking {
  const runOf = (other: InstructionRow): TimeRange => ({
    start: other.issuedAt ?? other.executingAt ?? (other.hasStages ? reach(other) : other.start),
    end: reach(other),
  })
  const heldIn = (range: TimeRange, other: InstructionRow): Milliseconds => {
    const { start, end } = runOf(other)
    return overlap(range, start, end)
  }
  function holderIn(range: TimeRange, other: InstructionRow): Holder {
    const run = runOf(other)
    const within = { start: Math.max(range.start, run.start), end: Math.min(range.end, run.end) }
    const share = sharesOf(layersOf(data, other, run.end), within).find(({ activity }) => !isWait(activity))
    return { ...refOf(other), held: heldIn(range, other), doing: share?.activity ?? null }
  }
  const longestIn = (range: TimeRange, rows: readonly InstructionRow[], limit: number): Holder[] =>
    highest(rows, limit, (other) => heldIn(range, other) || null).map((other) => holderIn(range, other))

  const waitEnd = row.issuedAt ?? row.executingAt ?? reach(row)
  const wait = { start: row.start, end: waitEnd }
  const slotWait = row.waiting?.kind === 'slot' ? waitEnd - row.waiting.since : (row.slotWait ?? 0)
  const rivals = slotWait > 0 ? data.rows.filter(({ pipeline }) => pipeline === row.pipeline) : []

  const chain = blockerChain(data, row)
  const root = chain.slice(1).at(-1)
  const skipped = Math.max(0, chain.length - 2 * CHAIN_ENDS)
  const direct = blockersOf(row).flatMap((id) => data.row(id) ?? [])
  const holders = aheadOf(data, row).filter((other) => heldIn(wait, other) > 0)
  const heldUp = data.rows.filter(({ conflicts }) =>
    conflicts.some(({ blockers }) => blockers.includes(row.id)),
  )
  return {
    chain: root ? chain.toSpliced(CHAIN_ENDS, skipped).map((link) => barOf(data, link, reach(link))) : [],
    skipped,
    direct: highest(direct, MAX_NAMED, reach).map(refOf),
    missing: blockersOf(row).length - direct.length,
    root: root ? holderIn(runOf(root), root) : null,
    rootIsCut: root !== undefined && blockersOf(root).some((id) => !data.row(id)),
    holder: longestIn(wait, holders, 1).at(0) ?? null,
    soleHolder: holders.length === 1 && direct.includes(holders[0]),
    slotHolders: longestIn({ start: waitEnd - slotWait, end: waitEnd }, rivals, MAX_NAMED),
    heldUp: { count: heldUp.length, first: heldUp.slice(0, MAX_NAMED).map(refOf) },
  }
}

function aheadOf(data: RecordingData, row: InstructionRow): InstructionRow[] {
  const found = new Set([row])
  for (const waiter of found) {
    for (const id of blockersOf(waiter)) found.add(data.row(id) ?? row)
  }
  return [...found].slice(1)
}

/** What someone else needs to see the same diagnosis: the instruction, its blockers, its story and its findings. */
export function relatedInstructions(data: RecordingData, { id }: { id: string }): string[] {
  const row = data.row(id)
  if (!row) return []
  const ahead = aheadOf(data, row)
  const correlated = data.rows.filter(
    ({ correlationId }) => correlationId && correlationId === row.correlationId,
  )
  const { root, holder, slotHolders } = blockingOf(data, row, (other) => data.endOf(other))
  const named = [root ?? [], holder ?? [], slotHolders].flat()
  const caused = data.app.root(row.rootId)?.instructions ?? []
  const crowd = crowding(data, row, layersOf(data, row, data.endOf(row))).map((sent) => sent.row)
  const blamed = findingsInvolving(data, id).flatMap(({ example }) =>
    example.lanes.filter(({ isRoot }) => !isRoot),
  )
  const related = [
    row,
    ...named,
    ...blamed,
    ...caused.slice(0, MAX_SHARED),
    ...crowd.slice(0, MAX_SHARED),
    ...correlated.slice(0, MAX_SHARED),
    ...ahead.slice(0, MAX_SHARED),
  ]
  return [...new Set(related.map((other) => other.id))]
}
