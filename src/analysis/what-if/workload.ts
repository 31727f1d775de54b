import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Lock } from '../../model/events'
import type { Job } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import { delaysOf } from '../performance/tail'
import { sorted } from '../../model/statistics'
import { entryOf, firstIndex } from '../../model/collections'

export const STRIDE = 2048
/** The least that a cancelled instruction is taken to have had left, so that a replay still cancels it. */
const LEAST_REMAINDER: Milliseconds = 1

/** What one recorded instruction asked of the scheduler, with its waits taken out. */
export interface Demand {
  readonly row: InstructionRow
  index: number
  /** When it reached the scheduler, plus `keptWait`. */
  readonly arrival: EpochMilliseconds
  /** With neither its resources nor the limit recorded, its wait cannot be worked out, and stays as it was. */
  readonly keptWait: Milliseconds
  readonly locks: readonly Lock[]
  /** As recorded. `start` is null if it was never issued, and `end` if it has not ended. */
  readonly start: EpochMilliseconds | null
  readonly end: EpochMilliseconds | null
  readonly cancelled: boolean
  work: Milliseconds
  /** It was cut short, so `work` is that of similar instructions. */
  readonly estimated: boolean
  /** This runs from the end of its work to its own end, less any wait for earlier optimistic updates. */
  writeBack: Milliseconds
  /** It commits only after the earlier optimistic updates on its resources have ended. */
  commitsInOrder: boolean
  /** When the app cancelled it. One that `latest` cancelled is left to the scheduler. */
  readonly cancelAt: EpochMilliseconds | null
}

/** The instructions that reached a scheduler, in the order they did. It is a copy: a live recording moves on. */
export async function workloadOf(
  data: RecordingData,
  rows: readonly InstructionRow[],
  job: Job,
): Promise<Demand[]> {
  const demands: Demand[] = []
  const horizons = new Map<number, EpochMilliseconds>()
  for (let index = 0, count = rows.length; index < count; index++) {
    if (index % STRIDE === 0) await job.pause(index / count)
    const row = rows[index]
    const demand = demandOf(row, data.endOf(row))
    if (!demand) continue
    if (data.app.provoked.size > 0) keepProvokedDelay(demand, delaysOf(data, row).provoked)
    demands.push(demand)
    horizons.set(row.pipeline, Math.max(horizons.get(row.pipeline) ?? -Infinity, data.endOf(row)))
  }
  demands.sort((a, b) => a.arrival - b.arrival)
  demands.forEach((demand, index) => (demand.index = index))
  await job.pause(1)
  estimateUnfinishedWork(demands, horizons)
  await job.pause(1)
  removeCommitWaits(demands)
  return demands
}

/** An ordinary app's actions and requests pass no scheduler: they take no slot, and what they write is no lock. */
export const isScheduled = ({ kind }: InstructionRow): boolean => kind === null || kind === 'dispatch'

/** No speed-up shortens what provoking added. */
function keepProvokedDelay(demand: Demand, delay: Milliseconds): void {
  const kept = demand.estimated ? 0 : Math.min(delay, demand.work)
  demand.work -= kept
  demand.writeBack += kept
}

function demandOf(row: InstructionRow, now: EpochMilliseconds): Demand | undefined {
  const leftToScheduler = row.reasonClass === 'superseded' && row.locks !== null
  // One that was superseded within its own dispatch has no stages, but it did reach the scheduler.
  const brief = leftToScheduler ? [row.start, now, now, now, now, now] : null
  const boundaries = (row.scheduledAt ?? row.executingAt) === null ? brief : stageBoundaries(row, now)
  if (!boundaries) return undefined
  const [created, scheduled, executing, settled, , until] = boundaries
  // A source that tells only when execution began has the wait before it, not in IF.
  const arrival = row.scheduledAt === null ? created : scheduled
  const issued = row.issuedAt ?? row.executingAt
  const start = issued === null ? null : Math.max(arrival, Math.min(issued, executing))
  const cancelled = row.status === 'cancelled'
  const unexplained = row.locks === null && row.resources.length === 0 && row.slots === null
  const keptUntil = unexplained ? (start ?? until) : arrival
  return {
    row,
    index: 0,
    arrival: keptUntil,
    keptWait: keptUntil - arrival,
    locks: isScheduled(row) ? locksOf(row) : [],
    start,
    end: row.end === null ? null : until,
    cancelled,
    work: start === null ? 0 : settled - start,
    estimated: row.settledAt === null && (cancelled || row.end === null),
    writeBack: cancelled ? 0 : until - settled,
    commitsInOrder: false,
    cancelAt: cancelled && !leftToScheduler ? until : null,
  }
}

/** Resources recorded without a strategy are taken to be serial. */
function locksOf({ locks, resources }: InstructionRow): readonly Lock[] {
  if (!locks) return [...new Set(resources)].map((id) => ({ id, mode: 'write', strategy: 'serial' }))
  // From a file, a resource may be listed twice, and would then wait for itself.
  return locks.length < 2 ? locks : [...new Map(locks.map((lock) => [lock.id, lock])).values()]
}

/** What is still running holds on to the end. The rest take the median of their type's longer ones. */
function estimateUnfinishedWork(demands: Demand[], horizons: Map<number, EpochMilliseconds>): void {
  const known = new Map<string, number[]>()
  for (const { estimated, row, work } of demands)
    if (!estimated) entryOf(known, row.type, () => []).push(work)
  const ascending = new Map(Array.from(known, ([type, works]) => [type, sorted(works)]))
  for (const demand of demands) {
    if (!demand.estimated) continue
    const { row, start, end, work } = demand
    const works = ascending.get(row.type) ?? new Float64Array()
    const longer = works[(firstIndex(works, (other) => other > work) + works.length) >> 1] ?? 0
    const observed = end === null && start !== null ? (horizons.get(row.pipeline) ?? start) - start : work
    demand.work = Math.max(longer, observed + LEAST_REMAINDER)
  }
}

/** The wait to commit in order is part of WB, but it is not work: a replay works it out afresh. */
function removeCommitWaits(demands: Demand[]): void {
  const lastEnds = new Map<string, EpochMilliseconds>()
  const updates = demands.filter(({ row }) => row.appliedAt !== null)
  for (const demand of updates.sort((a, b) => (a.row.appliedAt ?? 0) - (b.row.appliedAt ?? 0))) {
    const { row, locks } = demand
    const end = demand.end ?? Infinity
    let turn = -Infinity
    for (const { id } of locks) {
      const key = `${row.pipeline} ${id}`
      const earlier = lastEnds.get(key) ?? -Infinity
      turn = Math.max(turn, earlier)
      lastEnds.set(key, Math.max(earlier, end))
    }
    // One that committed ahead of its turn came from a source that keeps no such order.
    demand.commitsInOrder = row.status !== 'failed' && (demand.cancelled || end >= turn)
    if (demand.commitsInOrder && turn < Infinity)
      demand.writeBack = Math.max(0, Math.min(demand.writeBack, end - turn))
  }
}
