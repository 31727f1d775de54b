import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { NETWORK_PHASES } from '../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { type AttemptRow, phaseTime, provokedDelay, type RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import { type Reach, reachIn } from '../shared/instants'

const reaches = new WeakMap<RecordingData, { revision: number; marks: unknown; reach: Reach }>()

/** Until when an instruction was under way: the same instant on every screen and in every export. */
export function reachOf(data: RecordingData, row: InstructionRow): EpochMilliseconds {
  if (row.end !== null) return row.end
  const { revision, state } = data
  let known = reaches.get(data)
  if (known?.revision !== revision || known.marks !== state.marks)
    reaches.set(data, (known = { revision, marks: state.marks, reach: reachIn(data) }))
  return known.reach(row)
}

/** Its reply has come, though provoking keeps it from the app. */
const isHeld = ({ provoked, end }: RequestRow): boolean => provoked?.delay === null && end === null

/** The end of its body or its error; failing those, the terminal of its last attempt. Null if it has not ended. */
export function requestEnd(row: InstructionRow, request: RequestRow): EpochMilliseconds | null {
  const { attempts, error } = request
  const completed = attempts.find(({ terminal }) => terminal === 'COMPLETED')
  if (request.end !== null) {
    // A response is recorded with its headers, and its body may still be coming.
    if (error === null && row.end === null && attempts.at(-1)?.open?.phase === 'READ') return null
    return error === null || (request.status ?? 0) >= 400
      ? Math.max(request.end, completed?.end ?? -Infinity)
      : request.end
  }
  if (completed && !isHeld(request)) return completed.end
  if (row.end === null) return null
  if (attempts.length === 0) return row.end
  return attempts.every(({ end }) => end !== null) ? attempts[attempts.length - 1].end : null
}

/** While provoking held its reply. A hold that has not ended lasts until `end`. */
export function holdOf({ provoked }: RequestRow, end: EpochMilliseconds): TimeRange | null {
  return (
    provoked && {
      start: provoked.start,
      end: provoked.delay === null ? end : provoked.start + provoked.delay,
    }
  )
}

/** In a real request, DISPATCH is the wait for the page's thread. */
export const isReal = ({ source }: AttemptRow): boolean => source === 'measured' || source === 'imported'

/** How long the reply lay ready while the page's main thread was busy. */
export function mainThreadDelay({ attempts }: RequestRow): Milliseconds {
  let delay = 0
  for (const attempt of attempts) if (isReal(attempt)) delay += phaseTime(attempt, 'DISPATCH') ?? 0
  return delay
}

/** The time in the phase at `slot` of `NETWORK_PHASES`; NaN if there was none, or it was the main thread's. */
export function networkPhaseTime(attempt: AttemptRow, slot: number): Milliseconds {
  return NETWORK_PHASES[slot] === 'DISPATCH' && isReal(attempt) ? NaN : attempt.phaseTimes[slot]
}

export function timeInPhase({ attempts }: RequestRow, slot: number): Milliseconds {
  let total = NaN
  for (const attempt of attempts)
    if (networkPhaseTime(attempt, slot) >= 0) total = (total || 0) + attempt.phaseTimes[slot]
  return total
}

/** From its start to `end`, less what provoking and the main thread added. */
export function networkTime(request: RequestRow, end: EpochMilliseconds): Milliseconds {
  return Math.max(0, end - request.start - provokedDelay(request, end) - mainThreadDelay(request))
}

export function backoffOf({ attempts }: RequestRow): Milliseconds {
  let [backoff, reached] = [0, Infinity]
  for (const [index, { start, end }] of attempts.entries()) {
    backoff += Math.max(0, start - reached)
    reached = Math.max(index === 0 ? -Infinity : reached, end ?? Infinity)
  }
  return backoff
}
