// How a conflict came out once both roots were idle.
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RootRow, WriteRow } from '../../recording/app-rows'
import { MAX_NEIGHBOURS } from '../access'
import { askedAt, indexAmong, isSameTurn } from '../write-order'
import { Change } from './change'
import { replaces } from './kinds'
import type { Pair } from './pairs'

/** How long a root that is still at work is given to put the value right. */
const PATIENCE: Milliseconds = 10_000
/** A value that is gone this soon was hardly seen. */
export const GLIMPSE: Milliseconds = 16

function settledAt({ late, other }: Pair): EpochMilliseconds {
  const { time } = late.last
  const idleAt = (root: RootRow): EpochMilliseconds =>
    root.idleTimes.find((idle) => idle >= time) ?? (root.idleAt === null ? Infinity : time)
  return Math.min(time + PATIENCE, Math.max(idleAt(late.root), idleAt(other.root)))
}

export function wasPutRight(pair: Pair): boolean {
  const { late, other } = pair
  const { writes } = late.last.place
  const [index, until] = [indexAmong(writes, late.last), settledAt(pair)]
  for (const next of writes.slice(index + 1, index + MAX_NEIGHBOURS)) {
    const isOwn = next.root === late.root || next.root === other.root
    // A long timeout does not keep its root busy, so a notice may go after both have been idle.
    if (next.time > until && !(isOwn && next.is('afterTimer'))) break
    if (next.root && !isSameTurn(next, late.last) && putsRight(pair, next)) return true
  }
  return false
}

function putsRight({ data, late, other }: Pair, write: WriteRow): boolean {
  const next = new Change(data, [write])
  if (next.isBlind || (!next.effect.undoes(late.effect) && !replaces(next))) return false
  if (write.root === other.root) return true
  const isFresh = askedAt(data, write) > other.last.time
  if (write.root === late.root) return !next.isUnchanged && (isFresh || !next.isFromReply)
  return isFresh && (next.reply !== undefined || write.time - late.last.time <= GLIMPSE)
}

/** One of the two roots is still at work, so the recording does not show how it came out. */
export function isUnsettled(pair: Pair): boolean {
  const { data, late, other } = pair
  if (data.seenUntil() >= settledAt(pair)) return false
  const busy = [late.root, other.root].filter((root) => root.idleAt === null)
  // Idleness is noticed a moment late, so a page that closes at once never tells of it. Its requests have ended.
  const awaitsReply = busy.some((root) => root.requests.some(({ request }) => request.end === null))
  return busy.length > 0 && (data.state.live || awaitsReply || mayBeNotice(pair))
}

/** It tells how a save or a failure came out, and a timeout may yet remove it. */
export function mayBeNotice({ late, other }: Pair): boolean {
  const isOutcome = late.followsFailure || !late.followsRead
  const isList = !late.isText && Array.isArray(late.after)
  return isOutcome && !isList && !late.isEmptied && !other.isTyped && !late.last.is('control')
}
