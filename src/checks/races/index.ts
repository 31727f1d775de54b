import { entryOf, groupBy } from '../../model/collections'
import type { RootRow, WriteRow } from '../../recording/app-rows'
import type { Fault } from '../fault'
import type { FindingKind, Scene } from '../rule'
import { type Conflict, describe } from './describe'
import { isRollback } from './kinds'
import { pairsAt } from './pairs'
import { judge } from './rule'
import { isUnsettled } from './standing'

/** Two kinds of finding ask for the same conflicts, one after the other. */
const judged = new WeakMap<Scene['rows'], Map<RootRow, Conflict[]>>()

/** The conflicts in which a root's work came late. All that one reply led to is one conflict. */
export function conflictsOf(scene: Scene, root: RootRow): Conflict[] {
  if (root.writes.length + root.shown.length === 0) return []
  const byRoot = entryOf(judged, scene.rows, () => new Map())
  return entryOf(byRoot, root, () => {
    const found = [...root.writes, ...root.shown].flatMap((write) => conflictAt(scene, write) ?? [])
    const byReply = groupBy(found, ({ late }) => late.first.afterRequest)
    return [...byReply.values()].map((same) => same.toSorted((a, b) => rankOf(a) - rankOf(b))[0])
  })
}

function conflictAt(scene: Scene, write: WriteRow): Conflict | undefined {
  let undecided: Conflict | undefined
  for (const pair of pairsAt(scene.data, write)) {
    const verdict = judge(pair)
    if (verdict === 'race') return { ...pair, isUndecided: false }
    if (verdict === 'sound') continue
    if (isUnsettled(pair)) scene.later()
    // While the recording goes on, it will yet show how that came out.
    if (!isUnsettled(pair) || !scene.data.state.live) undecided ??= { ...pair, isUndecided: true }
  }
  return undecided
}

/** Known state has better names and lines than the screen, and a reply's own value tells more than a flag. */
function rankOf({ isUndecided, late: { last, isFromReply } }: Conflict): number {
  return 4 * Number(isUndecided) + 2 * Number(last.place.source === 'screen') + Number(!isFromReply)
}

export function racesOf(scene: Scene, root: RootRow, kind: FindingKind): Fault[] {
  return conflictsOf(scene, root)
    .filter((conflict) => isRollback(conflict) === (kind === 'clobbered-update'))
    .map(describe)
}
