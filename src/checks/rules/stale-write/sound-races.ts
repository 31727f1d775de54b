// Replies come out of order in every app. These are the ways in which that does no harm.
import { isSameSite, type RootRow, type WriteRow } from '../../../recording/app-rows'
import { isNotice, isToast, mayBeBusyFlag } from '../../../recording/place-names'
import type { RecordingData } from '../../../recording/recording-data'
import { hasFailed, isRead, isSameRequest } from '../../../recording/request-meaning'
import { isSameValue, reverses, touchesSame } from '../../../recording/written-values'
import { MAX_NEIGHBOURS } from '../../access'
import { isPaging, mayBeWider } from '../../parameters'
import { askedAt, indexAmong, isSameTurn } from '../../write-order'
import { FIRST_WRITES, isCounter, isReceipt, keepsGrowing, mayBeWorkedOut, numbersOf } from './bookkeeping'
import { type OpenedRace, openRace, type WriteRace } from './race'

const VERSION =
  /^_?(?:version|rev(?:ision)?|seq(?:uence)?|(?:updated|modified)_?at|last_?modified|timestamp)$/i
const LATER_ROOTS = 50

/** `unsure` is a fault whose value is only taken to come from the reply. */
export function isSound(data: RecordingData, unopened: WriteRace): boolean | 'unsure' {
  const { older, run, reply, newerReply, isAdjacent } = unopened
  if (run[0].is('readFirst') || (isAdjacent && run.every((write) => write.is('unchanged')))) return true
  if (newerReply && hasFailed(newerReply.request)) return true

  const race = openRace(data, unopened)
  const { ours, share, areRivals, areTwins, isTyped } = race
  const { name } = older.place
  if (!(isAdjacent && run.length === 1) && isSameValue(ours.before, ours.after)) return true
  // Whatever its name, a value may be the answer itself, as `pendingOrders` and "That name is taken" are.
  const isAnswer = areTwins && (isTyped || share === 'whole') && !isToast(name)
  if (mayBeBusyFlag(name, undefined, ours.after) && !(isAnswer && share === 'whole')) return true
  if (isNotice(name, ours.after) && !isAnswer) return true
  if (isLaterVersion(race) || hasReturned(data, race) || isReceipt(race) || isCounter(race)) return true
  if ((areRivals ? listsBoth(race) : keepsNewer(data, race)) || isDerivedFromMerged(data, race)) return true

  if (share === 'whole' || share === 'part')
    return isPaging(race.contrasts) && share === 'part' && keepsGrowing(race)
  // An empty list has nothing to be known by, and the body of a reply is not always seen.
  if (share === null && isRead(reply.request) && typeof ours.after === 'object' && ours.after !== null)
    return ours.after instanceof Date
  return areTwins && mayBeWorkedOut(race) ? 'unsure' : true
}

/** The server handled the older request last, and its reply says so. */
function isLaterVersion({ ours, areRivals, contrasts }: OpenedRace): boolean {
  if (!ours.changes || (areRivals && contrasts.length > 0)) return false
  const isOrdered = (value: unknown): value is number | string =>
    typeof value === 'number' || typeof value === 'string'
  return ours.changes.some(
    ({ path, before, after }) =>
      VERSION.test(path) && isOrdered(before) && isOrdered(after) && after > before,
  )
}

/** What the newer write brought is still there. */
function keepsNewer(data: RecordingData, race: OpenedRace): boolean {
  const { older, newer, newerReply, theirs, ours, share } = race
  const isCleared = !newerReply && !newer.is('unchanged') && isEmpty(theirs.after)
  // One line draws the place from other state, whoever changed that. Only an edit that it takes back is a fault.
  if (isSameSite(older, newer) && share !== 'whole' && !isCleared) {
    const isEdit = newerReply ? !isRead(newerReply.request) : data.app.updateOfWrite.has(newer)
    return !(isEdit && !newer.is('unchanged') && reverses(theirs, ours))
  }
  if (newer.is('unchanged')) return newer.is('readFirst')
  return !touchesSame(theirs, ours) || holdsAddedText(race)
}

const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0)

