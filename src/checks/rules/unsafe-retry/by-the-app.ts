import type { SentRequest } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasFailed, isRefusal, wasCancelled } from '../../../recording/request-meaning'
import type { RequestRow } from '../../../recording/request-row'
import type { EvidenceStep, Fault } from '../../fault'
import { remedyForRequest } from '../../library'
import type { Scene } from '../../rule'
import {
  anchorOf,
  hasIdempotencyKey,
  inspectTraffic,
  labelOf,
  requestTypeOf,
  rowsOf,
  trafficOf,
} from '../../traffic'

const MAX_SENDS_SHOWN = 3

/** In an ordinary app each try is a request of its own, and a retry is one that the same root sends after a failure. */
export function byTheApp(
  scene: Scene,
  isUnsafe: (request: RequestRow) => boolean,
): ReturnType<typeof inspectTraffic> {
  const { data } = scene
  return inspectTraffic(() =>
    trafficOf(scene).repeats.flatMap((same) => {
      if (!isUnsafe(same[0].request) || same[0].request.bodyDigest === null) return []
      const runs: SentRequest[][] = []
      for (const sent of same) {
        const run = runs.slice(-10).findLast((tries) => isRetry(data, tries[tries.length - 1], sent))
        if (run) run.push(sent)
        else runs.push([sent])
      }
      return runs
        .filter((tries) => tries.length > 1 && !hasIdempotencyKey(data, tries[1]))
        .map((tries): [SentRequest, Fault] => [tries[1], describe(data, tries)])
    }),
  )
}

function isRetry(
  { app }: RecordingData,
  { request: failed, row }: SentRequest,
  { request }: SentRequest,
): boolean {
  const status = failed.status ?? 0
  const isUnanswered = !status && (!wasCancelled(failed) || row.reasonClass === 'timeout')
  if (!hasFailed(failed) || !(isUnanswered || (status >= 400 && !isRefusal(status)))) return false
  const root = app.root(request.rootId)
  const isSameChain =
    request.rootId === failed.rootId || (root?.trigger === 'timeout' && root.startedBy === failed.rootId)
  // A poll by POST goes on after a failure as it does after a success.
  const isPoll = app.root(failed.rootId)?.kind === 'timer' && app.root(failed.rootId)?.trigger !== 'timeout'
  return request.rootId !== null && isSameChain && !isPoll && (failed.end ?? Infinity) <= request.start
}

function describe(data: RecordingData, tries: SentRequest[]): Fault {
  const [first, second] = tries
  return {
    variant: 'resentRequest',
    remedy: remedyForRequest(data, second.row, 'resent'),
    rows: rowsOf([second, first, ...tries]),
    anchor: anchorOf(second),
    type: requestTypeOf(second.request),
    callSource: second.request.callSource,
    facts: { request: labelOf(second.request), times: tries.length },
    moments: tries
      .slice(0, MAX_SENDS_SHOWN)
      .flatMap(({ row, request }, index): EvidenceStep[] => [
        index === 0
          ? { row, time: request.start, step: 'setOut' }
          : { row, time: request.start, step: 'setOutAgain', fault: true },
        ...(hasFailed(request) ? [{ row, time: request.end as number, step: 'requestFailed' } as const] : []),
      ]),
  }
}
