// The ways in which a conflict does no harm.
import { entityOf, isObject } from '../../capture/writes/differences'
import { pathOf } from '../../model/request-type'
import { isSameSite, type RootRow, type WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isSameRequest, isSameTarget } from '../../recording/request-meaning'
import { isSameValue } from '../../recording/written-values'
import { MAX_NEIGHBOURS } from '../access'
import { fieldsOf } from '../parameters'
import { bodyOf } from '../traffic'
import { askedAt, isLate } from '../write-order'
import type { Change } from './change'
import { factsOf, isTime, partsOf } from './effect'
import { kindOfLate } from './kinds'
import { areAlike, type Pair } from './pairs'
import { GLIMPSE, wasPutRight } from './standing'

/** What a root chooses before it first waits is among so many of its writes. */
const MAX_CHOICES = 10

/** A's request set out after B's change and so knows of it, or A now sends it again for the work that B left. */
export function setOutAfterChange({ late, other, setOut }: Pair): boolean {
  if (other.last.time < setOut) return late.basis !== 'earlier'
  const sent = late.reply?.request
  if (!sent || other.root.requests.length > 0 || other.isTyped || late.isFromReply) return false
  return late.root.requests.some(({ request }) => request.afterRequest === sent.id && areAlike(request, sent))
}

export function hasSameValue({ late, other }: Pair): boolean {
  const isComparable = late.basis !== 'earlier' && !late.isOnScreen
  // Values that were cut or redacted may differ on the page, which compared a write with the one before it.
  const pageSawChange = late.writes.length === 1 && isSameValue(late.before, late.after)
  return isComparable && !pageSawChange && isSameValue(late.after, other.after)
}

/** A's change was put right before both roots were idle, or B's would have gone anyway. */
export function doesNotStand(pair: Pair): boolean {
  const { late, other } = pair
  const wasRolledBack =
    other.writes.length > 1 && other.followsFailure && other.save && isSameValue(other.before, other.after)
  // A patient user would have found no field to type in.
  const until = (late.shown.at(-1)?.time ?? -Infinity) + GLIMPSE
  const hasLostItsField = other.root.shown.some(
    ({ place }) => place.unmountedAt >= late.first.time && place.unmountedAt <= until,
  )
  const hasWorkToEndIt = other.root.requests.length > 0 || other.root.writes.some(isLate)
  return wasRolledBack || hasLostItsField || (endsSharedMark(pair) && hasWorkToEndIt) || wasPutRight(pair)
}

/** A takes down its own busy flag or notice, which B had put up again in the same way. */
export function endsSharedMark({ late, other, earlier }: Pair): boolean {
  if (late.isFromReply || late.basis === 'current') return false
  // The screen was not yet watched when A would have put it up, so what counts is that B did work like A's.
  if (!earlier)
    return late.last.is('look') && other.isUnchanged && !late.followsFailure && isLikeWork(late, other)
  const isSameFlag = other.isUnchanged && isSameValue(other.after, earlier.after)
  if (isSameFlag) return !late.hasParts || late.isText
  const isSameNotice = isSameSite(earlier.last, other.last) || earlier.last.time > other.last.time
  return isSameNotice && late.last.is('afterTimer') && factsOf(late.last, late.after).length === 0
}

const isLikeWork = (late: Change, { root }: Change): boolean =>
  root.requests.length > 0 || root.name === late.root.name

/** `role="alert"`, `role="status"` and `aria-live` tell of each thing as it ends. */
export function showsOnlyInLiveRegion(pair: Pair): boolean {
  const { data, late, other } = pair
  if (late.last.is('announced') || late.last.place.source === 'screen') return late.last.is('announced')
  const notices = late.shown.filter((write) => write.is('announced'))
  const rest = late.shown.filter((write) => !write.is('announced'))
  if (notices.length === 0) return showsNowhere(pair) && !(pair.areRivals && late.isFromReply)
  const showsIt = (write: WriteRow): boolean => late.effect.showsIn(String(data.valuesOf(write).after))
  const meetsOther = ({ place }: WriteRow): boolean => other.root.shown.some((one) => one.place === place)
  return !rest.some(showsIt) && (notices.some(showsIt) || !rest.some(meetsOther))
}

