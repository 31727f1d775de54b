import type { Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { entryOf, highest } from '../../model/collections'
import { blockersOf, conflictWaitOf } from '../../recording/conflict-waits'

export interface ResourceConflicts {
  resource: string
  conflictCount: number
  /** This covers the waits that have ended, and is 0 if none has. */
  avgWaitTime: Milliseconds
  involvedInstructions: string[]
}

export interface ChainLink {
  instructionId: string
  instructionType: string
  blockedBy: string[]
  waitTime: Milliseconds
}

export function conflictsByResource(rows: readonly InstructionRow[]): ResourceConflicts[] {
  const totals = new Map<string, { count: number; waits: number; waitTime: Milliseconds; ids: Set<string> }>()
  for (const row of rows) {
    for (const { resources, blockers, waitTime } of row.conflicts) {
      for (const resource of new Set(resources)) {
        const total = entryOf(totals, resource, () => ({
          count: 0,
          waits: 0,
          waitTime: 0,
          ids: new Set<string>(),
        }))
        total.count++
        if (waitTime !== null) total.waits++
        total.waitTime += waitTime ?? 0
        total.ids.add(row.id)
        for (const blocker of blockers) total.ids.add(blocker)
      }
    }
  }
  return [...totals]
    .map(([resource, { count, waits, waitTime, ids }]) => ({
      resource,
      conflictCount: count,
      avgWaitTime: waits && waitTime / waits,
      involvedInstructions: [...ids],
    }))
    .sort((a, b) => b.conflictCount - a.conflictCount)
}

/** From `row` back to the root. Of several blockers it follows the one that let go last. */
export function blockerChain(data: RecordingData, row: InstructionRow): InstructionRow[] {
  const chain = new Set<InstructionRow>()
  for (let link: InstructionRow | undefined = row; link;) {
    chain.add(link)
    const blockers: InstructionRow[] = blockersOf(link).flatMap((id) => data.row(id) ?? [])
    link = highest(blockers, 1, (blocker) => (chain.has(blocker) ? null : data.endOf(blocker))).at(0)
  }
  return [...chain]
}

export function conflictChain(data: RecordingData, id: string): ChainLink[] {
  const row = data.row(id)
  return (row ? blockerChain(data, row) : []).map((link) => ({
    instructionId: link.id,
    instructionType: link.type,
    blockedBy: blockersOf(link),
    waitTime: conflictWaitOf(data, link),
  }))
}
