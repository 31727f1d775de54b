import type { RecordingData } from './recording-data'

/**
 * Marks with 1 the events of the oldest whole instructions, `count` of them at least. Instructions in
 * flight go last: one that is stuck is the oldest, and is what its developer is looking for.
 */
export function chooseEvictions(data: RecordingData, count: number): Uint8Array {
  const doomed = new Uint8Array(data.table.length)
  let marked = 0
  for (const spareInFlight of [true, false]) {
    for (let position = 0; position < doomed.length && marked < count; position++) {
      if (doomed[position]) continue
      const row = data.rowAt(position)
      if (row && spareInFlight && !row.partial && data.isInFlight(row)) continue
      for (const event of row ? data.positionsOf(row) : [position]) doomed[event] = 1
      marked += row ? row.eventCount : 1
    }
  }
  return doomed
}
