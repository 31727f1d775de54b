import type { Milliseconds } from '../../model/clock'
import { NETWORK_PHASES } from '../../model/trace-event'
import type { RequestRow } from '../../recording/request-row'
import { type Distribution, distributionOf } from '../../model/statistics'
import { backoffOf, networkPhaseTime } from './request-time'

const PARTS = [...NETWORK_PHASES, 'BACKOFF']
const PHASES = PARTS.length
/** The time of a request that lies in no phase and in no backoff. */
const UNTRACED = 'UNTRACED'

export interface Anatomy {
  count: number
  duration: Milliseconds
  parts: { phase: string; time: Milliseconds }[]
}

/** The requests at or above the p99, beside those at or below the median. */
export interface Tail {
  slowest: Anatomy
  typical: Anatomy
  median: Milliseconds
  phase: string
}

/** Many requests' times in one flat array, which is several times quicker to go through than their rows. */
export class PhaseTimes {
  readonly durations: Milliseconds[] = []
  /** `PHASES` for each request, summed over its attempts; NaN where it had none. */
  private readonly times: Float64Array

  constructor(capacity: number) {
    this.times = new Float64Array(capacity * PHASES).fill(NaN)
  }

  add(request: RequestRow, duration: Milliseconds): void {
    const { times } = this
    const first = (this.durations.push(duration) - 1) * PHASES
    for (const attempt of request.attempts) {
      for (let slot = 0; slot < NETWORK_PHASES.length; slot++) {
        const time = networkPhaseTime(attempt, slot)
        if (time >= 0) times[first + slot] = (times[first + slot] || 0) + time
      }
    }
    if (request.attempts.length > 1) times[first + PHASES - 1] = backoffOf(request)
  }

  byPhase(): { phase: string; time: Distribution | null }[] {
    const { times } = this
    const column = new Float64Array(this.durations.length)
    return NETWORK_PHASES.map((phase, slot) => {
      let count = 0
      for (let at = slot; at < column.length * PHASES; at += PHASES)
        if (times[at] >= 0) column[count++] = times[at]
      return { phase, time: distributionOf(column.subarray(0, count)) }
    })
  }

  tail({ p50, p99 }: Distribution): Tail | null {
    const slowest = this.anatomy(p99, Infinity)
    if (slowest.parts.every(({ phase, time }) => phase === UNTRACED || time === 0)) return null
    const typical = this.anatomy(0, p50)
    // Where all took equally long nothing grows, and the largest part is the answer.
    const baseline = p99 > p50 ? 1 : 0
    const growth = slowest.parts.map(({ time }, slot) => time - baseline * typical.parts[slot].time)
    return { slowest, typical, median: p50, phase: slowest.parts[growth.indexOf(Math.max(...growth))].phase }
  }

  private anatomy(least: Milliseconds, most: Milliseconds): Anatomy {
    const sums = new Float64Array(PHASES + 1)
    let count = 0
    let total = 0
    this.durations.forEach((duration, index) => {
      if (duration < least || duration > most) return
      let untraced = duration
      for (let slot = 0; slot < PHASES; slot++) {
        const time = this.times[index * PHASES + slot] || 0
        sums[slot] += time
        untraced -= time
      }
      sums[PHASES] += Math.max(0, untraced)
      total += duration
      count++
    })
    const parts = [...PARTS, UNTRACED].map((phase, slot) => ({ phase, time: sums[slot] / count }))
    return { count, duration: total / count, parts }
  }
}
