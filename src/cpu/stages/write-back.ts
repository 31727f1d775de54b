import { asError, type Abandonment, isThenable } from '../../model/errors'
import { ignore, type Instruction } from '../instruction'
import type { Sample } from '../../capture/pipeline/sample'
import type { OptimisticUpdate } from '../optimistic-update'
import type { Turn } from '../reorder-buffer'

/** Commits once the earlier updates on its resources have ended. Until then it can still be cancelled. */
export function commit(instruction: Instruction): void {
  const { core, definition, update } = instruction
  const begin = (turn: Turn): void => runCommit(instruction, turn)
  if (update) core.updates.at(update, true, begin)
  else if (definition.commit) core.updates.beneath(instruction.id, instruction.resources, begin)
  else end(instruction)
}

/** Stops the timer and the requests of an instruction that will not commit. */
export function stopWork(instruction: Instruction, fault: Abandonment): void {
  instruction.decided = true
  instruction.fault = fault
  instruction.error = asError(fault.error)
  instruction.stopTimer?.()
  instruction.abort()
  instruction.core.observer()?.requests.aborted(instruction)
}

/** Ends an instruction as failed or cancelled, having rolled it back. */
export function abandon(instruction: Instruction, fault: Abandonment): void {
  const { core, update } = instruction
  core.updates.withdraw(instruction.id)
  if (!instruction.fault) stopWork(instruction, fault)
  if (!update) return end(instruction)
  core.updates.at(update, false, (turn) => {
    // The update is gone if its `apply` cancelled the instruction and then threw.
    if (instruction.update) {
      const before = core.observer()?.sample(instruction)
      unwind(turn)
      rollBack(instruction, update, fault, turn, before)
    }
    end(instruction)
    turn.close()
  })
}

function runCommit(instruction: Instruction, turn: Turn): void {
  const { core, definition, update, result, payload, context, optimisticSnapshot } = instruction
  instruction.decided = true
  const before = core.observer()?.sample(instruction)
  // With nothing to commit, the update is simply confirmed where it lies.
  const unwound = definition.commit ? turn : { later: [] }

  const succeed = (): void => {
    if (update) core.updates.remove(update)
    reapply(unwound)
    end(instruction, before)
    turn.close()
  }
  const fail = (error: unknown): void => {
    const fault: Abandonment = { error, reasonClass: 'commit-error' }
    stopWork(instruction, fault)
    if (update) rollBack(instruction, update, fault, turn, before)
    else reapply(turn)
    end(instruction)
    turn.close()
  }

  unwind(unwound)
  let committing: unknown
  try {
    committing = definition.commit?.(result, payload, context, optimisticSnapshot)
  } catch (error) {
    return fail(error)
  }
  if (isThenable(committing)) Promise.resolve(committing).then(succeed, fail)
  else succeed()
}

function unwind({ later }: Pick<Turn, 'later'>): void {
  for (let index = later.length - 1; index >= 0; index--) later[index].undo()
}

function reapply({ later }: Pick<Turn, 'later'>): void {
  for (const update of later) update.redo()
}

/** The later updates must be unwound already. */
function rollBack(
  instruction: Instruction,
  update: OptimisticUpdate,
  fault: Abandonment,
  turn: Turn,
  before: Sample,
): void {
  const { core } = instruction
  update.undo()
  core.updates.remove(update)
  reapply(turn)
  core.observer()?.rolledBack(instruction, fault, turn.later, before)
}

function end(instruction: Instruction, beforeCommit?: Sample): void {
  const { core, ticket, fault, cancelled } = instruction
  const status = !fault ? 'committed' : cancelled ? 'cancelled' : 'failed'
  instruction.decided = true
  if (ticket) core.scheduler.endWait(ticket)
  instruction.status = status
  core.observer()?.ended(instruction, beforeCommit)

  core.totals[status]++
  core.live.delete(instruction)
  if (ticket) core.scheduler.release(ticket)
  // Being cancelled is routine, and should not be reported as an unhandled rejection.
  if (cancelled) instruction.promise.catch(ignore)
  if (fault) instruction.reject(fault.error)
  else instruction.resolve(instruction.result)

  // Cancellations come in groups. The successor waits a moment, in case it is the next to be cancelled.
  if (cancelled) {
    core.publishStatus()
    queueMicrotask(() => core.advance())
  } else core.advance()
  core.interrupts.settleEchoes(instruction)
}
