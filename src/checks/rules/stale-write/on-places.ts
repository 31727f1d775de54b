import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { RootRow, SentRequest, WriteRow } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasFailed, isRead, isSameRequest } from '../../../recording/request-meaning'
import { entryOf } from '../../../model/collections'
import { MAX_NEIGHBOURS } from '../../access'
import type { Actor, Fault, Variant } from '../../fault'
import { remedyForPlace } from '../../library'
import type { Scene } from '../../rule'
import { labelOf, requestTypeOf, rowsOf } from '../../traffic'
import { askedAt, indexAmong, isSameTurn, replyOf } from '../../write-order'
import type { WriteRace } from './race'
import { isSound } from './sound-races'

/** How long a root that is still at work is given to put the value right. */
const PATIENCE: Milliseconds = 10_000
/** A value that a third root replaces this soon was hardly seen. */
const GLIMPSE: Milliseconds = 16

/** A reply was written over what another root had written on newer grounds. */
export function onPlaces(scene: Scene): (write: WriteRow) => Fault | undefined {
  const verdicts = new Map<WriteRow, Fault | null>()
  const judged = (write: WriteRow): Fault | null => {
    const race = raceOf(scene.data, write)
    return race ? entryOf(verdicts, write, () => judge(scene, race) ?? null) : null
  }
  return (write) => {
    const fault = judged(write)
    if (!fault) return undefined
    // All that one late reply set is one fault, and its first write stands for it.
    const own = write.root?.writes ?? []
    const index = indexAmong(own, write)
    const earlier = own.slice(Math.max(0, index - MAX_NEIGHBOURS), index)
    return earlier.some((other) => isSameTurn(other, write) && judged(other)) ? undefined : fault
  }
}

/** Quick, and reads no value. */
function raceOf(data: RecordingData, older: WriteRow): WriteRace | undefined {
  const { root, place, afterRequest } = older
  if (!root || afterRequest === null || place.writes.length < 2 || place.unmountedAt <= older.time)
    return undefined
  const { writes } = place
  const last = indexAmong(writes, older)
  if (writes[last + 1] && isSameTurn(writes[last + 1], older)) return undefined
  let first = last
  while (first > 0 && isSameTurn(writes[first - 1], older)) first--
  if (first === 0 || writes[first - 1].root === root || writes[first - 1].time < root.start) return undefined
  const reply = replyOf(data, older)
  if (!reply || hasFailed(reply.request)) return undefined

  // With three replies in flight, the last writer may itself be stale. What counts is the newest before this one.
  let newer: WriteRow | undefined
  let newerAskedAt = -Infinity
  for (let index = first - 1; index >= Math.max(0, first - MAX_NEIGHBOURS); index--) {
    const other = writes[index]
    if (other.time < root.start || other.root === root || writes[index + 1].skippedBefore > 0) break
    const time = other.root && isIntended(other) ? askedAt(data, other) : -Infinity
    if (time > newerAskedAt) [newer, newerAskedAt] = [other, time]
    if (other.time < reply.request.start && newer) break
  }
  if (!newer || (newer.afterRequest !== null && !replyOf(data, newer))) return undefined
  const race = { older, newer, reply, run: writes.slice(first, last + 1), newerReply: replyOf(data, newer) }
  const olderAskedAt = Math.min(askedAt(data, older), firstAskedAt(data, race))
  return olderAskedAt < newerAskedAt ? { ...race, isAdjacent: writes[first - 1] === newer } : undefined
}

/** A cache that fills a place first, or a clock that ticks in it, means to be overwritten by the reply. */
function isIntended(write: WriteRow): boolean {
  if (write.afterRequest !== null) return true
  const kind = write.root?.kind
  if (write.is('unchanged'))
    return !write.is('readFirst') && (kind === 'interaction' || kind === 'navigation')
  return kind === 'interaction' || kind === 'navigation' || kind === 'message'
}

/** A read that was retried, or that waited for an earlier read, answers a question as old as the first. */
function firstAskedAt(
  data: RecordingData,
  { older, reply, newerReply }: Omit<WriteRace, 'isAdjacent'>,
): EpochMilliseconds {
  const { request } = reply
  const other = newerReply?.request
  const isRival =
    other &&
    isRead(other) &&
    requestTypeOf(other) === requestTypeOf(request) &&
    !isSameRequest(other, request)
  if (!isRival || !isRead(request) || older.root?.kind === 'timer' || request.rootId !== older.root?.id)
    return Infinity
  let { start } = request
  for (let step = request, left = 10; left > 0 && !step.afterTimer; left--) {
    const before = data.app.request(step.afterRequest)?.request
    if (!before || !isRead(before) || hasFailed(before) || before.rootId !== request.rootId) break
    start = (step = before).start
  }
  const tried = older.root.requests.find(
    (sent) => hasFailed(sent.request) && isSameRequest(sent.request, request),
  )
  return older.root.kind === 'load' || !tried ? start : Math.min(start, tried.request.start)
}

