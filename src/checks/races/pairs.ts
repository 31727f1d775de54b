// Which changes overlapped. Nothing here reads a value until two roots have met in one place.
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { groupBy } from '../../model/collections'
import { isSameSite, type RootRow, type WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { RequestRow } from '../../recording/request-row'
import { hasFailed, isRead, isSameRequest } from '../../recording/request-meaning'
import { isSameValue } from '../../recording/written-values'
import { MAX_NEIGHBOURS } from '../access'
import { requestTypeOf } from '../traffic'
import { askedAt, indexAmong, isSameTurn, replyOf } from '../write-order'
import { Change } from './change'

/** When a timeout was set is not recorded, so it is taken to have waited for no longer than this. */
const MAX_TIMEOUT: Milliseconds = 10_000
/** Of the writes that make up one change, and of the roots that one late change is compared with. */
const MAX_COMPARED = 20

export type LateKind = 'replaces' | 'buildsOnCurrent' | 'buildsOnEarlier'

/** A's late change, and what B had done to the same place since A began. */
export interface Pair {
  late: Change
  other: Change
  /** What A itself did to the place before that, as with an optimistic update or a busy flag. */
  earlier: Change | undefined
  /** B came second, so that a patient user would have seen its change last. */
  isOtherNewer: boolean
  /** Both follow replies to one kind of request. */
  areRivals: boolean
}

export const areAlike = (a: RequestRow, b: RequestRow): boolean =>
  requestTypeOf(a) === requestTypeOf(b) || (isSameSite(a, b) && isRead(a) === isRead(b))

/** The pairs in which `write` begins the late change, the latest first. */
export function* pairsAt(data: RecordingData, write: WriteRow): Generator<Pair> {
  const { root, place } = write
  const isLate = write.afterRequest !== null || write.is('afterTimer')
  if (!root || !isLate || place.writes.length < 2 || place.unmountedAt <= write.time) return
  const { writes } = place
  const index = indexAmong(writes, write)
  if (index === 0 || isSameTurn(writes[index - 1], write)) return
  const began = Math.max(root.start, write.afterRequest === null ? write.time - MAX_TIMEOUT : -Infinity)
  let from = index
  while (from > Math.max(0, index - MAX_NEIGHBOURS) && writes[from - 1].time >= began) from--
  const since = writes.slice(from, index)
  const others = since.filter((other) => other.root !== root && isIntended(other))

  let late: Change | undefined
  for (const own of [...groupBy(others.toReversed(), (other) => other.root).values()].slice(
    0,
    MAX_COMPARED,
  )) {
    const [latest] = own
    const setOut = setOutAt(data, write, latest)
    // The request set out after B's change, so its reply knows of that.
    if (latest.time < setOut && write.basis !== 'earlier') continue
    const run = writes.slice(index, index + MAX_COMPARED)
    const end = run.findIndex((next) => !isSameTurn(next, write))
    late ??= new Change(data, end < 0 ? run : run.slice(0, end))
    const other = new Change(data, own.slice(0, MAX_COMPARED).reverse())
    // B has failed too, and has taken its change back.
    if (own.length > 1 && other.followsFailure && other.save && isSameValue(other.before, other.after))
      continue
    const before = since.filter((one) => one.root === root).slice(0, MAX_COMPARED)
    const [reply, otherReply] = [late.reply?.request, other.reply?.request]
    // Of two replies to the same question, the one that was asked for last is the newer, whoever asked.
    const isNewerRoot =
      other.root.start > root.start || (reply && otherReply && isSameRequest(reply, otherReply))
    yield {
      late,
      other,
      earlier: before.length > 0 ? new Change(data, before) : undefined,
      isOtherNewer: Boolean(isNewerRoot) && askedAt(data, latest) > setOut,
      areRivals: reply !== undefined && otherReply !== undefined && areAlike(reply, otherReply),
    }
  }
}

/** A clock that ticks in a place, or a cache that fills it first, means to be overwritten. */
function isIntended({ root, afterRequest }: WriteRow): boolean {
  const kind = root?.kind
  if (!root) return false
  return afterRequest !== null || kind === 'interaction' || kind === 'navigation' || kind === 'message'
}

/** A read that was retried, or that waited for an earlier read, asks a question as old as the first. */
function setOutAt(data: RecordingData, write: WriteRow, other: WriteRow): EpochMilliseconds {
  const root = write.root as RootRow
  const [request, rival] = [write, other].map((one) => replyOf(data, one)?.request)
  if (!request) return write.afterRequest === null ? root.start : Infinity
  const asksOtherwise = rival && isRead(rival) && areAlike(request, rival) && !isSameRequest(rival, request)
  if (!asksOtherwise || !isRead(request) || root.kind === 'timer' || request.rootId !== root.id)
    return askedAt(data, write)
  let first = request
  for (let left = MAX_COMPARED; left > 0 && !first.afterTimer; left--) {
    const before = data.app.request(first.afterRequest)?.request
    if (!before || !isRead(before) || hasFailed(before) || before.rootId !== root.id) break
    first = before
  }
  const tried = root.requests.find((sent) => hasFailed(sent.request) && isSameRequest(sent.request, request))
  return root.kind === 'load' || !tried ? first.start : Math.min(first.start, tried.request.start)
}
