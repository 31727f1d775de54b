import type { Lock } from '../../model/events'
import { Scheduler, Ticket } from '../../cpu/scheduler/scheduler'
import { matchStrategy } from '../../cpu/shared-settings'
import { VirtualClock } from '../../model/virtual-clock'
import type { Job } from '../../model/job'
import { entryOf } from '../../model/collections'
import type { WhatIfChange } from './change'
import { type Demand, isScheduled, STRIDE } from './workload'

export interface Outcomes {
  /** NaN for one that was never issued. */
  start: Float64Array
  end: Float64Array
  cancelled: Uint8Array
}

interface Running {
  readonly demand: Demand
  readonly lane: ReplayedPipeline
  ticket?: Ticket<Running>
  update?: Ticket<Running>
  state: 'unsettled' | 'awaiting-turn' | 'writing-back' | 'ended'
}

/** One recorded pipeline. A second scheduler, with no limit, keeps its commits in the order of their updates. */
interface ReplayedPipeline {
  scheduler: Scheduler<Running>
  commitOrder: Scheduler<Running>
}

/** Runs the workload through the pipeline's own scheduler on a virtual clock. */
export async function replay(workload: readonly Demand[], change: WhatIfChange, job: Job): Promise<Outcomes> {
  const run = new SchedulerReplay(workload, change)
  let steps = 0
  const due = (): boolean => ++steps % STRIDE === 0
  for (let index = 0; index <= workload.length; index++) {
    const arrival = workload[index]?.arrival ?? Infinity
    // Those that arrive at one instant were dispatched in one go, with no ending in between.
    if (arrival !== workload[index - 1]?.arrival) {
      while (run.clock.step(arrival)) if (due()) await job.pause(index / workload.length)
    }
    if (index < workload.length) run.arrive(workload[index])
    if (due()) await job.pause(index / workload.length)
  }
  return run.outcomes
}

class SchedulerReplay {
  readonly clock: VirtualClock
  readonly outcomes: Outcomes
  private readonly lanes = new Map<number | null, ReplayedPipeline>()

  constructor(
    workload: readonly Demand[],
    private readonly change: WhatIfChange,
  ) {
    const times = (): Float64Array => new Float64Array(workload.length).fill(NaN)
    this.clock = new VirtualClock(workload[0]?.arrival)
    this.outcomes = { start: times(), end: times(), cancelled: new Uint8Array(workload.length) }
  }

  arrive(demand: Demand): void {
    const { row, arrival, cancelAt } = demand
    this.clock.skipTo(arrival)
    const lane = isScheduled(row)
      ? entryOf(this.lanes, row.pipeline, () => this.openLane(this.change.slots ?? row.slots))
      : entryOf(this.lanes, null, () => this.openLane(null))
    const running: Running = { demand, lane, state: 'unsettled' }
    if (cancelAt !== null) this.clock.at(cancelAt, () => this.cancel(running))
    lane.scheduler.submit((running.ticket = new Ticket(running, this.locksOf(demand), row.priority ?? 0)))
  }

  private openLane(limit: number | null): ReplayedPipeline {
    const slots = limit !== null && limit >= 1 ? limit : Infinity
    return {
      scheduler: new Scheduler<Running>(this.clock, slots, {
        issue: (running) => this.start(running),
        supersede: (loser) => this.cancel(loser),
      }),
      commitOrder: new Scheduler<Running>(this.clock, Infinity, {
        issue: (running) => running.state === 'awaiting-turn' && this.writeBack(running),
        supersede() {},
      }),
    }
  }

  private locksOf({ locks }: Demand): readonly Lock[] {
    const { resource } = this.change
    if (!resource) return locks
    return locks.map((lock) => ({ ...lock, strategy: matchStrategy([resource], lock.id) ?? lock.strategy }))
  }

  private start(running: Running): void {
    const { demand, lane } = running
    const { row, work, locks } = demand
    const { faster } = this.change
    this.outcomes.start[demand.index] = this.clock.now()
    if (row.appliedAt !== null) {
      const exclusive = locks.map(({ id }): Lock => ({ id, mode: 'write', strategy: 'serial' }))
      lane.commitOrder.submit((running.update = new Ticket(running, exclusive, 0)))
    }
    // How long a timed-out request would have taken is unknown, so it is taken to time out still.
    const factor = faster?.type === row.type && row.reasonClass !== 'timeout' ? faster.factor : 1
    this.clock.after(work / factor, () => {
      if (running.state === 'ended') return
      if (demand.commitsInOrder && running.update?.state !== 'running') running.state = 'awaiting-turn'
      else this.writeBack(running)
    })
  }

  private writeBack(running: Running): void {
    const { writeBack } = running.demand
    const finish = (): void => {
      this.end(running)
      this.issueReady(running.lane)
    }
    running.state = 'writing-back'
    if (writeBack > 0) this.clock.after(writeBack, finish)
    else finish()
  }

  private cancel(running: Running): void {
    if (running.state === 'writing-back' || running.state === 'ended') return
    const { index, start } = running.demand
    this.outcomes.cancelled[index] = 1
    // It was superseded within its own dispatch, which a replay can only show as two steps at one instant.
    if (start === null && this.outcomes.start[index] === this.clock.now()) this.outcomes.start[index] = NaN
    this.end(running)
    // As in the pipeline, a successor starts only after the rest of a group of cancellations.
    this.clock.after(0, () => this.issueReady(running.lane))
  }

  private end(running: Running): void {
    const { demand, lane, ticket, update } = running
    running.state = 'ended'
    this.outcomes.end[demand.index] = this.clock.now()
    if (ticket) lane.scheduler.release(ticket)
    if (update) lane.commitOrder.release(update)
  }

  private issueReady({ scheduler, commitOrder }: ReplayedPipeline): void {
    scheduler.issueReady()
    commitOrder.issueReady()
  }
}
