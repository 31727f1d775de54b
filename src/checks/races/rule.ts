// A user does A, then B, and the app must end as if all of A's work had come first. So there is a conflict when
// A's work, resumed by a reply, a failure, a chunk or a timeout, changes a place that B has changed since A began.
// No name and no word decides anything here: only causes, lines and values do.
import { DOUBTS } from './doubts'
import { isExplainedByState } from './explained'
import {
  doesNotStand,
  hasSameValue,
  isNewerVersion,
  setOutAfterChange,
  showsOnlyInLiveRegion,
  wasAskedAgain,
} from './harmless'
import { kindOfLate, kindOfOther, type LateKind, type OtherKind } from './kinds'
import type { Pair } from './pairs'

type Test = (pair: Pair) => boolean

/** An old result, an old failure's clean-up, a box emptied under the user's typing, a late redirect. */
const overwrites: Test = ({ late, isOtherNewer }) => isOtherNewer && !late.isUnchanged

/** The old filter's next page lands in the new list. To edit or remove an item is as right in B's list as in A's. */
const landsInTheNew: Test = (pair) =>
  overwrites(pair) && pair.other.root.isUsers && (!pair.late.hasParts || pair.late.effect.onlyAdds)

/** Where both add one to the same old number, the second write seems to change nothing. */
const losesUpdate: Test = ({ late, other }) =>
  late.isUnchanged ? other.isTally && !late.followsFailure : late.effect.undoes(other.effect)

/** Whether there is a conflict, by A's late change and then by B's change. */
const CONFLICTS: Record<LateKind, Record<OtherKind, Test>> = {
  replaces: {
    replaces: overwrites,
    builds: (pair) => overwrites(pair) && losesUpdate(pair),
  },
  buildsOnCurrent: {
    replaces: landsInTheNew,
    // Counters, appends and merges commute.
    builds: () => false,
  },
  // A stale closure or a snapshot loses an update whichever of the two began first.
  buildsOnEarlier: {
    replaces: (pair) => landsInTheNew(pair) || pair.late.effect.undoes(pair.other.effect),
    builds: losesUpdate,
  },
}

/** The first reads no values, and so passes over most pairs at little cost. */
const HARMLESS: Test[] = [
  setOutAfterChange,
  hasSameValue,
  doesNotStand,
  showsOnlyInLiveRegion,
  isNewerVersion,
  wasAskedAgain,
]

export function judge(pair: Pair): 'sound' | 'undecided' | 'race' {
  if (HARMLESS.some((isHarmless) => isHarmless(pair))) return 'sound'
  const isConflict = CONFLICTS[kindOfLate(pair)][kindOfOther(pair)]
  if (!isConflict(pair) || isExplainedByState(pair)) return 'sound'
  return DOUBTS.some((isInDoubt) => isInDoubt(pair)) ? 'undecided' : 'race'
}
