// The ways in which a conflict does no harm.
import { entityOf, isObject } from '../../capture/writes/differences'
import type { Milliseconds } from '../../model/clock'
import { pathOf } from '../../model/request-type'
import { isSameSite, type RootRow, type WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isRead, isSameRequest, isSameTarget } from '../../recording/request-meaning'
import { isSameValue } from '../../recording/written-values'
import { MAX_NEIGHBOURS } from '../access'
import { fieldsOf } from '../parameters'
import { bodyOf } from '../traffic'
import { askedAt, isSameTurn } from '../write-order'
import { Change } from './change'
import { factsOf, isText, partsOf } from './effect'
import { areAlike, type LateKind, type Pair } from './pairs'

/** What a root chooses before it first waits is among so many of its writes. */
const MAX_CHOICES = 10
const SAME_FRAME: Milliseconds = 16
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:/
/** In seconds or in milliseconds, any larger number is a time. */
const MAX_AMOUNT = 1e9

export const HARMLESS: ((pair: Pair, data: RecordingData, kind: LateKind) => boolean)[] = [
  isSameAsOthers,
  isOnlyAnnounced,
  isNewerVersion,
  wasAskedAgain,
  endsOwnWork,
  wasTypedIntoWhatWent,
]

function isSameAsOthers({ late, other }: Pair): boolean {
  const isComparable = late.basis !== 'earlier' && late.last.place.source !== 'screen'
  // Values that were cut or redacted may differ on the page, which compared a write with the one before it.
  const pageSawChange = late.writes.length === 1 && isSameValue(late.before, late.after)
  return isComparable && !pageSawChange && isSameValue(late.after, other.after)
}

/** What A's late code changed on screen. */
export const shownBy = ({ root, last }: Change): WriteRow[] =>
  root.shown.filter((write) => isSameTurn(write, last) && write.time >= last.time)

/** It shows only inside `role="alert"`, `role="status"` or `aria-live`, which tell of each thing as it ends. */
function isOnlyAnnounced({ late, other }: Pair, data: RecordingData): boolean {
  if (late.last.is('announced') || late.last.place.source === 'screen') return late.last.is('announced')
  const shown = shownBy(late)
  const texts = late.effect.gained.map((fact) => partsOf(fact).value).filter((text) => text.length > 1)
  const showsIt = (write: WriteRow): boolean => {
    const text = String(data.valuesOf(write).after)
    return texts.some((one) => text.includes(one))
  }
  const [notices, rest] = [true, false].map((is) => shown.filter((write) => write.is('announced') === is))
  if (notices.length === 0 || rest.some(showsIt)) return false
  return (
    notices.some(showsIt) || !rest.some(({ place }) => other.root.shown.some((one) => one.place === place))
  )
}

/** Of the fields that a change raised, those whose value did not come from its own request. */
export function raisedBy({ effect, reply }: Change, data: RecordingData): { path: string; value: string }[] {
  const old = new Map(effect.lost.map(partsOf).map(({ path, value }) => [path, value]))
  const sent = fieldsOf(reply && bodyOf(data, reply))
  return effect.gained.map(partsOf).filter(({ path, value }) => {
    const before = old.get(path)
    if (!path || before === undefined) return false
    if (sent.some(([name, given]) => given === value && path.endsWith(name))) return false
    return ISO_TIME.test(value) ? value > before : Number(value) > Number(before)
  })
}

export const isTime = (value: string): boolean => ISO_TIME.test(value) || Number(value) > MAX_AMOUNT

