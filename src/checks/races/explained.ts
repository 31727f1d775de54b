// A change that only follows from other state is judged by that state alone, which has better names, values and lines.
import { isSameSite, type RootRow, type WriteRow } from '../../recording/app-rows'
import { isSameValue } from '../../recording/written-values'
import { isSameTurn } from '../write-order'
import { Change } from './change'
import { isText, isTime } from './effect'
import { kindOfLate } from './kinds'
import type { Pair } from './pairs'

/** Of the other writes that A made on one reply. */
const MAX_EXAMINED = 30
/** Their writes are assignments, whose code would have shown a constant. */
const ASSIGNED_SOURCES = new Set(['vue', 'pinia', 'svelte', 'dom'])

export function isExplainedByState(pair: Pair): boolean {
  const { late, other } = pair
  if (late.last.is('control')) return late.last.is('look') && goesWithSharedContent(pair)
  const known = knownStateOf(pair)
  const isShared = ({ last }: Change): boolean => other.root.writes.some(({ place }) => place === last.place)
  const isSource = ({ hasParts, basis }: Change): boolean => hasParts || basis === 'current'

  if (late.last.is('drawn')) {
    if (hasChangedTarget(pair)) return false
    // Both were written by lines that are watched themselves.
    if (late.last.within !== null && late.last.within === other.last.within) return true
    if (late.isFromReply) return known.some((change) => holdsWhatCame(change, late))
    // A failure that only lowers a flag of its own does not account for the loss of B's answer.
    return known.some((change) => isShared(change) || !(late.followsFailure && other.isFromReply))
  }
  if (!hasOwnValue(pair)) return known.some(isSource) || [late.after].flat().some(isTime)
  if (!isDrawn(pair) && typeof late.after !== 'boolean') return false
  // It tells of a list that both changed, as "is empty" does, or an effect works it out from what A has just set.
  const setsOffEffect = ({ last }: Change): boolean =>
    late.last.is('inEffect') && !(last.is('inEffect') && other.reply)
  return known.some((change) => (isShared(change) && isSource(change)) || setsOffEffect(change))
}

/** An element that is shown or hidden along with content which both changed, as "Nothing here" is, tells of that. */
function goesWithSharedContent({ late, other }: Pair): boolean {
  const changedBy = ({ writes, shown }: RootRow): WriteRow[] =>
    [...writes, ...shown].filter((write) => !write.is('unchanged') && !write.is('control'))
  const places = new Set(changedBy(other.root).map(({ place }) => place))
  return changedBy(late.root).some((write) => isSameTurn(write, late.last) && places.has(write.place))
}

/** The place shows state that is kept elsewhere, or one line wrote both values and may have drawn them from there. */
export const isDrawn = ({ late, other }: Pair): boolean =>
  late.last.is('drawn') || (late.basis === null && isSameSite(late.last, other.last))

/** A brought its value with it, and did not work it out from state that may have merged both changes. */
export function hasOwnValue(pair: Pair): boolean {
  const { late, other, areRivals } = pair
  const kind = kindOfLate(pair)
  if (late.basis !== null || late.isFromReply || kind === 'buildsOnEarlier') return true
  if (late.last.is('control')) return !late.last.is('drawn')
  // The body of a reply is not always seen, as that of a stream is not.
  if (late.reply && late.share === null && (late.hasParts || kind === 'buildsOnCurrent')) return true
  // An answer without a number in it, such as "Taken", is neither a count nor a time.
  if (areRivals && late.followsRead && !late.effect.gained.some((fact) => /\d/.test(fact))) return true
  if (late.isEmptied && (late.followsFailure || other.isTyped)) return true
  const isConstant =
    late.isEmptied || typeof late.after === 'boolean' || isSameValue(late.after, other.before)
  return isConstant && !isDrawn(pair) && !ASSIGNED_SOURCES.has(late.last.place.source)
}

/** What A changed in watched state on the same reply, before this change. */
function knownStateOf({ data, late, other }: Pair): Change[] {
  const { first, last } = late
  return late.root.writes
    .filter((write) => isSameTurn(write, last) && write.time <= first.time && write.place !== last.place)
    .filter((write) => !write.is('unchanged') && !isText(write))
    .filter((write) => !write.is('drawn') || other.root.writes.some(({ place }) => place === write.place))
    .slice(-MAX_EXAMINED)
    .map((write) => new Change(data, [write]))
}

/** A large value is recorded only in part, and may hold anything. */
function holdsWhatCame({ effect, hasParts, isFromReply }: Change, late: Change): boolean {
  if (late.effect.texts.length === 0) return hasParts || isFromReply
  return effect.gained.length > MAX_EXAMINED || late.effect.showsIn(effect.gained.join())
}

/** A line that appends to "the last message" wrote to one place before B's change, and writes to another since. */
export function hasChangedTarget(pair: Pair): boolean {
  return knownStateOf(pair).some(({ root, last, basis, after }) => {
    if (basis !== 'current' || typeof after !== 'string') return false
    const isEarlierChunk = (write: WriteRow): boolean =>
      write.time < pair.other.first.time && isSameTurn(write, last) && isSameSite(write, last)
    const places = new Set(root.writes.filter(isEarlierChunk).map(({ place }) => place))
    return places.size === 1 && !places.has(last.place)
  })
}
