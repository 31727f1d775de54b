import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Instruction } from '../instruction'
import { conflictOf } from '../scheduler/conflict'
import { type SchedulerHooks, Ticket } from '../scheduler/scheduler'
import { execute } from './execute'

/** SCH: issues the instruction now if its resources and a slot are free, else as soon as they are. */
export function schedule(instruction: Instruction): void {
  const { core, locks, definition } = instruction
  core.live.add(instruction)
  core.scheduler.submit((instruction.ticket = new Ticket(instruction, locks, definition.meta.priority ?? 0)))
  core.observer()?.submitted(instruction)
  core.publishStatus()
}

/** Whichever comes first of queueing and issuing ends IF. */
function leaveFetch(instruction: Instruction, at: EpochMilliseconds): Milliseconds | undefined {
  return instruction.stage === 'IF' ? instruction.enter('SCH', at) : undefined
}

export const schedulerHooks: SchedulerHooks<Instruction> = {
  queued(ticket, waitingFor) {
    const { job, waitingSince: at } = ticket
    const duration = leaveFetch(job, at)
    job.core.observer()?.queued(job, at, duration, waitingFor === 'slot' ? undefined : conflictOf(ticket))
  },

  dequeued(instruction, waitingFor, waitTime) {
    const at = (instruction.ticket?.waitingSince ?? 0) + waitTime
    instruction.core.observer()?.dequeued(instruction, waitingFor, waitTime, at)
  },

  issue(instruction) {
    const at = instruction.core.clock.now()
    const timeInFetch = leaveFetch(instruction, at)
    if (!instruction.decided) execute(instruction, at, timeInFetch)
  },

  supersede(loser, { id }) {
    loser.core.cancel(loser, `Cancelled by latest strategy: superseded by ${id}`, id)
  },
}
