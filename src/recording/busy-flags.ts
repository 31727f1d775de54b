// Tells a busy flag by its history: the same code ran before, and cleared it when its request succeeded.
import type { AppIndex } from './app-index'
import { isSameSite, type WriteRow } from './app-rows'
import type { EventTable } from './event-table'
import { hasFailed, hasSucceeded } from './request-meaning'
import { firstIndex } from '../model/collections'
import { isSameValue, writtenValues } from './written-values'

const NEAR_WRITES = 2_000
const MAX_TRIED = 32

interface History {
  app: AppIndex
  table: EventTable
}

/** Of other roots, to this place or to its like in another row. */
function othersAtSite(write: WriteRow, { app }: History): WriteRow[] {
  const near = (writes: readonly WriteRow[], reach: number): WriteRow[] => {
    const here = firstIndex(writes, ({ time }) => time >= write.time)
    return writes.slice(Math.max(0, here - reach), here + reach).filter((other) => other.root !== write.root)
  }
  const own = near(write.place.writes, 4 * MAX_TRIED).filter(
    (other) => !write.callSource || isSameSite(other, write),
  )
  const alike = near(app.writes, NEAR_WRITES).filter(
    (other) => other.place !== write.place && isSameSite(other, write) && fieldOf(other) === fieldOf(write),
  )
  return [...own.slice(-MAX_TRIED), ...alike.slice(-MAX_TRIED)]
}

const fieldOf = ({ place }: WriteRow): string => place.name.replace(/\[[^\]]*\]/g, '')

/** Whether the write followed a reply, in a root with no failed request, and does not hold that reply's value. */
function tidiesAfterSuccess(write: WriteRow, { app }: History): boolean {
  const reply = app.request(write.afterRequest)?.request
  if (!reply || !hasSucceeded(reply) || write.fromReply === 'whole' || write.within !== null) return false
  return write.root?.requests.every(({ request }) => !hasFailed(request)) ?? false
}

/** Another root set it in the same way, and put it back itself when its request had succeeded. */
export function isClearedBySuccess(write: WriteRow, history: History): boolean {
  const value = writtenValues(history.table, write).after
  if (typeof value === 'object') return false
  return othersAtSite(write, history).some((setter) => {
    const { before, after } = writtenValues(history.table, setter)
    if (setter.is('unchanged') || !isSameValue(after, value)) return false
    const { writes } = setter.place
    const next = firstIndex(writes, ({ time }) => time >= setter.time)
    return writes
      .slice(next, next + MAX_TRIED)
      .some(
        (later) =>
          later.root === setter.root &&
          tidiesAfterSuccess(later, history) &&
          isSameValue(writtenValues(history.table, later).after, before),
      )
  })
}

/** The same site wrote the same value after another root's success, as one in `finally` does. */
export function followsSuccessToo(write: WriteRow, history: History): boolean {
  const value = writtenValues(history.table, write).after
  if (!write.callSource || (typeof value === 'object' && value !== null)) return false
  return othersAtSite(write, history).some((other) => {
    const isShared = other.root?.writes
      .slice(0, MAX_TRIED)
      .some((first) => first.afterRequest === null && isSameSite(first, write))
    return (
      !isShared &&
      tidiesAfterSuccess(other, history) &&
      isSameValue(writtenValues(history.table, other).after, value)
    )
  })
}
