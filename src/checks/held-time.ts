import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { RecordingData } from '../recording/recording-data'
import { provokedDelay } from '../recording/request-row'
import type { InstructionRow } from '../recording/row'
import { overlap, type TimeRange } from '../recording/scope'
import { firstIndex } from '../model/collections'

/** Provoking holds no reply for longer. */
const LONGEST_HOLD: Milliseconds = 10_000

const holds = new WeakMap<RecordingData, { revision: number; ranges: TimeRange[] }>()

/** When some reply was being held: in order, and apart. */
function holdsOf(data: RecordingData): TimeRange[] {
  let known = holds.get(data)
  if (known?.revision !== data.revision) {
    const ranges: TimeRange[] = []
    for (const { start, delay } of [...data.app.provoked.values()].sort((a, b) => a.start - b.start)) {
      const [last, end] = [ranges.at(-1), start + (delay ?? LONGEST_HOLD)]
      if (last && start <= last.end) last.end = Math.max(last.end, end)
      else ranges.push({ start, end })
    }
    holds.set(data, (known = { revision: data.revision, ranges }))
  }
  return known.ranges
}

export function provokedTimeIn(data: RecordingData, range: TimeRange): Milliseconds {
  const ranges = holdsOf(data)
  let total = 0
  for (
    let index = firstIndex(ranges, ({ end }) => end > range.start);
    ranges[index]?.start < range.end;
    index++
  )
    total += overlap(range, ranges[index].start, ranges[index].end)
  return total
}

/** Every held reply counts for an instruction that is not a request, since it may await another's promise or lock. */
export function heldTime(data: RecordingData, row: InstructionRow, until: EpochMilliseconds): Milliseconds {
  const range = { start: row.start, end: until }
  const provoked =
    row.kind === 'request'
      ? row.requests.reduce((sum, request) => sum + provokedDelay(request, until), 0)
      : provokedTimeIn(data, range)
  const pauses = data.app.familyOf(row).flatMap((member) => member.pauses)
  return pauses.reduce((sum, { start, end }) => sum + overlap(range, start, end ?? until), provoked)
}
