import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { RecordingData } from '../../../recording/recording-data'
import type { InstructionRow } from '../../../recording/row'
import { entryOf } from '../../../model/collections'

export const LIMIT_WITH_NO_USUAL: Milliseconds = 30_000

const lastEvents = new WeakMap<RecordingData['table'], Map<EpochMilliseconds, EpochMilliseconds>>()

/** Until when an instruction's page is known to have run: now, or its last event once it is gone. */
export function lastSeen(data: RecordingData, row: InstructionRow): EpochMilliseconds {
  const own = data.lastEventTime(row)
  const reload = data.state.marks.find(({ kind, time }) => kind === 'reload' && time > own)?.time
  if (reload === undefined) return data.seenUntil()
  const last = entryOf(
    entryOf(lastEvents, data.table, () => new Map()),
    reload,
    () => {
      let latest = -Infinity
      for (const { firstTime, lastTime, columns } of data.table.segments) {
        if (lastTime < reload) latest = Math.max(latest, lastTime)
        else if (firstTime < reload)
          for (const time of columns.times) if (time < reload && time > latest) latest = time
      }
      return latest
    },
  )
  return Math.max(own, last)
}
