import type { Milliseconds } from '../../model/clock'
import { pathOf } from '../../model/request-type'
import type { RootRow, SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { finishOf, hasSucceeded, isRead } from '../../recording/request-meaning'
import { provokedDelay, type RequestRow } from '../../recording/request-row'
import type { Fault } from '../fault'
import { remedyForRequest } from '../library'
import { queryOf } from '../parameters'
import type { Rule } from '../rule'
import { anchorOf, headersOf, isAppRequest, labelOf, requestTypeOf, rowsOf } from '../traffic'

const FEWEST_READS = 3
const MAX_READS = 50
/** After a longer pause the chain has waited for something else, such as the user. */
const LONGEST_PAUSE: Milliseconds = 500

export const waterfall: Rule = {
  kind: 'waterfall',
  severity: 'warning',
  lacks({ roots, tracedRoots }) {
    if (!roots) return { missing: 'causes' }
    return tracedRoots ? undefined : { missing: 'guessedCauses', partly: true }
  },
  inspect: ({ data }) => ({ root: (root) => inspect(data, root) }),
}

function inspect(data: RecordingData, root: RootRow): Fault | undefined {
  if (root.senders.length < FEWEST_READS && root.senders.every(({ requests }) => requests.length < 2))
    return undefined
  const chains = new Map<string | null, SentRequest[]>()
  let longest: SentRequest[] = []
  for (const sent of root.requests) {
    const { request } = sent
    if (
      !isRead(request) ||
      !hasSucceeded(request) ||
      request.replay ||
      request.id === null ||
      !isAppRequest(data, sent)
    )
      continue
    const before = chains.get(request.afterRequest) ?? []
    const chain = before.length > 0 && needNotWait(data, before, sent) ? [...before, sent] : [sent]
    chains.set(request.id, chain)
    if (chain.length > longest.length) longest = chain
  }
  return longest.length < FEWEST_READS ? undefined : describe(data, longest)
}

function needNotWait(data: RecordingData, before: SentRequest[], { request }: SentRequest): boolean {
  const pause = request.start - (finishOf(before[before.length - 1].request) ?? request.start)
  if (request.usesReply === null || request.afterTimer || pause > LONGEST_PAUSE) return false
  // A fraction, such as a latitude, is seldom written in the code. It may be a reply's, rounded.
  if (queryOf(request.url).some(([, value]) => /^-?\d+\.\d+$/.test(value))) return false
  if (request.usesReply && !repeatsKnownIds(data, before[0].request, request)) return false
  return (
    before.length < MAX_READS &&
    before.every((earlier) => requestTypeOf(earlier.request) !== requestTypeOf(request))
  )
}

/** Each value with the name of its thing: `/users/42` and `?userId=42` both give `user 42`. */
function idsOf({ url }: RequestRow): string[] {
  const segments = pathOf(url ?? '').split('/')
  const inPath = segments.flatMap((segment, index) =>
    /\d/.test(segment) && !/^v\d$/.test(segment) ? [[segments[index - 1] ?? '', segment]] : [],
  )
  return [...inPath, ...queryOf(url)].map(
    ([name, value]) => `${name.toLowerCase().replace(/(?:_?id|s)$/, '')} ${value}`,
  )
}

/** A reply repeats the id that it was asked for, and the app had that id before the reply came. */
function repeatsKnownIds(data: RecordingData, first: RequestRow, request: RequestRow): boolean {
  const [known, ids] = [idsOf(first), idsOf(request)]
  const headers = headersOf(data, first)
  const isNew = ([name, value]: [string, unknown]): boolean => headers.get(name) !== value
  return (
    request.method === 'GET' &&
    ids.length > 0 &&
    ids.every((id) => known.includes(id)) &&
    ![...headersOf(data, request)].some(isNew)
  )
}

function describe(data: RecordingData, chain: SentRequest[]): Fault {
  const [first, second] = chain
  const endOf = ({ request }: SentRequest): number => finishOf(request) ?? (request.end as number)
  const takes = chain.map(
    (sent) => endOf(sent) - sent.request.start - provokedDelay(sent.request, endOf(sent)),
  )
  const span = takes.reduce((sum, time) => sum + time, 0)
  const cost = span - Math.max(...takes)
  const last = chain[chain.length - 1]
  return {
    variant: 'waterfall',
    remedy: remedyForRequest(data, second.row, 'waterfall'),
    rows: rowsOf(chain),
    anchor: anchorOf(first),
    type: requestTypeOf(first.request),
    callSource: second.request.callSource,
    facts: {
      requests:
        chain
          .slice(0, 4)
          .map(({ request }) => labelOf(request))
          .join(' → ') + (chain.length > 4 ? ' → …' : ''),
      times: chain.length,
      span: { ms: span },
      lost: { ms: cost },
    },
    cost,
    inferred: chain.some(({ request }) => request.causeInferred),
    moments: [
      { row: first.row, time: first.request.start, step: 'setOut' },
      ...chain
        .slice(1)
        .map(({ row, request }) => ({ row, time: request.start, step: 'sentInTurn', fault: true }) as const),
      { row: last.row, time: endOf(last), step: 'lastAnswered' },
    ],
  }
}
