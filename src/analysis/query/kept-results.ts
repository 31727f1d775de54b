import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'

const MAX_KEPT = 4
const kept = new WeakMap<RecordingData, { id: number; rows: readonly InstructionRow[] }[]>()
let lastId = 0

/**
 * A result is kept for exports, since a live recording moves on behind a paused list and its query then finds other
 * rows.
 */
export function keepResult(data: RecordingData, rows: readonly InstructionRow[]): number {
  kept.set(data, [{ id: ++lastId, rows }, ...(kept.get(data) ?? [])].slice(0, MAX_KEPT))
  return lastId
}

export function keptResult(data: RecordingData, id: number | undefined): string[] | undefined {
  return kept
    .get(data)
    ?.find((result) => result.id === id)
    ?.rows.map((row) => row.id)
}