function holdsAddedText({ theirs: { before, after }, ours }: OpenedRace): boolean {
  if (typeof after !== 'string' || typeof ours.after !== 'string') return false
  const wordsOf = (text: unknown): Set<string> => new Set(String(text).match(/[\p{L}\d]+/gu))
  const [old, kept] = [wordsOf(before), wordsOf(ours.after)]
  const added = [...wordsOf(after)].filter((word) => !old.has(word))
  return added.length > 0 && added.every((word) => kept.has(word))
}

function onlyAdds(race: OpenedRace): boolean {
  const { after, changes } = race.ours
  if (typeof after === 'string') return holdsAddedText(race)
  return (
    !isEmpty(race.theirs.after) && changes !== null && changes.every(({ before }) => before === undefined)
  )
}

/** Each reply is about a thing of its own, and the page shows all that it has. A wider search is no such case. */
function listsBoth(race: OpenedRace): boolean {
  const { contrasts, share } = race
  const mayBeMerged =
    isPaging(contrasts) || (contrasts.length > 0 && share !== 'whole' && !mayBeWider(contrasts))
  return mayBeMerged && onlyAdds(race)
}

/** The reply was first put beside the others, in a list or under a key of its own, and this follows from them all. */
function isDerivedFromMerged(data: RecordingData, race: OpenedRace): boolean {
  const { older, newer, run, ours, share } = race
  const own = older.root?.writes ?? []
  const index = indexAmong(own, run[0])
  return own.slice(Math.max(0, index - MAX_NEIGHBOURS), index).some((kept) => {
    if (!isSameTurn(kept, older) || kept.is('unchanged') || kept.within !== null) return false
    if (kept.fromReply !== 'whole' && kept.fromReply !== 'part') return false
    // An effect only passes on what that write did, and that one is judged itself.
    if (older.is('inEffect') && !kept.is('inEffect')) return true
    const isAppend = kept.is('readFirst')
    if (!isAppend && newer.root?.writes.some(({ place }) => place === kept.place)) return false
    const { after } = data.valuesOf(kept)
    if (typeof after !== 'object' || after === null) return false
    if (share !== 'whole' && (numbersOf(race) || onlyAdds(race))) return true
    if (!isAppend || !Array.isArray(after)) return false
    return Array.isArray(ours.after)
      ? after.some((item) => isSameValue(item, (ours.after as unknown[])[0]))
      : keepsGrowing(race)
  })
}

/** The user has asked for the older thing again since, so a guard that compares the two rightly lets it through. */
function hasReturned(
  data: RecordingData,
  { older, newer, reply, newerReply, areRivals }: OpenedRace,
): boolean {
  const [own, other] = [older.root, newer.root] as RootRow[]
  const choices = (root: RootRow): WriteRow[] =>
    root.writes
      .slice(0, FIRST_WRITES)
      .filter((write) => write.afterRequest === null && !write.is('unchanged') && write.place !== older.place)
  const chosenIn = (root: RootRow, { place }: WriteRow): unknown => {
    const write = choices(root).find((one) => one.place === place)
    return write && data.valuesOf(write).after
  }
  const isOwnChoice = (write: WriteRow): boolean => {
    const { after } = data.valuesOf(write)
    return (
      Boolean(after) &&
      after !== true &&
      !mayBeBusyFlag(write.place.name, undefined, after) &&
      isSameValue(after, chosenIn(own, write))
    )
  }
  const since = newerReply ? askedAt(data, newer) : other.start
  const isAskedAgain = (root: RootRow): boolean =>
    root.requests.some(({ request }) => request.start >= since && isSameRequest(request, reply.request))
  if (!newerReply) {
    // What the newer root wrote is then only a placeholder for this very answer.
    const isPlaceholder = isRead(reply.request) && !data.app.updateOfWrite.has(newer) && isAskedAgain(other)
    return (
      isPlaceholder || choices(other).some((write) => write.place.writes.length > 2 && isOwnChoice(write))
    )
  }
  if (!areRivals || isSameRequest(reply.request, newerReply.request)) return false

  const isChosenAgain = (write: WriteRow): boolean => {
    const [again, first, between] = [data.valuesOf(write).after, chosenIn(own, write), chosenIn(other, write)]
    return between !== undefined && isSameValue(again, first) && !isSameValue(again, between)
  }
  return data.app.roots
    .slice(other.index + 1, other.index + 1 + LATER_ROOTS)
    .filter((root) => root.start >= other.start && root.start <= older.time && root !== own)
    .some((root) => isAskedAgain(root) || choices(root).some(isChosenAgain))
}
