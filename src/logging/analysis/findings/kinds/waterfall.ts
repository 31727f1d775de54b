import type { Milliseconds } from '../../../../model/clock'
import type { RootRow, SentRequest } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { finishOf, hasSucceeded, isRead } from '../../../recording/request-meaning'
import { provokedDelay } from '../../../recording/request-row'
import type { Fault } from '../fault'
import { remedyForRequest } from '../library'
import type { Rule } from '../rule'
import { anchorOf, isAppRequest, labelOf, requestTypeOf, rowsOf } from '../traffic'

const FEWEST_READS = 3
const MOST_READS = 50
/** After a longer pause the chain has waited for something else, such as the user. */
const LONGEST_PAUSE: Milliseconds = 500

/** One root sent reads in turn although none needed the reply before it. */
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
    const chain = before.length > 0 && needNotWait(before, sent) ? [...before, sent] : [sent]
    chains.set(request.id, chain)
    if (chain.length > longest.length) longest = chain
  }
  return longest.length < FEWEST_READS ? undefined : describe(data, longest)
}

function needNotWait(before: SentRequest[], { request }: SentRequest): boolean {
  const pause = request.start - (finishOf(before[before.length - 1].request) ?? request.start)
  if (request.usesReply !== false || request.afterTimer || pause > LONGEST_PAUSE) return false
  return (
    before.length < MOST_READS &&
    before.every((earlier) => requestTypeOf(earlier.request) !== requestTypeOf(request))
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
