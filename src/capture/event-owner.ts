import type { InstructionStatus, PipelineStage } from '../model/events'

/** Whom an event is about: an instruction, what is remembered of one, or nobody. */
export interface EventOwner {
  readonly id: string
  readonly type: string
  readonly context: { readonly correlationId: string }
  readonly stage: PipelineStage
  readonly status: InstructionStatus
  readonly tags: readonly string[]
}

export const NO_TAGS: readonly string[] = []

export function nobody(stage: PipelineStage): EventOwner {
  return { id: '', type: '', context: { correlationId: '' }, stage, status: 'pending', tags: NO_TAGS }
}

export const DURING_EX = { pipelineStage: 'EX', instructionStatus: 'executing' } as const
