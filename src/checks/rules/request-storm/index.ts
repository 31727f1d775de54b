import type { Milliseconds } from '../../../model/clock'
import { pathOf } from '../../../model/request-type'
import type { SentRequest } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasFailed, hasSucceeded, isRead, wasCancelled } from '../../../recording/request-meaning'
import { provokedDelay } from '../../../recording/request-row'
import { percentile, sorted } from '../../../model/statistics'
import { firstIndex, groupBy } from '../../../model/collections'
import type { Fault, Remedy } from '../../fault'
import { remedyForRequest } from '../../library'
import type { Rule, Scene } from '../../rule'
import {
  anchorOf,
  burstsOf,
  inFlightUntil,
  inspectTraffic,
  isTick,
  labelOf,
  lacksRequests,
  requestTypeOf,
  rowsOf,
  trafficOf,
} from '../../traffic'
import { CONNECTIONS, type Waiter, waitersBehind } from './waiters'

const FEWEST_POLLS_AT_ONCE = 4
const FEWEST_TRIES = 5
const LONGEST_RETRY_PAUSE: Milliseconds = 250
/** A loop sends its next request within this long of a reply. One that is not seen to be an effect must go on longer. */
const LONGEST_RENDER: Milliseconds = 100
const FEWEST_TURNS = { inEffect: 10, elsewhere: 20 }
/** A long poll loops too, but the server makes it wait. */
const LONGEST_LOOPING_REPLY = { inEffect: 1_000, elsewhere: 100 }
/** After a longer pause, a chain with no timer has waited for something else, such as the user. */
const LONGEST_LAG: Milliseconds = 2_000
const LONG_POLL = /poll|subscribe|stream|wait|watch|events|updates|sync/i

type Variant = 'pollsPileUp' | 'retriesWithoutBackoff' | 'effectLoop' | 'requestLoop'
type Storm = [under: SentRequest, variant: Variant, requests: SentRequest[]]

export const requestStorm: Rule = {
  kind: 'request-storm',
  severity: 'warning',
  lacks: lacksRequests,
  inspect: (scene) => ({ row: inspectTraffic(() => find(scene)) }),
}

function find(scene: Scene): [SentRequest, Fault][] {
  const { data } = scene
  const { all, repeats } = trafficOf(scene)
  const polls = groupBy(
    all.filter(({ request }) => isTick(data, request)),
    ({ request }) => requestTypeOf(request),
  )
  const others = repeats.map((same) =>
    same.filter(({ request }) => !isTick(data, request) && isRead(request)),
  )
  const storms = [
    ...[...polls.values(), ...others].flatMap((same) => pileUps(data, same, all)),
    ...repeats.flatMap((same) => [...retries(data, same), ...loops(data, same)]),
  ]
  const named = new Set<SentRequest>()
  return storms.flatMap(([under, variant, requests]): [SentRequest, Fault][] => {
    if (named.has(under)) return []
    for (const sent of requests) named.add(sent)
    return [[under, describe(data, under, variant, requests, waitersBehind(requests, all))]]
  })
}

/** The first request with which `count` are in flight, provoking aside, and the most that ever are. */
function crowdOf(
  data: RecordingData,
  burst: SentRequest[],
  count: number,
): { at?: SentRequest; peak: number } {
  const ends = sorted(
    burst.map((sent) => inFlightUntil(data, sent) - provokedDelay(sent.request, data.now())),
  )
  const sizes = burst.map(({ request }, index) => index + 1 - firstIndex(ends, (end) => end > request.start))
  return {
    at: burst[sizes.findIndex((size) => size >= count)],
    peak: sizes.reduce((a, b) => Math.max(a, b), 0),
  }
}

/**
 * Whether overlapping copies of one request are polls that pile up. With no causes, as in a HAR, polls are known by
 * being spread out.
 */
export function isPileUp(data: RecordingData, burst: SentRequest[]): boolean {
  if (burst.length < FEWEST_POLLS_AT_ONCE) return false
  const { peak } = crowdOf(data, burst, Infinity)
  const gaps = burst.slice(1).map(({ request }, index) => request.start - burst[index].request.start)
  const isPolled = burst.every(({ request }) => isTick(data, request) || request.rootId === null)
  if (isPolled && median(gaps) >= 10) return peak >= FEWEST_POLLS_AT_ONCE
  // Many components that each load the same thing once are duplicates. A user who keeps clicking is no storm.
  const isUsers = new Set(burst.map(({ request }) => request.rootId)).size > burst.length / 2 && !isPolled
  return !isUsers && peak >= CONNECTIONS && (burst.length >= 3 * CONNECTIONS || median(gaps) >= 10)
}

function pileUps(data: RecordingData, same: SentRequest[], all: SentRequest[]): Storm[] {
  return burstsOf(
    data,
    same.filter(({ request }) => !wasCancelled(request)),
  ).flatMap((burst): Storm[] => {
    if (burst.length < FEWEST_POLLS_AT_ONCE) return []
    // A cursor changes a poll's query. A debounced search changes it too, but has no interval.
    const targets = groupBy(burst, ({ request: { url, rootId } }) =>
      data.app.root(rootId)?.trigger === 'timeout' ? url : pathOf(url ?? ''),
    )
    const isOfManyTicks = (copies: SentRequest[]): boolean =>
      !isTick(data, copies[0].request) ||
      new Set(copies.map(({ request }) => request.rootId)).size >= FEWEST_POLLS_AT_ONCE
    const piles = [...targets.values()].some((copies) => isOfManyTicks(copies) && isPileUp(data, copies))
    const { at } = crowdOf(data, burst, piles ? FEWEST_POLLS_AT_ONCE : CONNECTIONS)
    if (!at || !(piles || (isTick(data, at.request) && waitersBehind(burst, all).length > 0))) return []
    const isEffect = !isTick(data, at.request) && burst.every(({ request }) => request.inEffect)
    return [[at, isEffect ? 'effectLoop' : 'pollsPileUp', burst]]
  })
}

