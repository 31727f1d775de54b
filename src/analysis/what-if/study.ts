import type { Milliseconds } from '../../model/clock'
import { type Job, partOf } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import { distributionOf } from '../../model/statistics'
import type { WhatIfChange } from './change'
import { findOverlaps, newRaces, type Overlap, type Races } from './races'
import { type Outcomes, replay } from './replay'
import { type Demand, workloadOf } from './workload'

const QUICK_ROWS = 500

export interface StudyScope extends Scope {
  /** Of a large recording, replay only the latest instructions in the scope. */
  quick?: boolean
}

export interface Figures {
  p50: Milliseconds | null
  p95: Milliseconds | null
  /** This sums every instruction's waits, for resources and for slots. */
  totalWait: Milliseconds
  cancelled: number
}

/**
 * A recording made ready for replays. All of it is replayed, since a queue may reach back before the
 * scope; the figures are of the instructions in the scope that have ended.
 */
export class Study {
  private baselineOverlaps: Map<Demand, Overlap> | undefined

  private constructor(
    private readonly workload: readonly Demand[],
    readonly counted: readonly Demand[],
    readonly baseline: Outcomes,
    private readonly nextPart: () => Job,
    readonly firstLook: boolean,
  ) {}

  /** `replays` is how many changes will be tried, for the progress. */
  static async open(
    data: RecordingData,
    { range, quick }: StudyScope,
    job: Job,
    replays: number,
  ): Promise<Study> {
    let part = 0
    const nextPart = (): Job => {
      part++
      return partOf(job, (part - 1) / (2 + replays), part / (2 + replays))
    }
    const firstLook = quick === true && data.rows.length > 4 * QUICK_ROWS
    const rows = firstLook ? data.rowsIn({ range }).slice(-QUICK_ROWS) : data.rows
    const workload = await data.withoutEviction(() => workloadOf(data, rows, nextPart()))
    const counted = workload.filter(
      ({ row, end }) => end !== null && (!range || (row.start <= range.end && end >= range.start)),
    )
    return new Study(workload, counted, await replay(workload, {}, nextPart()), nextPart, firstLook)
  }

  recorded(): Outcomes {
    const { workload } = this
    return {
      start: new Float64Array(workload.map(({ start }) => start ?? NaN)),
      end: new Float64Array(workload.map(({ end }) => end ?? NaN)),
      cancelled: new Uint8Array(workload.map(({ cancelled }) => Number(cancelled))),
    }
  }

  async try(change: WhatIfChange): Promise<{ outcomes: Outcomes; races: Races }> {
    const job = this.nextPart()
    const outcomes = await replay(this.workload, change, job)
    await job.pause(1)
    this.baselineOverlaps ??= findOverlaps(this.workload, this.baseline)
    await job.pause(1)
    const races = newRaces(this.counted, this.baselineOverlaps, findOverlaps(this.workload, outcomes))
    await job.pause(1)
    return { outcomes, races }
  }
}

export function latencyIn({ end }: Outcomes, { index, row }: Demand): Milliseconds {
  return end[index] - row.start
}

function waitIn({ start, end }: Outcomes, { index, arrival, keptWait }: Demand): Milliseconds {
  return (Number.isNaN(start[index]) ? end[index] : start[index]) - arrival + keptWait
}

export function figuresOf(demands: readonly Demand[], outcomes: Outcomes): Figures {
  const completed = demands.filter(({ index }) => !outcomes.cancelled[index])
  const latency = distributionOf(completed.map((demand) => latencyIn(outcomes, demand)))
  return {
    p50: latency?.p50 ?? null,
    p95: latency?.p95 ?? null,
    totalWait: demands.reduce((sum, demand) => sum + waitIn(outcomes, demand), 0),
    cancelled: demands.length - completed.length,
  }
}
