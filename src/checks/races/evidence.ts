// An error needs evidence that A's value is its own and that B's was meant. A line that draws a place from state
// kept elsewhere seems to replace it each time, though that state may have merged both changes.
import { isSameSite, type WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isSameRequest } from '../../recording/request-meaning'
import { isSameValue } from '../../recording/written-values'
import { isSameTurn } from '../write-order'
import { Change } from './change'
import { factsOf, isText, partsOf } from './effect'
import { isTime, raisedBy, shownBy } from './harmless'
import type { LateKind, Pair } from './pairs'
import { mayBeNotice } from './standing'

/** Of the other writes that A made on one reply. */
const MAX_EXAMINED = 30
const ASSIGNED_SOURCES = new Set(['vue', 'pinia', 'svelte', 'dom'])

/** `explained`: it follows from other state, which is judged itself, or nobody sees it. `open`: a replay must tell. */
export function doubtAbout(
  pair: Pair,
  data: RecordingData,
  kind: LateKind,
): 'explained' | 'open' | undefined {
  const { late, areRivals } = pair
  const known = knownStateOf(pair, data)
  if (kind === 'buildsOnCurrent' && known.some((change) => hasChangedTarget(change, pair))) return undefined
  if (followsFrom(pair, known)) return 'explained'
  if (isUnseen(pair, data, kind))
    return areRivals && late.isFromReply && kind === 'replaces' ? 'open' : 'explained'
  if (isOwnValue(pair, kind) && (!isDrawn(pair) || isMeant(pair, kind)))
    return MAY_BE_INTENDED[kind](pair, data) ? 'open' : undefined
  const mayFollow = known.some((change) => change.hasParts || change.basis === 'current')
  const fillsABlank = late.hasParts && kind === 'replaces' && !removesMost(pair) && !areRivals
  const tellsTheTime = [late.after].flat().some((value) => value instanceof Date || isTime(String(value)))
  return mayFollow || fillsABlank || tellsTheTime ? 'explained' : 'open'
}

/** Conflicts that sound code makes too, so that only the app's end tells which this is. */
const MAY_BE_INTENDED: Record<LateKind, (pair: Pair, data: RecordingData) => boolean> = {
  replaces(pair, data) {
    const { late, other } = pair
    if (late.root.lingers && mayBeNotice(pair)) return true
    if (other.reply) {
      // Two answers to one question, of which A's has the higher number. That may be a version.
      const isOneQuestion = late.reply !== undefined && isSameRequest(late.reply.request, other.reply.request)
      return isOneQuestion && !other.save && !late.dropsMost && raisedBy(late, data).length > 0
    }
    if (other.root.requests.length > 0 || late.last.is('control')) return false
    // B set nothing new, and A only tells that it failed.
    if (late.followsFailure && other.isUnchanged) return true
    // B may have raised the flag for A to lower, as a refresh does that finds a load under way.
    const between = late.last.place.writes.filter(
      ({ time }) => time > late.root.start && time < late.first.time,
    )
    return late.after === false && between.length === 1 && !other.isTyped
  },
  buildsOnCurrent: (pair) => pair.other.fillsEmptyElement || mayBelong(pair),
  buildsOnEarlier: (pair) => pair.late.effect.onlyAdds && pair.late.hasParts && mayBelong(pair),
}

/** B only loaded again what A has now saved a part of, and whether B's reply had that part is not known. */
function mayBelong({ late, other }: Pair): boolean {
  if (late.followsRead || !other.reply || other.isEmptied) return false
  const there = new Set(factsOf(late.first, late.before))
  return !late.hasParts || !(other.dropsMost || late.effect.gained.every((fact) => there.has(fact)))
}

/** What A changed in watched state on the same reply, before this change. */
function knownStateOf({ late, other }: Pair, data: RecordingData): Change[] {
  const isKnown = (write: WriteRow): boolean =>
    isSameTurn(write, late.last) && write.time <= late.first.time && write.place !== late.last.place
  return late.root.writes
    .filter((write) => isKnown(write) && !write.is('unchanged') && !isText(write))
    .filter((write) => !write.is('drawn') || other.root.writes.some(({ place }) => place === write.place))
    .slice(-MAX_EXAMINED)
    .map((write) => new Change(data, [write]))
}

