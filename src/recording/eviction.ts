import type { InstructionRow } from './row'
import type { RowIndex } from './row-index'

/**
 * Marks with 1 the events of the oldest whole instructions, `count` of them at least. Instructions in
 * flight go last: one that is stuck is the oldest, and is what its developer is looking for. So do the events
 * that describe what stays, such as the start of a root that is still at work.
 */
export function chooseEvictions(
  index: RowIndex,
  total: number,
  count: number,
  isInFlight: (row: InstructionRow) => boolean,
): Uint8Array {
  const doomed = new Uint8Array(total)
  const needed = index.app.neededFrom(count)
  let marked = 0
  for (const spares of [true, false]) {
    for (let position = 0; position < total && marked < count; position++) {
      if (doomed[position]) continue
      const row = index.rowAt(position)
      if (spares && (row ? !row.partial && isInFlight(row) : needed.has(position))) continue
      for (const event of row ? index.positionsOf(row) : [position]) doomed[event] = 1
      marked += row ? row.eventCount : 1
    }
  }
  return doomed
}
