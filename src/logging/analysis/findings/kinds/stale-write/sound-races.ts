// Replies come out of order in every app. These are the ways in which that does no harm.
import type { RootRow, SentRequest, WriteRow } from '../../../../recording/app-rows'
import { isNotice, mayBeBusyFlag } from '../../../../recording/place-names'
import type { RecordingData } from '../../../../recording/recording-data'
import { hasFailed, isRead, isSameRequest, isSameTarget } from '../../../../recording/request-meaning'
import { isSameValue, touchesSame, type WrittenValues } from '../../../../recording/written-values'
import { requestTypeOf } from '../../traffic'
import { askedAt, holderWriteOf, isSameLine } from '../../write-order'

/** `older` was asked for first, and written last. */
export interface Race {
  older: WriteRow
  newer: WriteRow
  /** The writes that the older reply made to the place in a row. `older` is the last. */
  run: WriteRow[]
  reply: SentRequest
  newerReply: SentRequest | undefined
  /** No other root wrote between the two. */
  isAdjacent: boolean
}

const VERSION =
  /^_?(?:version|rev(?:ision)?|seq(?:uence)?|(?:updated|modified)_?at|last_?modified|timestamp)$/i
const MEASUREMENT_NAME =
  /time|duration|elapsed|latency|took|(?:[a-z]|\b)(?:At|Ms)$|(?:updated|fetched|synced)$/i
const CLOCK_TEXT = /\d:\d\d|\d ?ms\b/
const LATER_ROOTS = 50

/** `unsure` is a fault whose value is only taken to come from the reply. */
export function isSound(data: RecordingData, race: Race): boolean | 'unsure' {
  const { older, newer, run, reply, newerReply, isAdjacent } = race
  if (run[0].is('readFirst') || (isAdjacent && run.every((write) => write.is('unchanged')))) return true
  if (newerReply && hasFailed(newerReply.request)) return true

  const theirs = data.valuesOf(newer)
  const last = data.valuesOf(older)
  const ours =
    isAdjacent && run.length === 1 ? last : { before: theirs.after, after: last.after, changes: null }
  const { name } = older.place
  if (ours !== last && isSameValue(ours.before, ours.after)) return true
  if (mayBeBusyFlag(name, undefined, ours.after) || isNotice(name, ours.after)) return true

  const isRival =
    newerReply !== undefined &&
    requestTypeOf(newerReply.request) === requestTypeOf(reply.request) &&
    isRead(reply.request)
  if (isLaterVersion(ours) && (!isRival || isSameRequest(reply.request, newerReply.request))) return true
  if (isRival ? hasReturned(data, race, newerReply) : keepsNewer(race, theirs, ours)) return true
  if (!isRead(reply.request) && isReceipt(race, ours)) return true

  const shares = run.map((write) => holderWriteOf(data, write).fromReply)
  if (shares.includes('whole') || shares.includes('part')) return isRival && listsBoth(race, theirs, ours)
  // An empty list has nothing to be known by, and the body of a reply is not always seen.
  if (shares.includes(null) && isRead(reply.request) && typeof ours.after === 'object' && ours.after !== null)
    return ours.after instanceof Date
  const isTwin = isRival && isSameLine(older, newer) && !isSameRequest(reply.request, newerReply.request)
  return isTwin && mayBeDerived(name, ours) ? 'unsure' : true
}

/** The server handled the older request last, and its reply says so. */
function isLaterVersion({ changes }: WrittenValues): boolean {
  const isOrdered = (value: unknown): value is number | string =>
    typeof value === 'number' || typeof value === 'string'
  return (
    changes?.some(
      ({ path, before, after }) =>
        VERSION.test(path) && isOrdered(before) && isOrdered(after) && after > before,
    ) ?? false
  )
}

/** What the newer write brought is still there. */
function keepsNewer({ older, newer, newerReply }: Race, theirs: WrittenValues, ours: WrittenValues): boolean {
  // One line draws or derives the place from other state, whoever changed that.
  const isCleared = !newer.is('unchanged') && isEmpty(theirs.after)
  if (!newerReply && isSameLine(older, newer) && !isCleared) return true
  if (newer.is('unchanged')) return newer.is('readFirst')
  return !touchesSame(theirs, ours) || holdsAddedText(theirs, ours)
}

