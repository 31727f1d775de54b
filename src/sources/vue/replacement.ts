import { entityOf, isObject, memberOf } from '../../capture/writes/differences'
import type { WriteOrigin } from '../../capture/writes/place'
import { type Holder, holders, noteList } from './holders'

const MAX_SEARCHED = 5_000
const DEEPEST = 8

/**
 * Hands a holder from an object to the one that replaces it. Its places, and those of its entities, go on: each
 * whose value is now another gets a write. Only what has been written to before is looked at.
 */
export function handOver(
  holder: Holder,
  before: object,
  after: object,
  origin: WriteOrigin,
  depth = 0,
): void {
  const standsElsewhere = (holders().get(after) ?? holder) !== holder
  const isAlike = Array.isArray(before) === Array.isArray(after) && entityOf(before) === entityOf(after)
  if (standsElsewhere || !isAlike || depth > DEEPEST) return
  holders().set(after, holder)
  holder.target = after
  if (before !== after) noteList(after, true)

  for (const [key, place] of Array.isArray(after) ? [] : (holder.places ?? [])) {
    const [old, fresh] = [memberOf(before, key), memberOf(after, key)]
    if (!Object.is(old, fresh)) place.write(old, fresh, origin)
  }
  if (!holder.touched) return
  const entities = Array.isArray(after) ? byEntity(after, holder.touched) : undefined
  for (const [key, child] of holder.touched) {
    const fresh = entities ? entities.get(key) : memberOf(after, key)
    if (isObject(fresh) && fresh !== child.target) handOver(child, child.target, fresh, origin, depth + 1)
  }
}

function byEntity(list: readonly unknown[], wanted: ReadonlyMap<unknown, unknown>): Map<unknown, unknown> {
  const found = new Map<unknown, unknown>()
  for (let index = 0; index < Math.min(list.length, MAX_SEARCHED) && found.size < wanted.size; index++) {
    const entity = entityOf(memberOf(list, index))
    if (wanted.has(entity)) found.set(entity, memberOf(list, index))
  }
  return found
}
