import type { Milliseconds } from '../../model/clock'
import { pathOf, requestType } from '../../model/request-type'
import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { finishOf, isRead, wasCancelled } from '../../recording/request-meaning'
import { provokedDelay, type RequestRow, totalPhaseTime } from '../../recording/request-row'
import { percentile, sorted } from '../../model/statistics'
import { groupBy } from '../../model/collections'
import type { Fault } from '../fault'
import { provokedTimeIn } from '../held-time'
import { remedyForRequest } from '../library'
import { isIdName, isPagingName, queryOf } from '../parameters'
import type { Rule } from '../rule'
import {
  anchorOf,
  burstsOf,
  inspectTraffic,
  isAppRequest,
  lacksRequests,
  requestTypeOf,
  rowsOf,
  trafficOf,
  withoutCacheBuster,
} from '../traffic'

const FEWEST_READS = 10
/** A longer pause ends a burst. Where no cause is recorded, only a short one shows that no user came between. */
const LONGEST_PAUSE = { caused: 1_000, guessed: 50 }
/** Reads that differ in a parameter with such a name are pages or searches, and not one read for each id. */
const NO_ID_NAME = /limit|size|date|day|month|year|time|until|query|search|^(?:[qxyz]|to|end)$/i
const PAGED_PATH = /\/(?:pages?|p|offset|chunks?|parts?|segments?|tiles?)\/:id|\/:id\/:id\/:id/

export const nPlusOne: Rule = {
  kind: 'n-plus-one',
  severity: 'warning',
  lacks: lacksRequests,
  inspect(scene) {
    const { data } = scene
    const uncaused = (): SentRequest[] =>
      trafficOf(scene).all.filter(({ request }) => request.rootId === null)
    return {
      row: inspectTraffic(() => find(data, uncaused(), LONGEST_PAUSE.guessed)),
      root(root) {
        if (root.senders.length < FEWEST_READS && root.senders.every(({ requests }) => requests.length < 2))
          return undefined
        const own = root.requests.filter((sent) => isAppRequest(data, sent))
        return find(data, own, LONGEST_PAUSE.caused).map(([, fault]) => fault)
      },
    }
  },
}

function find(data: RecordingData, requests: SentRequest[], pause: Milliseconds): [SentRequest, Fault][] {
  const reads = requests.filter(({ request }) => isRead(request) && !request.replay && !wasCancelled(request))
  if (reads.length < FEWEST_READS) return []
  return [...groupBy(reads, ({ request }) => patternOf(request))].flatMap(([pattern, alike]) => {
    if (pattern === undefined || alike.length < FEWEST_READS) return []
    return burstsOf(data, alike, pause).flatMap((burst): [SentRequest, Fault][] => {
      const distinct = [
        ...groupBy(
          burst,
          ({ request }) => `${withoutCacheBuster(request.url)} ${request.bodyDigest}`,
        ).values(),
      ].map(([first]) => first)
      // A timer between them is pacing on purpose.
      const unpaced = distinct.filter(
        ({ request }, index) =>
          !request.afterTimer ||
          request.afterRequest === distinct[index - 1]?.request.afterRequest ||
          index === 0,
      )
      return unpaced.length < FEWEST_READS ? [] : [[distinct[FEWEST_READS - 1], describe(data, distinct)]]
    })
  })
}

/** What reads that differ only in an id have in common. A page number, a cursor or a search text is no id. */
function patternOf(request: RequestRow): string | undefined {
  const { method, afterRequest, callSource, usesReply, type } = request
  // Bodies are not compared, so such requests count only if they were sent together, which pages are not.
  if (method === 'POST' || (type !== null && !type.includes(' ')))
    return request.rootId === null ? undefined : `${requestTypeOf(request)} ${afterRequest}`
  const url = withoutCacheBuster(request.url)
  const isId = (name: string, value: string): boolean =>
    !isPagingName(name) &&
    (isIdName(name) || (!NO_ID_NAME.test(name) && (request.rootId !== null || /^\d+$/.test(value))))
  const query = queryOf(url).map(([name, value]) => (isId(name, value) ? name : `${name}=${value}`))
  let path = type?.includes('/:') ? type : requestType('GET', url)
  if (PAGED_PATH.test(path)) return undefined
  // A slug does not look like an id. It counts as one if it came from a reply and one line asked for them all.
  if (!path.includes('/:') && usesReply && callSource && !queryOf(url).some(([name]) => isIdName(name))) {
    const segments = pathOf(url).split('/')
    path = `${segments.length} ${segments.slice(0, segments.length > 3 ? 3 : 2).join('/')} ${callSource.file}:${callSource.line}`
  }
  return `${path}?${query.join('&')}`
}

function describe(data: RecordingData, reads: SentRequest[]): Fault {
  const [first, last] = [reads[0], reads[reads.length - 1]]
  const endOf = ({ request, row }: SentRequest): number => finishOf(request) ?? data.endOf(row)
  const slowest = reads.reduce((a, b) => (endOf(b) >= endOf(a) ? b : a))
  const range = { start: first.request.start, end: endOf(slowest) }
  // One request for all would take about as long as one of these does once it has a connection.
  const alone = reads.map(
    (sent) =>
      endOf(sent) -
      sent.request.start -
      provokedDelay(sent.request, range.end) -
      (totalPhaseTime([sent.request], 'QUEUE') ?? 0),
  )
  const span = range.end - range.start - provokedTimeIn(data, range)
  const cost = Math.max(0, span - Math.max(0, percentile(sorted(alone), 0.5)))
  const types = new Set(reads.map(({ request }) => requestTypeOf(request)))
  const type = sharedType([...types])
  return {
    variant: 'nPlusOne',
    remedy: remedyForRequest(data, first.row, 'nPlusOne'),
    rows: rowsOf([first, last, slowest, ...reads]),
    anchor: anchorOf(first),
    type,
    callSource: first.request.callSource,
    facts: { request: type, times: reads.length, span: { ms: Math.max(0, span) }, lost: { ms: cost } },
    cost,
    inferred: first.request.rootId === null || first.request.causeInferred,
    moments: [
      { row: first.row, time: first.request.start, step: 'setOut' },
      { row: last.row, time: last.request.start, step: 'sentLast', fault: true },
      { row: slowest.row, time: range.end, step: 'lastAnswered' },
    ],
  }
}

/** `GET /articles/…/comments`, where the ids are slugs that no type folds. */
function sharedType(types: string[]): string {
  const [first, ...others] = types.map((type) => type.split('/'))
  return first
    .map((segment, index) => (others.every((other) => other[index] === segment) ? segment : '…'))
    .join('/')
}
