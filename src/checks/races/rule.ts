// A user does A, then B, and the app must end as if all of A's work had come first. So there is a conflict when
// A's work, resumed by a reply, a failure, a chunk or a timeout, changes a place that B has changed since A began.
// No name and no word decides anything here: only causes, lines and values do.
import { isSameValue } from '../../recording/written-values'
import type { Scene } from '../rule'
import { isText } from './effect'
import { doubtAbout } from './evidence'
import { HARMLESS } from './harmless'
import type { LateKind, Pair } from './pairs'
import { standsOnceIdle } from './standing'

type OtherKind = 'replaces' | 'builds'

/** Whether there is a conflict, by A's late change and then by B's change. */
const CONFLICTS: Record<LateKind, Record<OtherKind, (pair: Pair) => boolean>> = {
  // An old result, an old failure's clean-up, a box emptied under the user's typing, a late redirect.
  replaces: { replaces: overwrites, builds: (pair) => pair.isOtherNewer && losesUpdate(pair) },
  // The old filter's next page lands in the new list. Counters, appends and merges commute.
  buildsOnCurrent: { replaces: landsInTheNew, builds: () => false },
  // A stale closure or a snapshot loses an update, whichever of the two roots began first.
  buildsOnEarlier: {
    replaces: (pair) => overwrites(pair) || losesUpdate(pair) || landsInTheNew(pair),
    builds: losesUpdate,
  },
}

export interface Conflict extends Pair {
  kind: LateKind
  /** The evidence cannot settle it. */
  isUndecided: boolean
}

export function conflictOf(scene: Scene, pair: Pair): Conflict | undefined {
  const kind = kindOfLate(pair)
  if (!CONFLICTS[kind][kindOfOther(pair)](pair)) return undefined
  if (HARMLESS.some((isHarmless) => isHarmless(pair, scene.data, kind))) return undefined
  const doubt = doubtAbout(pair, scene.data, kind)
  if (doubt === 'explained') return undefined
  const stands = standsOnceIdle(pair, scene.data)
  if (stands === undefined) scene.later()
  // A recording that ends while a root is still at work does not show how it came out.
  if (stands === false || (stands === undefined && scene.data.state.live)) return undefined
  return { ...pair, kind, isUndecided: doubt === 'open' || stands === undefined }
}

function kindOfLate(pair: Pair): LateKind {
  const { late, other, earlier } = pair
  if (late.basis !== null && late.basis !== 'own')
    return late.basis === 'current' ? 'buildsOnCurrent' : 'buildsOnEarlier'
  // `balance -= 10` after its own `balance += 10`, or a second step of a count, in code that was not seen.
  const takesBackShare =
    earlier !== undefined &&
    (late.step === undefined
      ? late.hasParts && late.effect.reverses(earlier.effect)
      : late.step === -(earlier.step ?? NaN))
  if (late.basis === null && (takesBackShare || areCounting(pair))) return 'buildsOnCurrent'
  // The next chunk of a stream may by chance have words that B had removed.
  if (isText(late.last) && late.effect.onlyAdds && late.share === null && late.basis === null)
    return 'buildsOnCurrent'
  if (isRollback(pair)) return 'buildsOnEarlier'
  if (late.replaces || answerTyping(pair) || (late.startsFromNothing && late.share !== null))
    return 'replaces'
  // It keeps much of the value, but not B's part. A delete may well be of the very thing that B brought.
  const isDelete = late.effect.gained.length === 0 && late.save !== undefined
  return late.hasParts && !isDelete && late.effect.undoes(other.effect) ? 'replaces' : 'buildsOnCurrent'
}

function kindOfOther(pair: Pair): OtherKind {
  const { late, other } = pair
  if (other.basis === null && areCounting(pair)) return 'builds'
  if (answerTyping(pair) || other.fillsEmptyElement) return 'replaces'
  const mayHaveBuilt = other.basis === null && other.startsFromNothing && !late.isWholeReply
  return other.replaces && !mayHaveBuilt ? 'replaces' : 'builds'
}

/** Each moved a number by one. Only a read that brings back the number from before B's change is no count. */
function areCounting({ late, other }: Pair): boolean {
  const goesBack = late.step !== other.step && late.isFromReply && late.followsRead
  return late.isTally && other.isTally && !goesBack
}

/** Answers to one text at two keystrokes stand in each other's place, even where the older holds all of the newer. */
function answerTyping({ late, other, areRivals }: Pair): boolean {
  const areTyped = [late, other].every(({ root, basis }) => root.trigger === 'input' && basis === null)
  return areRivals && areTyped && late.followsRead && late.hasParts && late.isFromReply
}

/** A's request failed, and A puts back what it had changed. */
export function isRollback({ late, other, earlier }: Pair): boolean {
  if (!late.save || late.followsRead) return false
  // A snapshot of a whole record also puts back the fields that A never changed.
  const putsBack = earlier
    ? isSameValue(late.after, earlier.before) || (late.hasParts && late.effect.undoes(earlier.effect))
    : !late.isEmptied && late.basis !== 'own' && !isText(late.last) && isSameValue(late.after, other.before)
  return putsBack && (late.followsFailure || late.basis === 'earlier')
}

function overwrites(pair: Pair): boolean {
  const { late, other, isOtherNewer } = pair
  if (!isOtherNewer || late.isUnchanged) return false
  if (answerTyping(pair)) return true
  // A change on screen tells only of the texts that it touched, and two texts may stand side by side.
  if (late.last.is('drawn') && isText(late.last)) return late.effect.undoes(other.effect)
  return late.replaces || !late.hasParts
}

function losesUpdate({ late, other }: Pair): boolean {
  // Both added one to the same old number, so the second write seems to change nothing.
  const repeatsStep = late.basis === 'earlier' && late.isUnchanged && !late.followsFailure
  return repeatsStep ? other.isTally && !other.replaces : late.effect.undoes(other.effect)
}

/** Changing or removing an item by its id is as right in B's list as in A's. Adding to it is not. */
function landsInTheNew({ late, other, isOtherNewer }: Pair): boolean {
  if (!isOtherNewer || !other.isUsers || late.isUnchanged) return false
  return !late.hasParts || late.effect.onlyAdds
}
