import type { Milliseconds } from '../model/clock'
import type { RecordingData } from './recording-data'
import type { InstructionRow } from './row'

export function blockersOf(row: InstructionRow): string[] {
  return [...new Set(row.conflicts.flatMap(({ blockers }) => blockers))]
}

export function conflictWaitOf(data: RecordingData, row: InstructionRow): Milliseconds {
  return row.conflicts.reduce((sum, { start, waitTime }) => sum + (waitTime ?? data.endOf(row) - start), 0)
}
