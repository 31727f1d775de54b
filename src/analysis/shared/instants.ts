import type { EpochMilliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { entryOf } from '../../model/collections'

/** The time of the nearest event strictly after (1) or before (−1) `time`; null if there is none. */
export function adjacentInstant(
  { table }: RecordingData,
  time: EpochMilliseconds,
  direction: 1 | -1,
): EpochMilliseconds | null {
  const from = time * direction
  let nearest = Infinity
  for (const { firstTime, lastTime, columns } of table.segments) {
    const [near, far] = direction > 0 ? [firstTime, lastTime] : [-lastTime, -firstTime]
    if (near > from) nearest = Math.min(nearest, near)
    else if (far > from) {
      for (const each of columns.times) {
        if (each * direction > from) nearest = Math.min(nearest, each * direction)
      }
    }
  }
  return nearest === Infinity ? null : nearest * direction
}

export type Reach = (row: InstructionRow) => EpochMilliseconds

/**
 * Tells until when an instruction was under way. One that was interrupted was still waiting after its own
 * last event, for as long as its page is known to have lived.
 */
export function reachIn(data: RecordingData): Reach {
  const reloads = data.state.marks.filter(({ kind }) => kind === 'reload').map(({ time }) => time)
  const lastSeen = new Map<EpochMilliseconds, EpochMilliseconds>()
  return (row) => {
    if (row.end !== null) return row.end
    if (!data.isInterrupted(row)) return data.endOf(row)
    const last = data.lastEventTime(row)
    const reload = reloads.find((time) => time > last)
    if (reload === undefined) return data.seenUntil()
    return entryOf(lastSeen, reload, () => adjacentInstant(data, reload, -1) ?? last)
  }
}
