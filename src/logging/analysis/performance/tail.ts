import type { Milliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { provokedDelay } from '../../recording/request-row'
import type { EndedRow, InstructionRow, StageTimes } from '../../recording/row'
import { mainThreadDelay } from '../network/request-time'
import { averageStages } from '../shared/stage-averages'

const MOST_DESCENDANTS = 200

/** Where the time of a type's slowest instructions went: those at or above its p95. */
export interface SlowTail {
  type: string
  p95: Milliseconds
  stages: StageTimes | null
  /** The share of their time for which provoking, or a busy main thread, kept a reply from the app. */
  provoked: number
  mainThread: number
}

export function slowTailOf(
  data: RecordingData,
  type: string,
  p95: Milliseconds,
  rows: readonly EndedRow[],
): SlowTail {
  const slowest = rows.filter(({ start, end }) => end - start >= p95)
  let [total, provoked, mainThread] = [0, 0, 0]
  for (const row of slowest) {
    const latency = row.end - row.start
    const delays = delaysOf(data, row)
    total += latency
    provoked += Math.min(latency, delays.provoked)
    mainThread += Math.min(latency, delays.mainThread)
  }
  return {
    type,
    p95,
    stages: averageStages(slowest),
    provoked: total && provoked / total,
    mainThread: total && mainThread / total,
  }
}

/** The longest of each that a request of it or of its children met, as requests may run side by side. */
export function delaysOf(
  data: RecordingData,
  row: InstructionRow,
): { provoked: Milliseconds; mainThread: Milliseconds } {
  const delays = { provoked: 0, mainThread: 0 }
  const family = new Set([row])
  for (const member of family) {
    for (const request of member.requests) {
      delays.provoked = Math.max(delays.provoked, provokedDelay(request, data.endOf(member)))
      delays.mainThread = Math.max(delays.mainThread, mainThreadDelay(request))
    }
    for (const child of data.app.childrenOf(member).slice(0, Math.max(0, MOST_DESCENDANTS - family.size)))
      family.add(child)
  }
  return delays
}