function judge({ data, later }: Scene, race: WriteRace): Fault | undefined {
  const soundness = isSound(data, race)
  if (soundness === true) return undefined
  const saved = savingRequestOf(data, race.newer)
  // An update that failed anyway is not missed.
  if (saved && hasFailed(saved.request) && (saved.request.end ?? Infinity) <= race.older.time)
    return undefined
  const stands = saved ? true : standsOnceIdle(data, race)
  if (stands === undefined) return later()
  return stands ? describe(data, race, saved, soundness === 'unsure') : undefined
}

/** Of an optimistic update. */
function savingRequestOf(data: RecordingData, write: WriteRow): SentRequest | undefined {
  return data.app.updateOfWrite.get(write)?.sent
}

/** Undefined while that is too early to tell. */
function standsOnceIdle(data: RecordingData, { older, newer }: WriteRace): boolean | undefined {
  const { writes } = older.place
  const roots = [older.root, newer.root] as RootRow[]
  const idleAt = (root: RootRow): EpochMilliseconds =>
    root.idleTimes.find((time) => time >= older.time) ?? (root.idleAt === null ? Infinity : older.time)
  const settledAt = Math.min(older.time + PATIENCE, Math.max(...roots.map(idleAt)))
  const index = indexAmong(writes, older)
  for (const next of writes.slice(index + 1, index + MAX_NEIGHBOURS)) {
    if (next.time > settledAt) break
    const isOwn = roots.includes(next.root as RootRow)
    if (isOwn && (next.root === newer.root || !next.is('unchanged'))) return false
    // A newer root wants the same value, as when the user has gone back to it.
    const isNewer = askedAt(data, next) > askedAt(data, newer)
    if (isNewer && next.time - older.time <= GLIMPSE) return false
    if (!next.is('unchanged')) return isNewer
  }
  if (data.seenUntil() >= settledAt) return true
  const mayWriteAgain = (root: RootRow): boolean =>
    root.idleAt === null &&
    ((root === newer.root && newer.afterRequest === null) ||
      root.requests.some(({ request }) => request.end === null))
  return roots.some(mayWriteAgain) ? undefined : true
}

function describe(
  data: RecordingData,
  race: WriteRace,
  saved: SentRequest | undefined,
  isUnsure: boolean,
): Fault {
  const { older, newer, reply, newerReply } = race
  const rival = saved ?? newerReply
  const variant: Variant = saved ? 'staleOverOptimistic' : newerReply ? 'staleReply' : 'staleOverEdit'
  const second: Actor = rival && rival.row !== reply.row ? rival.row : (newer.root as RootRow)
  const isGuessed = older.is('causeInferred') || newer.is('causeInferred')
  const remedy =
    variant === 'staleReply' && !(newerReply && isRead(newerReply.request)) ? 'staleOverEdit' : variant
  return {
    variant,
    remedy: remedyForPlace(older.place, remedy),
    severity: isGuessed ? 'warning' : undefined,
    rows: rowsOf(rival ? [reply, rival] : [reply]),
    actors: [reply.row, second],
    anchor: `${older.root?.id}/${older.afterRequest}`,
    type: data.app.places.get(older.within ?? '')?.name ?? older.place.name,
    place: older.place,
    race: { older, newer },
    callSource: older.callSource ?? reply.request.callSource,
    facts: {
      older: labelOf(reply.request),
      ...(rival && { newer: labelOf(rival.request) }),
      late: { ms: older.time - newer.time },
    },
    inferred: isUnsure || isGuessed,
    moments: [
      { row: reply.row, time: reply.request.start, step: 'olderSent' },
      ...(rival ? [{ row: second, time: rival.request.start, step: 'newerSent' } as const] : []),
      { row: second, time: newer.time, step: saved || !newerReply ? 'changed' : 'newerWritten' },
      { row: reply.row, time: older.time, step: 'olderWritten', fault: true },
    ],
  }
}
