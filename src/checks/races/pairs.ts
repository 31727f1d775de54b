// Which changes overlapped: two roots met in one place, and the one that had waited wrote last.
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { groupBy } from '../../model/collections'
import { isSameSite, type WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { RequestRow } from '../../recording/request-row'
import { hasFailed, isRead, isSameRequest } from '../../recording/request-meaning'
import { MAX_NEIGHBOURS } from '../access'
import { requestTypeOf } from '../traffic'
import { askedAt, indexAmong, isLate, isSameTurn } from '../write-order'
import { Change } from './change'

/** When a timeout was set is not recorded, so it is taken to have waited for no longer than this. */
const MAX_TIMEOUT: Milliseconds = 10_000
/** Of the writes that make up one change, and of the roots that one late change is compared with. */
const MAX_COMPARED = 20

export interface Pair {
  data: RecordingData
  /** A's late change. */
  late: Change
  /** What B had done to the same place since A began. */
  other: Change
  /** What A itself did to the place before that, as with an optimistic update or a busy flag. */
  earlier: Change | undefined
  /** When A asked for what it now writes. */
  setOut: EpochMilliseconds
  /** B came second, so that a patient user would have seen its change last. */
  isOtherNewer: boolean
  /** Both follow replies to one kind of request. */
  areRivals: boolean
}

export const areAlike = (a: RequestRow, b: RequestRow): boolean =>
  requestTypeOf(a) === requestTypeOf(b) || (isSameSite(a, b) && isRead(a) === isRead(b))

/** The pairs in which `write` begins the late change, the latest first. */
export function pairsAt(data: RecordingData, write: WriteRow): Pair[] {
  const { root, place } = write
  const { writes } = place
  if (!root || !isLate(write) || writes.length < 2 || place.unmountedAt <= write.time) return []
  const index = indexAmong(writes, write)
  if (index === 0 || isSameTurn(writes[index - 1], write)) return []
  const began = Math.max(root.start, write.afterRequest === null ? write.time - MAX_TIMEOUT : -Infinity)
  let from = index
  while (from > Math.max(0, index - MAX_NEIGHBOURS) && writes[from - 1].time >= began) from--
  const since = writes.slice(from, index)
  const others = since.filter((one) => one.root !== root && isIntended(one)).reverse()
  if (others.length === 0) return []

  const run = writes.slice(index, index + MAX_COMPARED)
  const end = run.findIndex((next) => !isSameTurn(next, write))
  const late = new Change(data, end < 0 ? run : run.slice(0, end))
  const own = since.filter((one) => one.root === root).slice(0, MAX_COMPARED)
  const earlier = own.length > 0 ? new Change(data, own) : undefined
  return [...groupBy(others, (one) => one.root).values()]
    .slice(0, MAX_COMPARED)
    .map((same) => pairOf(data, late, new Change(data, same.slice(0, MAX_COMPARED).reverse()), earlier))
}

/** A clock that ticks in a place, or a cache that fills it first, means to be overwritten. */
function isIntended({ root, afterRequest }: WriteRow): boolean {
  return root !== null && (afterRequest !== null || root.isUsers || root.kind === 'message')
}

function pairOf(data: RecordingData, late: Change, other: Change, earlier: Change | undefined): Pair {
  const [request, rival] = [late.reply?.request, other.reply?.request]
  const areRivals = request !== undefined && rival !== undefined && areAlike(request, rival)
  const isOneQuestion = request !== undefined && rival !== undefined && isSameRequest(request, rival)
  const setOut = areRivals && !isOneQuestion ? firstAskedAt(data, late, request) : lastAskedAt(data, late)
  // Of two replies to one question, the one that was asked for last is the newer, whoever asked.
  const isOtherNewer =
    (isOneQuestion || other.root.start > late.root.start) && askedAt(data, other.last) > setOut
  return { data, late, other, earlier, setOut, isOtherNewer, areRivals }
}

function lastAskedAt(data: RecordingData, { reply, first, root }: Change): EpochMilliseconds {
  if (reply) return askedAt(data, first)
  return first.afterRequest === null ? root.start : Infinity
}

/** A read that was retried, or that waited for an earlier read, asks a question as old as the first. */
function firstAskedAt(data: RecordingData, late: Change, request: RequestRow): EpochMilliseconds {
  const { root } = late
  if (!isRead(request) || root.kind === 'timer' || request.rootId !== root.id) return lastAskedAt(data, late)
  let first = request
  for (let left = MAX_COMPARED; left > 0 && !first.afterTimer; left--) {
    const before = data.app.request(first.afterRequest)?.request
    if (!before || !isRead(before) || hasFailed(before) || before.rootId !== root.id) break
    first = before
  }
  const tried = root.requests.find((sent) => hasFailed(sent.request) && isSameRequest(sent.request, request))
  return root.kind === 'load' || !tried ? first.start : Math.min(first.start, tried.request.start)
}
