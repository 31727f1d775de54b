import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { firstIndex } from '../../model/collections'
import type { LongFrame, RootRow, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { Reach } from '../shared/instants'
import { endOfRequest } from './refs'

const LONGEST_DEBOUNCE: Milliseconds = 1000
/** A framework may render in a later task than the write's, which begins within this time. */
const RENDER_DELAY: Milliseconds = 50

/** What a root left on screen, and when. */
export interface Result {
  end: EpochMilliseconds
  /** These leave out what a timer wrote long after the rest, such as a toast going away. */
  writes: WriteRow[]
}

const endOfFrame = ({ start, duration }: LongFrame): EpochMilliseconds => start + duration

/** The long frame that was running at a time, or that began within `slack` after it. */
function frameAt(
  { app: { frames } }: RecordingData,
  time: EpochMilliseconds,
  slack = 0,
): LongFrame | undefined {
  const frame = frames.at(firstIndex(frames, (one) => endOfFrame(one) > time))
  return frame && frame.start <= time + slack ? frame : undefined
}

/**
 * A story ends with the frame that shows its last write. Work that no write waited for, such as analytics, is no
 * part of it. Where no write is known, all of its work is.
 */
export function resultOf(data: RecordingData, root: RootRow, reach: Reach): Result {
  const painted = root.start + (root.timing?.toPaint ?? 0)
  const writes: WriteRow[] = []
  let done = root.start
  let isAnswered = false
  for (const write of root.writes) {
    const reply = data.app.request(write.afterRequest)
    const waitBegan = Math.max(done, painted, (reply && endOfRequest(reply)) ?? 0)
    const waitEnded = frameAt(data, write.time)?.start ?? write.time
    // A timer that was set before the reply and fires after its result, as a spinner's does, adds nothing to it.
    const isLeftOver = isAnswered && write.afterRequest === null
    if (write.is('afterTimer') && (isLeftOver || waitEnded - waitBegan > LONGEST_DEBOUNCE)) continue
    isAnswered ||= write.afterRequest !== null
    writes.push(write)
    done = write.time
  }
  // Until a reply has been written, the user may be waiting for an action, or for whatever is still out.
  const mayBeAwaited = (row: InstructionRow): boolean =>
    writes.length === 0 || row.kind !== 'request' || row.end === null
  if (!isAnswered)
    for (const row of [...root.instructions, ...root.senders])
      if (mayBeAwaited(row)) done = Math.max(done, reach(row))
  // The browser has timed the paint that followed the handler itself.
  if (done <= painted && root.timing) return { end: painted, writes }
  const rendering = done > root.start ? [0, RENDER_DELAY].map((slack) => frameAt(data, done + slack)) : []
  return { end: Math.max(done, ...rendering.map((frame) => (frame ? endOfFrame(frame) : done))), writes }
}