/** The screen was watched, and no text on it changed. A flag or a record may show in ways that are no text. */
export function showsNowhere(pair: Pair): boolean {
  const { data, late } = pair
  if (!data.app.sources.get('screen')?.hooked || late.shown.length > 0) return false
  if (late.isText || late.last.is('control')) return false
  const kind = kindOfLate(pair)
  return (
    kind === 'buildsOnCurrent' || (kind === 'replaces' && !late.hasParts && typeof late.after !== 'boolean')
  )
}

/** Both are the server's word on one thing, and the server dealt with A last. */
export function isNewerVersion(pair: Pair): boolean {
  const { data, late, other } = pair
  const [request, rival] = [late.reply?.request, other.reply?.request]
  if (!request || late.followsFailure || late.basis === 'earlier') return false
  if (isObject(late.after) && entityOf(late.before) !== entityOf(late.after)) return false
  if (!late.followsRead && other.followsRead && savesWhatWasRead(pair)) return true
  const isOfOneThing = !rival
    ? other.root.kind === 'message'
    : late.followsRead && other.followsRead
      ? isSameRequest(rival, request)
      : isSameTarget(rival, request) || entityOf(late.after) !== undefined
  if (!isOfOneThing) return false
  // A version is a time, or a number that each reply raises, or one that the app looked at before it wrote.
  const rising = new Set(raisedBy(data, other).map(({ path }) => path))
  const wasCompared = late.first.is('readFirst') && late.first.basis !== 'own'
  return raisedBy(data, late).some(({ path, value }) => isTime(value) || rising.has(path) || wasCompared)
}

/** B only read the thing that A has now saved, or the list that holds it. */
function savesWhatWasRead({ late, other }: Pair): boolean {
  const [saved, read] = [late, other].map(({ reply }) => `${pathOf(reply?.request.url ?? '')}/`)
  const editsItem = late.hasParts && !late.isText && !late.dropsMost && !late.isWholeReply
  const isList = late.isText || Array.isArray(late.after)
  const bringsItems = isList && (late.effect.onlyAdds || (late.dropsMost && !late.isEmptied))
  return (saved.startsWith(read) || editsItem) && !bringsItems
}

/** Of the fields that a change raised, those whose value did not come from its own request. */
export function raisedBy(data: RecordingData, { effect, reply }: Change): { path: string; value: string }[] {
  const old = new Map(effect.lost.map(partsOf).map(({ path, value }) => [path, value]))
  const sent = fieldsOf(reply && bodyOf(data, reply))
  return effect.gained.map(partsOf).filter(({ path, value }) => {
    const before = old.get(path)
    if (!path || before === undefined) return false
    if (sent.some(([name, given]) => given === value && path.endsWith(name))) return false
    return Number(value) > Number(before) || (isTime(value) && Date.parse(value) > Date.parse(before))
  })
}

/** The user has since gone back to what A fetched, so a guard that compares the two rightly lets it through. */
export function wasAskedAgain(pair: Pair): boolean {
  const { data, late, other } = pair
  if (!late.reply || !late.followsRead || kindOfLate(pair) !== 'replaces') return false
  const { request } = late.reply
  const since = other.reply ? askedAt(data, other.last) : other.root.start
  const sendsItAgain = (root: RootRow): boolean =>
    root.requests.some(
      ({ request: next }) =>
        next !== other.reply?.request && next.start >= since && isSameRequest(next, request),
    )
  const makesSameChoice = (root: RootRow): boolean =>
    root.writes.slice(0, MAX_CHOICES).some((write) => repeatsChoice(pair, write))
  // B's change may be a placeholder for this very answer, but not if it is an edit or an answer itself.
  const mayAskItself = !other.reply && !other.save && !other.isTyped
  return data.app.roots
    .slice(other.root.index, other.root.index + MAX_NEIGHBOURS)
    .filter((root) => root !== late.root && root.start >= other.root.start && root.start <= late.first.time)
    .filter((root) => (root === other.root ? mayAskItself : root.isUsers))
    .some((root) => sendsItAgain(root) || makesSameChoice(root))
}

/** It puts back a value that A set once and left, such as the chosen id. A flag is no choice. */
function repeatsChoice({ data, late }: Pair, write: WriteRow): boolean {
  if (write.afterRequest !== null || write.is('unchanged') || write.place === late.last.place) return false
  const own = late.root.writes.filter(({ place }) => place === write.place)
  if (own.length !== 1) return false
  const { after } = data.valuesOf(write)
  return Boolean(after) && after !== true && isSameValue(after, data.valuesOf(own[0]).after)
}