/** A line that appends to "the last message" wrote to one place before B's change, and writes to another since. */
function hasChangedTarget({ root, last, basis, after }: Change, { late, other }: Pair): boolean {
  const before = root.writes.filter(
    (write) => write.time < other.first.time && isSameTurn(write, last) && isSameSite(write, last),
  )
  const hadOneOther = new Set(before.map(({ place }) => place)).size === 1 && before[0].place !== last.place
  return hadOneOther && basis === 'current' && typeof after === 'string' && late.last.is('drawn')
}

function isDrawn({ late, other }: Pair): boolean {
  if (late.last.is('drawn')) return true
  return late.basis === null && isSameSite(late.last, other.last)
}

function followsFrom(pair: Pair, known: Change[]): boolean {
  const { late, other } = pair
  const isShared = ({ last }: Change): boolean => other.root.writes.some(({ place }) => place === last.place)
  if (late.last.is('control')) return false
  // A flag that is set along with a list which both changed, as "is empty" is, tells of that list.
  if (typeof late.after === 'boolean' && known.some((change) => change.hasParts && isShared(change)))
    return true
  if (!isDrawn(pair)) return false
  if (isText(late.last) && other.isUnchanged && !pair.areRivals) return true
  // Both were written by lines that are watched themselves.
  if (late.last.is('drawn') && late.last.within !== null && late.last.within === other.last.within)
    return true
  if (!late.last.is('drawn'))
    return known.some(
      (change) =>
        (isShared(change) && (change.hasParts || change.basis === 'current')) ||
        (late.last.is('inEffect') && !change.last.is('inEffect')),
    )
  if (!late.isFromReply)
    return known.some((change) => isShared(change) || !late.followsFailure || !other.isFromReply)
  const words = late.effect.gained.map((fact) => partsOf(fact).value).filter((word) => word.length > 1)
  return known.some(({ effect, hasParts, isFromReply }) => {
    const text = effect.gained.join()
    return words.length === 0
      ? hasParts || isFromReply
      : words.some((word) => text.includes(word)) || effect.gained.length > MAX_EXAMINED
  })
}

/** The screen was watched, and no text on it changed. A flag or a record may show in ways that are no text. */
function isUnseen({ late }: Pair, { app }: RecordingData, kind: LateKind): boolean {
  if (
    !app.sources.get('screen')?.hooked ||
    isText(late.last) ||
    late.last.is('control') ||
    late.isUnchanged ||
    kind === 'buildsOnEarlier'
  )
    return false
  const wouldBeText = kind === 'buildsOnCurrent' || (!late.hasParts && typeof late.after !== 'boolean')
  return wouldBeText && shownBy(late).length === 0
}

function isOwnValue(pair: Pair, kind: LateKind): boolean {
  const { late, other, areRivals } = pair
  if (late.basis !== null || late.isFromReply || late.last.is('control') || kind === 'buildsOnEarlier')
    return true
  // The body of a reply is not always seen, as that of a stream is not.
  if (late.reply && late.share === null && (late.hasParts || kind === 'buildsOnCurrent')) return true
  // An answer without a number in it, such as "Taken", is neither a count nor a time.
  if (areRivals && late.followsRead && !late.effect.gained.some((fact) => /\d/.test(fact))) return true
  if (late.isEmptied && (late.followsFailure || other.isTyped)) return true
  const isPlain = late.isEmptied || typeof late.after === 'boolean' || isSameValue(late.after, other.before)
  // Where a line assigns to the place itself, its code would have shown a constant.
  return isPlain && !isDrawn(pair) && !ASSIGNED_SOURCES.has(late.last.place.source)
}

/** What B put in a drawn place was its own answer, text or edit, and no placeholder for what A was to bring. */
function isMeant(pair: Pair, kind: LateKind): boolean {
  const { late, other, areRivals } = pair
  if (other.isTyped || kind === 'buildsOnEarlier') return true
  if (kind === 'buildsOnCurrent')
    return other.reply !== undefined && (areRivals || late.share === null || !late.followsRead)
  if (areRivals || (other.isFromReply && removesMost(pair))) return true
  return (
    other.save !== undefined && late.followsRead && late.effect.undoneOf(other.effect).restored.length > 0
  )
}

function removesMost({ late, other }: Pair): boolean {
  return 2 * late.effect.undoneOf(other.effect).removed.length >= other.effect.gained.length
}
