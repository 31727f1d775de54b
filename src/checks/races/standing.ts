import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RootRow, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { MAX_NEIGHBOURS } from '../access'
import { askedAt, indexAmong, isSameTurn } from '../write-order'
import { Change } from './change'
import { isText } from './effect'
import type { Pair } from './pairs'

/** How long a root that is still at work is given to put the value right. */
const PATIENCE: Milliseconds = 10_000
/** A value that a third root replaces this soon was hardly seen. */
const GLIMPSE: Milliseconds = 16

/** Whether A's late change still stands once both roots are idle. Undefined while it is too early to tell. */
export function standsOnceIdle(pair: Pair, data: RecordingData): boolean | undefined {
  const { late, other } = pair
  const { time, place } = late.last
  const roots = [late.root, other.root]
  const idleAt = (root: RootRow): EpochMilliseconds =>
    root.idleTimes.find((idle) => idle >= time) ?? (root.idleAt === null ? Infinity : time)
  const settledAt = Math.min(time + PATIENCE, Math.max(...roots.map(idleAt)))
  const index = indexAmong(place.writes, late.last)
  for (const next of place.writes.slice(index + 1, index + MAX_NEIGHBOURS)) {
    const isOwn = roots.includes(next.root as RootRow)
    // A long timeout does not keep its root busy, so a notice may go after both have been idle.
    if (next.time > settledAt && !(isOwn && next.is('afterTimer'))) break
    if (next.root && !isSameTurn(next, late.last) && putsRight(pair, next, data)) return false
  }
  if (data.seenUntil() >= settledAt) return true
  const busy = roots.filter((root) => root.idleAt === null)
  // Idleness is noticed a moment late, so a page that closes at once never tells of it. Its requests have ended.
  const isAwaitingReply = busy.some((root) => root.requests.some(({ request }) => request.end === null))
  return busy.length > 0 && (data.state.live || isAwaitingReply || mayBeNotice(pair)) ? undefined : true
}

/** It tells how a save or a failure came out, and a timeout may yet remove it. */
export function mayBeNotice({ late, other }: Pair): boolean {
  const isOutcome = late.followsFailure || !late.followsRead
  const isList = !isText(late.last) && Array.isArray(late.after)
  return isOutcome && !isList && !late.isEmptied && !other.isTyped && !late.last.is('control')
}

function putsRight({ late, other }: Pair, write: WriteRow, data: RecordingData): boolean {
  const next = new Change(data, [write])
  if (!next.effect.undoes(late.effect) && !next.replaces) return false
  if (write.root === other.root) return true
  const isFresh = askedAt(data, write) > other.last.time
  if (write.root === late.root) return !next.isUnchanged && (isFresh || !next.isFromReply)
  return isFresh && (next.reply !== undefined || write.time - late.last.time <= GLIMPSE)
}
