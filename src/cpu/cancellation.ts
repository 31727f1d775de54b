import { type Clock, type Milliseconds, realClock } from '../model/clock'
import type { QueuedInstruction } from './definition'
import { CancelledError } from '../model/errors'
import type { TimedStage } from '../model/events'
import { Instruction } from './instruction'

/**
 * Cancels an instruction at any stage before its commit begins: aborts its request, rolls it back and
 * rejects its promise. `stage` is only a label; by default it is where the instruction was.
 */
export function cancelInstruction(
  instruction: QueuedInstruction,
  reason = 'Cancelled',
  stage?: TimedStage,
): void {
  if (instruction instanceof Instruction) {
    if (instruction.core.cancel(instruction, reason) && stage) instruction.cancelledAt = stage
    return
  }
  // One made by hand, as apps' own tests do.
  const error = new CancelledError(reason)
  Object.assign(instruction, {
    status: 'cancelled',
    cancelled: true,
    cancelReason: reason,
    cancelledAt: stage,
    error,
  })
  instruction.abortController?.abort(error)
}

export function cancelInstructions(
  instructions: readonly QueuedInstruction[],
  reason?: string,
  stage?: TimedStage,
): void {
  for (const instruction of instructions) {
    if (!isInstructionCancelled(instruction)) cancelInstruction(instruction, reason, stage)
  }
}

export function isInstructionCancelled({ cancelled, status }: QueuedInstruction): boolean {
  return cancelled === true || status === 'cancelled'
}

export function getCancellationInfo(instruction: QueuedInstruction): {
  cancelled: boolean
  reason?: string
  stage?: string
} {
  const { cancelReason: reason, cancelledAt: stage } = instruction
  return { cancelled: isInstructionCancelled(instruction), reason, stage }
}

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function makeAbortable<Value>(promise: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return promise
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new CancelledError('Operation was aborted', { cause: signal.reason }))
    if (signal.aborted) abort()
    else signal.addEventListener('abort', abort, { once: true })
    void promise.then(resolve, reject).then(() => signal.removeEventListener('abort', abort))
  })
}

/** Resolves after `delay`, or rejects as soon as the signal aborts. */
export function cancellableDelay(
  delay: Milliseconds,
  signal?: AbortSignal,
  clock: Clock = realClock,
): Promise<void> {
  let stopTimer: (() => void) | undefined
  const elapsed = new Promise<void>((resolve) => (stopTimer = clock.after(delay, resolve)))
  return makeAbortable(elapsed, signal).finally(stopTimer)
}
