// The parts of `front-cpu` that the adapter relies on, most of them private to it.

import type { Lock, Origin, SchedulingStrategy } from '../../model/events'

export const KNOWN_VERSIONS: readonly string[] = ['0.1.2']

export interface TheirInstruction {
  id: string
  type: string
  payload: unknown
  context: { correlationId: string; source: Origin }
  tags?: string[]
  result?: unknown
  error?: unknown
  cancelled?: boolean
  cancelReason?: string
  optimisticSnapshot?: unknown
  writeBackExecution?: { commitError?: Error; rollbackExecuted?: boolean }
}

export type TheirIsa = Partial<Record<string, { meta?: { priority?: number; timeout?: number } }>>

export interface TheirPipeline {
  MAX_CONCURRENCY: number
  SCH: {
    addInstruction(instruction: TheirInstruction): void
    tick(): void
    issue(instruction: TheirInstruction): void
    releaseInstruction(id: string): void
    clear(): void
    getResourceAccesses(instruction: TheirInstruction): Omit<Lock, 'strategy'>[]
    getInstructionStrategy(instruction: TheirInstruction): SchedulingStrategy
  }
  EX: { execute(instruction: TheirInstruction): Promise<void> }
  RES: { processResponse(instruction: TheirInstruction): unknown }
  WB: {
    writeBack(instruction: TheirInstruction, success: boolean): Promise<void>
    rollbackOptimisticUpdate(instruction: TheirInstruction): void
  }
  dispatch(...all: unknown[]): Promise<unknown>
  handleCancelledInstruction(instruction: TheirInstruction): void
}

const STAGE_METHODS = {
  SCH: [
    'addInstruction',
    'tick',
    'issue',
    'releaseInstruction',
    'clear',
    'getResourceAccesses',
    'getInstructionStrategy',
  ],
  EX: ['execute'],
  RES: ['processResponse'],
  WB: ['writeBack', 'rollbackOptimisticUpdate'],
}

/** Looks at a new pipeline of its own, which starts no timer and touches nothing of the app's. */
export function hasKnownShape(Pipeline: new () => unknown): boolean {
  const has = (target: unknown, methods: string[]): boolean =>
    methods.every((name) => typeof Object(target)[name] === 'function')
  try {
    const sample = Object(new Pipeline())
    return (
      has(sample, ['dispatch', 'handleCancelledInstruction']) &&
      Object.entries(STAGE_METHODS).every(([stage, methods]) => has(sample[stage], methods))
    )
  } catch {
    return false
  }
}
