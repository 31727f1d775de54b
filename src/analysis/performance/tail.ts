import type { Milliseconds } from '../../model/clock'
import { NETWORK_PHASES, type NetworkPhase } from '../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { provokedDelay } from '../../recording/request-row'
import type { EndedRow, InstructionRow, StageTimes } from '../../recording/row'
import { mainThreadDelay, timeInPhase } from '../network/request-time'
import { averageStages } from '../shared/stage-averages'
import { highest } from '../../model/collections'
import { requestsUnder } from '../instruction/family'

export interface SlowTail {
  type: string
  p95: Milliseconds
  /** How many runs the p95 is of. */
  count: number
  stages: StageTimes | null
  /** The share of their time for which provoking, or a busy main thread, kept a reply from the app. */
  provoked: number
  mainThread: number
  /** The network phase that takes most of their time, counting the longest request of each. */
  network: { phase: NetworkPhase; share: number } | null
}

export function slowTailOf(
  data: RecordingData,
  type: string,
  p95: Milliseconds,
  rows: readonly EndedRow[],
): SlowTail {
  const slowest = rows.filter(({ start, end }) => end - start >= p95)
  let [total, provoked, mainThread] = [0, 0, 0]
  const phaseTimes = NETWORK_PHASES.map(() => 0)
  for (const row of slowest) {
    const latency = row.end - row.start
    const delays = delaysOf(data, row)
    total += latency
    provoked += Math.min(latency, delays.provoked)
    mainThread += Math.min(latency, delays.mainThread)
    for (const { request } of highest(
      requestsUnder(data, row),
      1,
      ({ request, row: sender }) => (request.end ?? data.endOf(sender)) - request.start,
    ))
      phaseTimes.forEach(
        (_, slot) => (phaseTimes[slot] += Math.min(latency, timeInPhase(request, slot) || 0)),
      )
  }
  const longest = Math.max(...phaseTimes)
  return {
    type,
    p95,
    count: rows.length,
    stages: averageStages(slowest),
    provoked: total && provoked / total,
    mainThread: total && mainThread / total,
    network:
      longest > 0 ? { phase: NETWORK_PHASES[phaseTimes.indexOf(longest)], share: longest / total } : null,
  }
}

/** Requests may run side by side, so each kind of delay is the longest that any request under the instruction met. */
export function delaysOf(
  data: RecordingData,
  row: InstructionRow,
): { provoked: Milliseconds; mainThread: Milliseconds } {
  const delays = { provoked: 0, mainThread: 0 }
  for (const { request, row: sender } of requestsUnder(data, row)) {
    delays.provoked = Math.max(delays.provoked, provokedDelay(request, data.endOf(sender)))
    delays.mainThread = Math.max(delays.mainThread, mainThreadDelay(request))
  }
  return delays
}
