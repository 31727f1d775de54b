import type { Milliseconds } from '../../model/clock'
import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isRead, isSameRequest, wasCancelled } from '../../recording/request-meaning'
import { provokedDelay } from '../../recording/request-row'
import { firstIndex } from '../../model/collections'
import { MAX_NEIGHBOURS } from '../access'
import type { Fault } from '../fault'
import { remedyForRequest } from '../library'
import type { Rule, Scene } from '../rule'
import {
  anchorOf,
  burstsOf,
  headersOf,
  inspectTraffic,
  isTick,
  labelOf,
  lacksRequests,
  requestTypeOf,
  rowsOf,
  trafficOf,
} from '../traffic'
import { isPileUp } from './request-storm'

/** With one of these different, the two ask for different things. */
const TELLING_HEADERS = ['range', 'accept', 'accept-language', 'prefer']
/** A HAR rounds its times. */
const ROUNDING: Milliseconds = 1
const MAX_SENDS_SHOWN = 4

/** The same read was in flight twice, and neither was cancelled. */
export const duplicateRequest: Rule = {
  kind: 'duplicate-request',
  severity: 'warning',
  lacks: lacksRequests,
  inspect: (scene) => ({ row: inspectTraffic(() => find(scene)) }),
}

function find(scene: Scene): [SentRequest, Fault][] {
  const { data } = scene
  const { all, repeats } = trafficOf(scene)
  return repeats.flatMap((same) => {
    const { request } = same[0]
    if (!isRead(request) || (request.method === 'POST' && request.bodyDigest === null)) return []
    return burstsOf(data, same).flatMap((burst): [SentRequest, Fault][] => {
      if (burst.length < 2 || isPileUp(data, burst)) return []
      const wanted = burst.filter((sent) => isWanted(data, sent))
      const second = wanted.findIndex(
        (sent, index) => index > 0 && isNeedless(data, all, wanted[index - 1], sent),
      )
      return second < 0 ? [] : [[wanted[second], describe(data, wanted.slice(second - 1))]]
    })
  })
}

/** A query that is cancelled may leave its request running. Polls and pushed news ask for fresh data by design. */
function isWanted(data: RecordingData, { request, row }: SentRequest): boolean {
  const isDropped = wasCancelled(request) || data.row(row.parentId ?? '')?.status === 'cancelled'
  const isPrompted = isTick(data, request) || data.app.root(request.rootId)?.kind === 'message'
  return request.end !== null && !request.replay && !isDropped && !isPrompted
}

function isNeedless(
  data: RecordingData,
  all: SentRequest[],
  { request: first }: SentRequest,
  { request: second }: SentRequest,
): boolean {
  const isOneRoot = first.rootId !== null && first.rootId === second.rootId
  const end = first.end as number
  if (end - (isOneRoot ? 0 : provokedDelay(first, end)) - ROUNDING <= second.start) return false
  // A second try beside a slow first one.
  if (isOneRoot && second.afterTimer && !first.afterTimer) return false
  const [own, other] = [headersOf(data, first), headersOf(data, second)]
  if (TELLING_HEADERS.some((name) => own.get(name) !== other.get(name))) return false

  const from = firstIndex(all, ({ request }) => request.start >= first.start)
  const isOutdated = all
    .slice(Math.max(0, from - MAX_NEIGHBOURS), from + MAX_NEIGHBOURS)
    .some(({ request }) => {
      // The server has changed since the first set out.
      if (!isRead(request))
        return request.end !== null && request.end >= first.start && request.end <= second.start
      // The user has looked at something else between.
      const isBetween = request.start > first.start && request.start < second.start
      const isOwnRoot =
        request.rootId !== null && (request.rootId === first.rootId || request.rootId === second.rootId)
      return (
        isBetween &&
        !isOneRoot &&
        !isOwnRoot &&
        requestTypeOf(request) === requestTypeOf(first) &&
        !isSameRequest(request, first)
      )
    })
  // Each follows a change of its own.
  const followed = data.app.request(second.afterRequest)?.request
  return !isOutdated && !(followed && !isRead(followed) && second.afterRequest !== first.afterRequest)
}

function describe(data: RecordingData, sends: SentRequest[]): Fault {
  const [first, second] = sends
  return {
    variant: 'readTwice',
    remedy: remedyForRequest(data, second.row, 'readTwice'),
    rows: rowsOf([second, first, ...sends]),
    anchor: anchorOf(second),
    type: requestTypeOf(second.request),
    callSource: second.request.callSource,
    facts: { request: labelOf(second.request), times: sends.length },
    moments: [
      { row: first.row, time: first.request.start, step: 'setOut' },
      ...sends
        .slice(1, MAX_SENDS_SHOWN)
        .map(({ row, request }) => ({ row, time: request.start, step: 'setOutAgain', fault: true }) as const),
      { row: first.row, time: first.request.end as number, step: 'firstAnswered' },
    ],
  }
}
