// Sound code makes each of these conflicts too, so watching cannot tell. They are undecided, and a replay settles them.
import { isSameRequest } from '../../recording/request-meaning'
import type { Change } from './change'
import { factsOf } from './effect'
import { hasChangedTarget, hasOwnValue, isDrawn } from './explained'
import { endsSharedMark, raisedBy, showsNowhere } from './harmless'
import { kindOfLate, revisesChoice } from './kinds'
import type { Pair } from './pairs'
import { isUnsettled, mayBeNotice } from './standing'

export const DOUBTS: ((pair: Pair) => boolean)[] = [
  isUnsettled,
  showsNowhere,
  mayBeWorkedOut,
  mayBeOthersWork,
  mayBeNoReset,
  mayBePlaceholder,
  mayBeLeftToIt,
  mayGoLater,
  mayBeNewerVersion,
  mayBelongInIt,
]

/** A's value may come from state that is not watched, and that has merged both changes. */
function mayBeWorkedOut(pair: Pair): boolean {
  return !hasOwnValue(pair) && !hasChangedTarget(pair)
}

/** A library's timeout set off a render, which also carries out whatever B had left to be rendered. */
function mayBeOthersWork({ late, other }: Pair): boolean {
  if (late.reply || late.last.callSource) return false
  return late.root.shown.some(({ time }) => time > other.last.time && time < late.first.time)
}

/** B changed nothing. It meant to if it revised A's choice, and removed what A adds or restated what A replaces. */
function mayBeNoReset(pair: Pair): boolean {
  const { late, other } = pair
  if (!other.isBlind) return false
  if (other.last.is('presumed') || isDrawn(pair) || !late.followsRead || !revisesChoice(pair)) return true
  return kindOfLate(pair) !== (other.basis === 'current' ? 'buildsOnCurrent' : 'replaces')
}

/** What B put in a drawn place was no answer, text or edit of its own, and may only wait for what A brings. */
function mayBePlaceholder(pair: Pair): boolean {
  const { late, other, areRivals } = pair
  const kind = kindOfLate(pair)
  const isOwnReset = other.basis === 'own' && !other.last.is('drawn')
  if (!isDrawn(pair) || isOwnReset || other.isTyped || areRivals || kind === 'buildsOnEarlier') return false
  if (kind === 'buildsOnCurrent')
    return !hasChangedTarget(pair) && (!other.reply || (late.followsRead && late.share !== null))
  const { removed, restored } = late.effect.undoneOf(other.effect)
  const wasAnswer = other.isFromReply && 2 * removed.length >= other.effect.gained.length
  const wasEdit = other.save !== undefined && late.followsRead && restored.length > 0
  return !wasAnswer && !wasEdit
}

/** B may count on A to lower its flag or to tell of the failure. */
function mayBeLeftToIt(pair: Pair): boolean {
  const { late, other } = pair
  const hasSent = other.reply !== undefined || other.root.requests.length > 0
  if (late.followsFailure && other.isUnchanged && (!hasSent || late.last.is('look'))) return true
  if (hasSent) return false
  if (endsSharedMark(pair)) return true
  const between = late.last.place.writes.filter(
    ({ time }) => time > late.root.start && time < late.first.time,
  )
  return mayLowerFlag(late) && between.length === 1 && !other.isTyped
}

/** What a reply sets to false, hides or gives a class may be a spinner. What it shows is none. */
function mayLowerFlag({ last, reply, before, after, isFromReply }: Change): boolean {
  if (!reply || isFromReply) return false
  if (!last.is('look')) return after === false && !last.is('control')
  const shows = before === 'none' || (last.place.name.endsWith('.hidden') && after === false)
  return !shows
}

/** A has set a long timeout, as one does to remove a notice. */
function mayGoLater(pair: Pair): boolean {
  return pair.late.root.lingers && mayBeNotice(pair) && kindOfLate(pair) === 'replaces'
}

/** Of two answers to one question, A's has a higher number, and that may be a version. */
function mayBeNewerVersion({ data, late, other }: Pair): boolean {
  if (!late.reply || !other.reply || !isSameRequest(late.reply.request, other.reply.request)) return false
  return !other.save && !late.dropsMost && raisedBy(data, late).length > 0
}

/** A adds to what B has loaded, which may be the same list again or only another part of it. */
function mayBelongInIt(pair: Pair): boolean {
  const { late, other } = pair
  const kind = kindOfLate(pair)
  if (kind === 'replaces' || (kind === 'buildsOnEarlier' && !(late.hasParts && late.effect.onlyAdds)))
    return false
  if (other.fillsEmptyElement) return true
  if (late.followsRead || !other.reply || other.isEmptied) return false
  const there = new Set(factsOf(late.first, late.before))
  return !late.hasParts || !(other.dropsMost || late.effect.gained.every((fact) => there.has(fact)))
}
