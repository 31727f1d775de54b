import type { EpochMilliseconds, Milliseconds } from '../clock'
import type { Instruction } from '../instruction'
import { type SchedulerHooks, Ticket } from '../scheduler/scheduler'
import { execute } from './execute'

/** SCH: issues the instruction now if its resources and a slot are free, else as soon as they are. */
export function schedule(instruction: Instruction): void {
  const { core, locks, definition } = instruction
  core.live.add(instruction)
  core.scheduler.submit((instruction.ticket = new Ticket(instruction, locks, definition.meta.priority ?? 0)))
  const log = core.log()
  if (log) core.monitor.arrived(log, core.scheduler.waiting, instruction.context.timestamp)
  core.publishStatus()
}

/** Whichever comes first of queueing and issuing ends IF. */
function leaveFetch(instruction: Instruction, at: EpochMilliseconds): Milliseconds | undefined {
  return instruction.stage === 'IF' ? instruction.enter('SCH', at) : undefined
}

export const schedulerHooks: SchedulerHooks<Instruction> = {
  queued(ticket, waitingFor) {
    const { job: instruction, waitingSince: at } = ticket
    const duration = leaveFetch(instruction, at)
    const log = instruction.core.log()
    if (!log) return
    log.emit(instruction, 'scheduler.instruction_queued', { waitingFor }, { at, duration })
    if (waitingFor === 'slot') return
    const { blockers, resources } = ticket.conflict()
    log.emit(
      instruction,
      'scheduler.conflict_detected',
      { conflictingInstructions: blockers.map(({ id }) => id), conflictingResources: resources, waitTime: 0 },
      { at },
    )
  },

  dequeued(instruction, waitingFor, waitTime) {
    const at = (instruction.ticket?.waitingSince ?? 0) + waitTime
    instruction.core
      .log()
      ?.emit(instruction, 'scheduler.instruction_dequeued', { waitingFor, waitTime }, { at })
  },

  issue(instruction) {
    const { core } = instruction
    const at = core.clock.now()
    const duration = leaveFetch(instruction, at)
    if (instruction.decided) return
    instruction.status = 'issued'
    core.log()?.emit(instruction, 'instruction.issued', {}, { at, duration })
    execute(instruction, at)
  },

  supersede(loser, { id }) {
    loser.core.cancel(loser, `Cancelled by latest strategy: superseded by ${id}`, id)
  },
}
