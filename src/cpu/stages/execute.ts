import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { isThenable, TimeoutError } from '../../model/errors'
import type { Instruction } from '../instruction'
import { OptimisticUpdate } from '../optimistic-update'
import { sendRequests } from '../requests'
import { respondWithError, respondWithResult } from './respond'

/** A timer set for longer than this fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1

/** EX: validates, applies the optimistic update and does the work, all within the timeout. */
export function execute(instruction: Instruction, at: EpochMilliseconds, timeInFetch?: Milliseconds): void {
  const { core, type, definition, payload, context } = instruction
  instruction.enter('EX', at)
  instruction.status = 'executing'
  core.observer()?.started(instruction, timeInFetch)

  const { timeout } = definition.meta
  if (timeout && timeout <= LONGEST_TIMER) {
    instruction.stopTimer = core.clock.after(timeout, () =>
      respondWithError(instruction, new TimeoutError(`"${type}" timed out after ${timeout} ms`)),
    )
  }

  if (!definition.validate) return applyUpdate(instruction)
  const proceedIf = (valid: unknown): void => {
    if (!valid)
      respondWithError(instruction, new Error(`Validation failed: \`validate\` refused this "${type}"`))
    else if (instruction.executing) applyUpdate(instruction)
  }
  try {
    const verdict = definition.validate(payload, context)
    if (isThenable(verdict))
      Promise.resolve(verdict).then(proceedIf, (error) => respondWithError(instruction, error))
    else proceedIf(verdict)
  } catch (error) {
    respondWithError(instruction, error)
  }
}

function applyUpdate(instruction: Instruction): void {
  const { core, definition } = instruction
  if (!definition.optimistic?.enabled) return work(instruction)
  const update = new OptimisticUpdate(instruction, definition.optimistic)
  core.updates.onTop(instruction.id, update.resources, (turn) => {
    const before = core.observer()?.sample(instruction)
    // The update is registered before it is applied, so that a cancellation from within `apply` rolls it back.
    core.updates.add((instruction.update = update))
    try {
      update.apply()
      core.observer()?.applied(instruction, before)
    } catch (error) {
      core.updates.remove(update)
      instruction.update = undefined
      respondWithError(instruction, error)
    }
    turn.close()
    if (instruction.executing) work(instruction)
  })
}

function work(instruction: Instruction): void {
  const { core, definition, payload, context } = instruction
  core.interrupts.expectEcho(instruction)
  try {
    const { request } = definition
    Promise.resolve(
      request ? sendRequests(instruction, request) : definition.execute?.(payload, context),
    ).then(
      (result) => respondWithResult(instruction, result),
      (error) => respondWithError(instruction, error),
    )
  } catch (error) {
    respondWithError(instruction, error)
  }
}
