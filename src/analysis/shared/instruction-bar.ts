import type { EpochMilliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'

export interface InstructionRef {
  id: string
  type: string
}

/** An instruction as a bar on a time axis. If it has not ended, `end` is how far it has come. */
export interface InstructionBar extends InstructionRef, TimeRange {
  status: 'committed' | 'failed' | 'cancelled' | 'in-flight' | 'interrupted'
  /** Its start was not recorded: it began at `start` or before. */
  partial: boolean
  /** The six instants that bound the five stages; null where they were not recorded. */
  bounds: EpochMilliseconds[] | null
  rolledBackAt: EpochMilliseconds | null
}

export const refOf = ({ id, type }: InstructionRef): InstructionRef => ({ id, type })

export function barOf(data: RecordingData, row: InstructionRow, end: EpochMilliseconds): InstructionBar {
  const { id, type, start, partial, rolledBackAt } = row
  return {
    id,
    type,
    start,
    end,
    status: statusOf(data, row),
    partial,
    bounds: stageBoundaries(row, end),
    rolledBackAt,
  }
}

function statusOf(data: RecordingData, row: InstructionRow): InstructionBar['status'] {
  if (row.end === null) return data.isInterrupted(row) ? 'interrupted' : 'in-flight'
  return row.status === 'failed' || row.status === 'cancelled' ? row.status : 'committed'
}