function runsOf(
  same: SentRequest[],
  follows: (before: SentRequest, next: SentRequest) => boolean,
): SentRequest[][] {
  const runs: SentRequest[][] = []
  for (const sent of same) {
    // StrictMode starts two loops side by side.
    const run = runs.slice(-2).findLast((one) => follows(one[one.length - 1], sent))
    if (run) run.push(sent)
    else runs.push([sent])
  }
  return runs
}

const pauseBetween = (before: SentRequest, next: SentRequest): Milliseconds =>
  next.request.start - (before.request.end ?? Infinity)
const median = (values: number[]): number => percentile(sorted(values), 0.5)

/** Neither the user nor an interval asked again. */
function isUnprompted({ app }: RecordingData, before: SentRequest, { request }: SentRequest): boolean {
  const root = app.root(request.rootId)
  return request.rootId === before.request.rootId || root?.kind === 'other' || root?.trigger === 'timeout'
}

/** How long the app chose to wait. Where it is seen to have set no timer, any pause was a busy main thread's. */
function chosenPause(before: SentRequest, next: SentRequest): Milliseconds {
  const { rootId, afterRequest, afterTimer, causeInferred } = next.request
  const pause = pauseBetween(before, next)
  const isAtOnce =
    rootId !== null &&
    rootId === before.request.rootId &&
    afterRequest !== null &&
    !afterTimer &&
    !causeInferred
  return isAtOnce && pause < LONGEST_LAG ? Math.min(0, pause) : pause
}

function retries(data: RecordingData, same: SentRequest[]): Storm[] {
  const isRetry = (before: SentRequest, next: SentRequest): boolean => {
    const pause = chosenPause(before, next)
    return (
      hasFailed(before.request) &&
      !wasCancelled(before.request) &&
      pause >= 0 &&
      pause < LONGEST_RETRY_PAUSE &&
      isUnprompted(data, before, next)
    )
  }
  return runsOf(same, isRetry).flatMap((run): Storm[] => {
    if (run.length < FEWEST_TRIES) return []
    const pauses = run.slice(1).map((sent, index) => chosenPause(run[index], sent))
    const half = pauses.length >> 1
    const grows = median(pauses.slice(-half)) > 1.5 * median(pauses.slice(0, half)) + 15
    // A quick poll goes on at its usual pace while the server is down.
    const before = same[same.indexOf(run[0]) - 1] as SentRequest | undefined
    const pace =
      before && hasSucceeded(before.request) && isUnprompted(data, before, run[0])
        ? chosenPause(before, run[0])
        : NaN
    return grows || pace < 2 * median(pauses) ? [] : [[run[FEWEST_TRIES - 1], 'retriesWithoutBackoff', run]]
  })
}

function loops(data: RecordingData, same: SentRequest[]): Storm[] {
  if (!isRead(same[0].request)) return []
  const isNextTurn = (before: SentRequest, next: SentRequest): boolean => {
    const { afterTimer, rootId } = next.request
    const pause = chosenPause(before, next)
    const isPaced =
      afterTimer ||
      isTick(data, next.request) ||
      pause > (rootId === null ? LONGEST_RENDER / 3 : LONGEST_RENDER)
    return hasSucceeded(before.request) && pause >= 0 && !isPaced && isUnprompted(data, before, next)
  }
  return runsOf(same, isNextTurn).flatMap((run): Storm[] => {
    const where = run[run.length - 1].request.inEffect ? 'inEffect' : 'elsewhere'
    if (run.length < FEWEST_TURNS[where]) return []
    const takes = median(run.map(({ request }) => (request.end ?? request.start) - request.start))
    if (takes > LONGEST_LOOPING_REPLY[where] || LONG_POLL.test(pathOf(run[0].request.url ?? ''))) return []
    return [[run[FEWEST_TURNS[where] - 1], where === 'inEffect' ? 'effectLoop' : 'requestLoop', run]]
  })
}

function describe(
  data: RecordingData,
  under: SentRequest,
  variant: Variant,
  requests: SentRequest[],
  waiters: Waiter[],
): Fault {
  const [first, last] = [requests[0], requests[requests.length - 1]]
  const waiter = waiters.at(0)
  return {
    variant: waiter ? 'stormWithWaiters' : variant,
    remedy: remedyForRequest(data, under.row, variant satisfies Remedy),
    rows: rowsOf([first, ...waiters.slice(0, 1), under, last, ...waiters, ...requests]),
    anchor: anchorOf(under),
    type: requestTypeOf(under.request),
    callSource: under.request.callSource,
    facts: {
      request: labelOf(under.request),
      times: requests.length,
      span: { ms: last.request.start - first.request.start },
      peak: crowdOf(data, requests, Infinity).peak,
      ...(waiter && { waiter: labelOf(waiter.request), wait: { ms: waiter.wait } }),
    },
    inferred: waiter?.isInferred,
    cost: waiter && waiters.reduce((sum, one) => sum + one.wait, 0),
    moments: [
      { row: first.row, time: first.request.start, step: 'setOut' },
      {
        row: under.row,
        time: under.request.start,
        step: variant === 'pollsPileUp' ? 'piledUp' : 'sentYetAgain',
        fault: true,
      },
      ...(waiter
        ? [{ row: waiter.row, time: waiter.request.start, step: 'waitedForConnection' } as const]
        : []),
      ...(last === under ? [] : [{ row: last.row, time: last.request.start, step: 'sentLast' } as const]),
    ],
  }
}
