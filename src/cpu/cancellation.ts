import type { QueuedInstruction } from './definition'
import { Instruction } from './instruction'

/** Cancels an instruction whose commit has not begun: aborts its request, rolls it back and rejects its promise. */
export function cancelInstruction(instruction: QueuedInstruction, reason = 'Cancelled'): void {
  if (!(instruction instanceof Instruction))
    throw new TypeError('Only an instruction that a pipeline gave can be cancelled.')
  instruction.core.cancel(instruction, reason)
}

export function cancelInstructions(instructions: readonly QueuedInstruction[], reason?: string): void {
  for (const instruction of instructions) cancelInstruction(instruction, reason)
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
