import type { RecordingData } from '../../../recording/recording-data'
import type { EndedRow, InstructionRow } from '../../../recording/row'
import { firstIndex } from '../../../model/collections'
import { isPlainObject } from '../../../model/value-text'
import { diffSides } from '../../../recording/field-diffs'
import {
  acquiredAt,
  byAge,
  ByResource,
  hasLanded,
  holdsForReading,
  keyOf,
  MAX_NEIGHBOURS,
  onlyReads,
} from '../../access'
import type { Fault } from '../../fault'
import { once, type Scene } from '../../rule'

/** An older instruction's result landed after a newer one's on the same resource. */
export function onResources({ data, rows }: Scene): (row: InstructionRow) => Fault | undefined {
  const writers = once(() => writersAmong(rows))

  function overtakers(older: EndedRow, resource: string): EndedRow[] {
    const all = writers().get(older, resource) ?? []
    const found: EndedRow[] = []
    const first = firstIndex(all, (row) => byAge(row, older) > 0)
    const last = Math.min(all.length, first + MAX_NEIGHBOURS)
    for (let index = first; index < last && all[index].start < older.end; index++) {
      const newer = all[index]
      if (newer.end >= older.end) continue
      // A read that only set out once the write was over has seen it.
      const isFresh = (acquiredAt(older) ?? older.start) >= newer.end && onlyReads(older, resource)
      if (!isFresh) found.push(newer)
    }
    return found.sort((a, b) => b.end - a.end)
  }

  return (row) => {
    if (!hasLanded(row)) return undefined
    for (const resource of row.resources) {
      const newer = overtakers(row, resource)
      if (newer.length > 0) return changedNothing(data, row) ? undefined : describe(row, newer, resource)
    }
    return undefined
  }
}

/** A newer read is harmless to land over: it changed nothing that the older result could undo. */
function writersAmong(rows: readonly InstructionRow[]): ByResource<EndedRow> {
  const writers = new ByResource<EndedRow>()
  for (const row of rows) {
    if (!hasLanded(row)) continue
    for (const resource of row.resources) if (!holdsForReading(row, resource)) writers.add(row, resource, row)
  }
  writers.sort(byAge)
  return writers
}

/** Its commit is known to have left the value as it was, as one that compares versions does. */
function changedNothing(data: RecordingData, row: InstructionRow): boolean {
  const changes = keyOf(data.payloadOf(row, 'instruction.committed'), 'changes')
  if (!isPlainObject(changes) || changes.before === undefined || changes.after === undefined) return false
  return diffSides([changes.before, changes.after], 0).total === 0
}

function describe(older: EndedRow, overtakers: EndedRow[], resource: string): Fault {
  const [newer] = overtakers
  return {
    variant: onlyReads(older, resource) && !onlyReads(newer, resource) ? 'staleRead' : 'staleResult',
    rows: [older, ...overtakers],
    resource,
    facts: { late: { ms: older.end - newer.end } },
    moments: [
      { row: older, time: older.start, step: 'started' },
      { row: newer, time: newer.start, step: 'started' },
      { row: newer, time: newer.end, step: 'landed' },
      { row: older, time: older.end, step: 'overwrote', fault: true },
    ],
  }
}
