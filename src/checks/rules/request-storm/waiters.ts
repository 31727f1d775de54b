import type { Milliseconds } from '../../../model/clock'
import { hostOf } from '../../../model/request-type'
import type { SentRequest } from '../../../recording/app-rows'
import { totalPhaseTime } from '../../../recording/request-row'
import { sorted } from '../../../model/statistics'
import { firstIndex, highest } from '../../../model/collections'
import { requestTypeOf } from '../../traffic'

/** What a browser opens to one host over HTTP/1.1. */
export const CONNECTIONS = 6
/** Fewer than six are enough, since the page's other requests may hold the remaining connections. */
const FEWEST_AHEAD = 4
const SHORTEST_WAIT: Milliseconds = 50
const MAX_WAITERS = 100

export interface Waiter extends SentRequest {
  wait: Milliseconds
  isInferred: boolean
}

/** Other requests to the same host that queued for a connection while the storm held them, the longest wait first. */
export function waitersBehind(storm: SentRequest[], all: SentRequest[]): Waiter[] {
  const [{ request: first }] = storm
  const ends = sorted(storm.map(({ request }) => request.end ?? Infinity))
  const [from, to] = [first.start, ends[ends.length - 1]].map((time) =>
    firstIndex(all, ({ request }) => request.start >= time),
  )

  const waiters = all.slice(from, to).flatMap((sent): Waiter[] => {
    const { start, end, url, provoked } = sent.request
    if (requestTypeOf(sent.request) === requestTypeOf(first) || hostOf(url ?? '') !== hostOf(first.url ?? ''))
      return []
    const sentEarlier = firstIndex(storm, ({ request }) => request.start > start)
    const ahead = sentEarlier - firstIndex(ends, (time) => time > start)
    const measured = totalPhaseTime([sent.request], 'QUEUE')
    if (measured !== null)
      return ahead >= FEWEST_AHEAD ? [{ ...sent, wait: measured, isInferred: false }] : []
    // Where its timing is hidden, it shows a wait by ending only after a connection came free.
    const freedAt = ends[sentEarlier - CONNECTIONS]
    const hasWaited = ahead >= CONNECTIONS && !provoked && end !== null && end >= freedAt
    return hasWaited ? [{ ...sent, wait: freedAt - start, isInferred: true }] : []
  })
  return highest(waiters, MAX_WAITERS, ({ wait }) => (wait >= SHORTEST_WAIT ? wait : null))
}
