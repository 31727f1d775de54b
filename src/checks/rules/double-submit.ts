import type { Milliseconds } from '../../model/clock'
import { pathOf } from '../../model/request-type'
import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isRead, isReport, wasCancelled } from '../../recording/request-meaning'
import { firstIndex } from '../../model/collections'
import { MAX_NEIGHBOURS } from '../access'
import type { Fault } from '../fault'
import { remedyForRequest } from '../library'
import type { Rule, Scene } from '../rule'
import {
  anchorOf,
  burstsOf,
  hasIdempotencyKey,
  inFlightUntil,
  inspectTraffic,
  isTick,
  labelOf,
  lacksRequests,
  requestTypeOf,
  rowsOf,
  trafficOf,
} from '../traffic'

const REFRESH = /refresh|renew|\btoken\b/i
/** An abort is recorded a little after the request that replaces it. */
const ABORT_LAG: Milliseconds = 50
const MAX_SENDS_SHOWN = 4

export const doubleSubmit: Rule = {
  kind: 'double-submit',
  severity: 'error',
  lacks: (contents) =>
    contents.changes && !contents.bodies ? { missing: 'bodies' } : lacksRequests(contents),
  inspect: (scene) => ({ row: inspectTraffic(() => find(scene)) }),
}

function find(scene: Scene): [SentRequest, Fault][] {
  const { data } = scene
  const { all, repeats } = trafficOf(scene)
  return repeats.flatMap((same) => {
    const { request } = same[0]
    const isSubmit = (request.method === 'POST' || request.method === 'PATCH') && !isRead(request)
    if (!isSubmit || request.bodyDigest === null || request.idempotent || isReport(request.url ?? ''))
      return []
    // StrictMode's second run never happens in production, and a poll is another finding's.
    const meant = same.filter(
      (sent) => !sent.request.replay && (!isTick(data, sent.request) || isRefresh(data, sent)),
    )
    return burstsOf(data, meant).flatMap((burst): [SentRequest, Fault][] => {
      const second = burst.findIndex(
        (sent, index) => index > 0 && repeatsIt(data, all, burst[index - 1], sent),
      )
      if (second < 0 || hasIdempotencyKey(data, burst[second])) return []
      return [[burst[second], describe(data, burst.slice(second - 1))]]
    })
  })
}

function repeatsIt(
  data: RecordingData,
  all: SentRequest[],
  first: SentRequest,
  second: SentRequest,
): boolean {
  const lag = wasCancelled(first.request) ? ABORT_LAG : 0
  if (inFlightUntil(data, first) - lag <= second.request.start) return false
  return isRefresh(data, second) || !(isUndoneBetween(all, first, second) || isToggled(data, first, second))
}

/** Like, unlike, like: the third request is a new wish. */
function isUndoneBetween(all: SentRequest[], first: SentRequest, second: SentRequest): boolean {
  const path = pathOf(first.request.url ?? '')
  const folder = path.slice(0, path.lastIndexOf('/'))
  const isRelated = (other: string): boolean =>
    other === path || other.startsWith(`${path}/`) || (/\d/.test(folder) && other.startsWith(folder))
  const from = firstIndex(all, ({ request }) => request.start > first.request.start)
  return all.slice(from, from + MAX_NEIGHBOURS).some(({ request }) => {
    const isSameRoot =
      request.rootId !== null && [first, second].some((sent) => sent.request.rootId === request.rootId)
    const isCopy =
      request.method === first.request.method &&
      request.url === first.request.url &&
      request.bodyDigest === first.request.bodyDigest
    return (
      request.start < second.request.start &&
      !isSameRoot &&
      !isCopy &&
      !isRead(request) &&
      isRelated(pathOf(request.url ?? ''))
    )
  })
}

/** The page showed the first click as "on" and the second as "off", so it means both to count. */
function isToggled(data: RecordingData, ...both: SentRequest[]): boolean {
  const [first, second] = both.map(({ request }) =>
    (data.app.root(request.rootId)?.writes.slice(0, 20) ?? []).filter(
      (write) => data.app.updateOfWrite.has(write) && write.afterRequest === null,
    ),
  )
  return second.some((write) => {
    const earlier = first.find(({ place, root }) => place === write.place && root !== write.root)
    const { after } = data.valuesOf(write)
    return earlier && typeof after === 'boolean' && data.valuesOf(earlier).after === !after
  })
}

function isRefresh({ app }: RecordingData, { request }: SentRequest): boolean {
  const isAfterRefusal = app.request(request.afterRequest)?.request.status === 401
  return (
    isAfterRefusal ||
    (REFRESH.test(requestTypeOf(request)) &&
      /auth|token|session|login|^POST (?:\/api)?\/refresh$/i.test(requestTypeOf(request)))
  )
}

function describe(data: RecordingData, sends: SentRequest[]): Fault {
  const [first, second] = sends
  const variant = isRefresh(data, second) ? 'refreshedTwice' : 'submittedTwice'
  const { end } = first.request
  return {
    variant,
    remedy: remedyForRequest(data, second.row, variant),
    rows: rowsOf([second, first, ...sends]),
    anchor: anchorOf(second),
    type: requestTypeOf(second.request),
    callSource: second.request.callSource,
    facts: {
      request: labelOf(second.request),
      times: sends.length,
      gap: { ms: second.request.start - first.request.start },
    },
    moments: [
      { row: first.row, time: first.request.start, step: 'setOut' },
      ...sends
        .slice(1, MAX_SENDS_SHOWN)
        .map(({ row, request }) => ({ row, time: request.start, step: 'setOutAgain', fault: true }) as const),
      ...(end === null
        ? []
        : [
            {
              row: first.row,
              time: end,
              step: wasCancelled(first.request) ? 'firstAborted' : 'firstAnswered',
            } as const,
          ]),
    ],
  }
}