/** Both are the server's word on one thing, and the server dealt with A last. */
function isNewerVersion({ late, other }: Pair, data: RecordingData, kind: LateKind): boolean {
  const [request, rival] = [late.reply?.request, other.reply?.request]
  if (!request || late.followsFailure || kind === 'buildsOnEarlier') return false
  const isOneEntity = !isObject(late.after) || entityOf(late.before) === entityOf(late.after)
  if (!isOneEntity || (!rival && other.root.kind !== 'message')) return false
  // A saved something, and B only read it, or the list that holds it, before the save had ended.
  if (rival && isRead(rival) && !isRead(request)) {
    const isWithin = `${pathOf(request.url ?? '')}/`.startsWith(`${pathOf(rival.url ?? '')}/`)
    const editsItem = late.hasParts && !isText(late.last) && !late.dropsMost && !late.isWholeReply
    const isList = isText(late.last) || Array.isArray(late.after)
    const bringsItems = isList && (late.effect.onlyAdds || (late.dropsMost && !late.isEmptied))
    if ((isWithin || editsItem) && !bringsItems) return true
  }
  if (rival && isRead(rival) && isRead(request) && !isSameRequest(rival, request)) return false
  if (rival && !isSameTarget(rival, request) && entityOf(late.after) === undefined) return false
  // A version is a time, or a number that each reply raises, or one that the app looked at before it wrote.
  const rising = new Set(raisedBy(other, data).map(({ path }) => path))
  return raisedBy(late, data).some(
    ({ path, value }) =>
      isTime(value) || rising.has(path) || (late.first.is('readFirst') && late.first.basis !== 'own'),
  )
}

/** The user has since gone back to what A fetched, so a guard that compares the two rightly lets it through. */
function wasAskedAgain({ late, other }: Pair, data: RecordingData, kind: LateKind): boolean {
  if (!late.reply || !late.followsRead || kind !== 'replaces') return false
  const { request } = late.reply
  const since = other.reply ? askedAt(data, other.last) : other.root.start
  const choices = (root: RootRow): WriteRow[] =>
    root.writes.slice(0, MAX_CHOICES).filter((write) => write.afterRequest === null && !write.is('unchanged'))
  const isOwnChoice = (write: WriteRow): boolean => {
    const { after } = data.valuesOf(write)
    const own = late.root.writes.filter(({ place }) => place === write.place)
    const isChoice = own.length === 1 && after !== true && Boolean(after) && write.place !== late.last.place
    return isChoice && isSameValue(after, data.valuesOf(own[0]).after)
  }
  const asksAgain = (root: RootRow): boolean =>
    root.requests.some(
      (sent) =>
        sent.request !== other.reply?.request &&
        sent.request.start >= since &&
        isSameRequest(sent.request, request),
    )
  // B's change may be a placeholder for this very answer, but not if it is an edit or an answer itself.
  const mayAskItself = !other.reply && !other.save && !other.isTyped
  return data.app.roots
    .slice(other.root.index, other.root.index + MAX_NEIGHBOURS)
    .filter((root) => root !== late.root && root.start >= other.root.start && root.start <= late.first.time)
    .filter((root) =>
      root === other.root ? mayAskItself : /^(?:interaction|navigation)$/.test(root.kind ?? ''),
    )
    .some((root) => asksAgain(root) || choices(root).some(isOwnChoice))
}

/** A takes down a mark that B set just as A had, or takes over the work that B left for it. */
function endsOwnWork({ late, other, earlier }: Pair, _: RecordingData, kind: LateKind): boolean {
  const { reply, root } = late
  if (kind === 'buildsOnCurrent' || late.isFromReply) return false
  if (
    earlier &&
    other.isUnchanged &&
    isSameValue(other.after, earlier.after) &&
    (!late.hasParts || isText(late.last))
  )
    return true
  // Its timeout removes its own notice. B's notice came from the same line, and so has a timeout too.
  if (earlier && late.last.is('afterTimer') && factsOf(late.last, late.after).length === 0)
    if (earlier.last.time > other.last.time || isSameSite(earlier.last, other.last)) return true
  const goesRoundAgain = root.requests.some(
    ({ request }) => reply && request.afterRequest === reply.request.id && areAlike(request, reply.request),
  )
  return goesRoundAgain && other.root.requests.length === 0 && !other.isTyped
}

/** A patient user would have found no field to type in. */
function wasTypedIntoWhatWent({ late, other }: Pair): boolean {
  const until = shownBy(late).at(-1)?.time ?? -Infinity
  return other.root.shown.some(
    ({ place }) => place.unmountedAt >= late.first.time && place.unmountedAt <= until + SAME_FRAME,
  )
}