const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0)

function holdsAddedText({ before, after }: WrittenValues, ours: WrittenValues): boolean {
  if (typeof after !== 'string' || typeof ours.after !== 'string') return false
  const wordsOf = (text: unknown): Set<string> => new Set(String(text).match(/[\p{L}\d]+/gu))
  const [old, kept] = [wordsOf(before), wordsOf(ours.after)]
  const added = [...wordsOf(after)].filter((word) => !old.has(word))
  return added.length > 0 && added.every((word) => kept.has(word))
}

/** Each reply is about a thing of its own, and the page shows all that it has. A wider search is no such case. */
function listsBoth({ reply, newerReply }: Race, theirs: WrittenValues, ours: WrittenValues): boolean {
  const [own, other] = [reply, newerReply].map((sent) => sent?.request.url?.split('?')[0])
  if (own === other) return false
  if (typeof ours.after === 'string') return holdsAddedText(theirs, ours)
  return ours.changes !== null && ours.changes.every(({ before }) => before === undefined)
}

/** The user has asked for the older thing again since, so a guard that compares the two rightly lets it through. */
function hasReturned(data: RecordingData, { older, newer, reply }: Race, rival: SentRequest): boolean {
  if (isSameRequest(reply.request, rival.request)) return false
  const [own, other] = [older.root, newer.root] as RootRow[]
  const since = askedAt(data, newer)
  const choices = (root: RootRow): WriteRow[] =>
    root.writes.slice(0, 10).filter((write) => write.afterRequest === null && !write.is('unchanged'))
  const chosenIn = (root: RootRow, { place }: WriteRow): unknown => {
    const write = choices(root).find((one) => one.place === place)
    return write && data.valuesOf(write).after
  }
  const latest = data.app.roots
    .slice(other.index + 1, other.index + 1 + LATER_ROOTS)
    .filter((root) => root.start >= other.start && root.start <= older.time && root !== own)
  const isAskedAgain = (root: RootRow): boolean =>
    root.requests.some(({ request }) => request.start >= since && isSameRequest(request, reply.request))
  const isChosenAgain = (write: WriteRow): boolean => {
    const [again, first, between] = [data.valuesOf(write).after, chosenIn(own, write), chosenIn(other, write)]
    return between !== undefined && isSameValue(again, first) && !isSameValue(again, between)
  }
  return latest.some((root) => isAskedAgain(root) || choices(root).some(isChosenAgain))
}

/** It tells which save ended last, as "Saved A" does, and that is true whichever it was. */
function isReceipt({ older, reply, newerReply }: Race, { before, after }: WrittenValues): boolean {
  if (/(?:^|\.)(?:last|latest|recent)(?![a-z])/.test(older.place.name)) return true
  if (typeof after === 'object' && after !== null) {
    const [id, otherId] = [after, before].map((value) => Object(value).id as unknown)
    return id !== undefined && otherId !== undefined && id !== otherId
  }
  if (typeof after !== 'string' && !/id$/i.test(older.place.name)) return false
  if (!newerReply) return older.fromReply !== 'whole'
  return (
    older.fromReply !== 'whole' ||
    reply.request.method === 'POST' ||
    !isSameTarget(reply.request, newerReply.request)
  )
}

/** It may be worked out from the reply, as a count or a verdict is. A tally or a time is not. */
function mayBeDerived(name: string, { before, after }: WrittenValues): boolean {
  if (MEASUREMENT_NAME.test(name) || after instanceof Date || CLOCK_TEXT.test(String(after))) return false
  if (typeof after === 'object' || typeof after === 'boolean') return true
  const [from, to] = [before, after].map((value) => Number(/-?\d+(?:\.\d+)?/.exec(String(value))?.[0]))
  return Number.isInteger(to) && to < 1e9 && Math.abs(to - from) !== 1
}
