// Whether a change replaces a value or builds on it. The code tells where it can, and the values where it cannot.
import { isBlank } from '../../capture/writes/differences'
import { isSameSite, type WriteRow } from '../../recording/app-rows'
import { isSameValue } from '../../recording/written-values'
import { isLate } from '../write-order'
import { Change } from './change'
import { isText } from './effect'
import type { Pair } from './pairs'

export type LateKind = 'replaces' | 'buildsOnCurrent' | 'buildsOnEarlier'
export type OtherKind = 'replaces' | 'builds'

export function kindOfLate(pair: Pair): LateKind {
  const { late, other } = pair
  if (late.basis === 'earlier') return 'buildsOnEarlier'
  if (late.basis === 'current' || (late.basis === null && movesByItsShare(pair))) return 'buildsOnCurrent'
  if (isRollback(pair)) return 'buildsOnEarlier'
  if (answerOneField(pair)) return 'replaces'
  // A stream's next chunk may by chance have words that B removed.
  if (late.isText && late.basis === null && late.share === null && late.effect.onlyAdds)
    return 'buildsOnCurrent'
  // A delete may be of the very thing that B brought.
  const isDelete = late.effect.gained.length === 0 && late.save !== undefined
  const undoesOther = late.hasParts && !isDelete && late.effect.undoes(other.effect)
  // A change on screen tells only of the texts that it touched, and two texts may stand side by side.
  const standsAlone = late.isOnScreen ? other.isUnchanged : replaces(late) || late.startsFromNothing
  return undoesOther || standsAlone ? 'replaces' : 'buildsOnCurrent'
}

export function kindOfOther(pair: Pair): OtherKind {
  const { late, other } = pair
  if (other.isBlind) return mayBeReset(pair) ? 'replaces' : 'builds'
  if (other.basis === null && areCounting(pair)) return 'builds'
  if (answerOneField(pair) || other.fillsEmptyElement) return 'replaces'
  const mayHaveBuilt = other.basis === null && other.startsFromNothing && !late.isWholeReply
  return replaces(other) && !mayHaveBuilt ? 'replaces' : 'builds'
}

/** Whether a change's new value is independent of the old one, as far as that change alone shows. */
export function replaces(change: Change): boolean {
  const { basis, effect, isWholeReply } = change
  if (basis === 'current' || basis === 'earlier') return false
  if (basis === null && change.first.is('readFirst') && !change.isFromReply) return false
  if (change.isUnchanged) return true
  if (!change.hasParts) {
    const countsOrGrows = change.isTally || (effect.onlyAdds && effect.lost.length > 0)
    return basis === 'own' || (isWholeReply && change.followsRead) || !countsOrGrows
  }
  // A save that leaves a list empty has deleted its last item.
  if (change.isEmptied) return basis === 'own' || !change.save || change.followsFailure
  // A record of the code's own may still be a copy of the old one, with a field or two changed.
  if (basis === 'own' && (change.isText || Array.isArray(change.after))) return true
  return (
    isWholeReply || (change.dropsMost && effect.gained.length > 0 && (basis === 'own' || !change.isTally))
  )
}

/** A's request failed, and A puts back what it had changed. */
export function isRollback({ late, other, earlier }: Pair): boolean {
  if (!late.save || late.followsRead) return false
  // A snapshot of a whole record also puts back the fields that A never changed.
  const putsBack = earlier
    ? isSameValue(late.after, earlier.before) || (late.hasParts && late.effect.undoes(earlier.effect))
    : !late.isEmptied && late.basis !== 'own' && !late.isText && isSameValue(late.after, other.before)
  return putsBack && (late.followsFailure || late.basis === 'earlier')
}

/** A takes one step of a count, or takes back just what it had added, as `balance -= 10` does. */
function movesByItsShare(pair: Pair): boolean {
  const { late, earlier } = pair
  if (areCounting(pair)) return true
  if (!earlier) return false
  if (late.step === undefined) return late.hasParts && late.effect.reverses(earlier.effect)
  return earlier.step === -late.step
}

/** Each moved a number by one. Only a read that brings back the number from before B's change is no count. */
function areCounting({ late, other }: Pair): boolean {
  const goesBack = late.step !== other.step && late.isFromReply && late.followsRead
  return late.isTally && other.isTally && !goesBack
}

/** Answers to one field at two keystrokes stand in each other's place, even where the older holds all of the newer. */
function answerOneField({ late, other, areRivals }: Pair): boolean {
  const areTyped = [late, other].every(({ root, basis }) => root.trigger === 'input' && basis === null)
  return areRivals && areTyped && late.followsRead && late.hasParts && late.isFromReply
}

/** To remove what is not there yet changes nothing. The user may have meant to, if they did no more than reset. */
function mayBeReset(pair: Pair): boolean {
  const { root } = pair.other
  if (!root.isUsers || root.requests.length > 0) return false
  const empties = (write: WriteRow): boolean => {
    const { effect, after } = new Change(pair.data, [write])
    return effect.gained.length === 0 || isBlank(after)
  }
  return revisesChoice(pair) || [...root.writes, ...root.shown].every(empties)
}

/** B used A's own control or line again, or changed something that A had set before it waited, such as the chosen id. */
export function revisesChoice({ late, other }: Pair): boolean {
  const isChoice = (write: WriteRow): boolean => !isLate(write) && !write.is('unchanged') && !isText(write)
  const chosen = new Set(late.root.writes.filter(isChoice).map(({ place }) => place))
  const isRevised = other.root.writes.some((write) => isChoice(write) && chosen.has(write.place))
  const isOwnLine =
    late.basis === 'own' && !late.last.is('drawn') && !late.isText && isSameSite(late.last, other.last)
  return isRevised || isOwnLine || other.root.target === late.root.target
}
