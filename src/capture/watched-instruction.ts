import type { UnreadSource } from './call-source'
import { realClock, type EpochMilliseconds } from '../model/clock'
import { messageOf } from '../model/errors'
import type { EventOwner } from './event-log'
import { log, nextId } from './page-log'
import { type Cause, causedBy } from './causes/cause'
import type { InstructionKind } from '../model/app-events'
import type {
  EventMetadata,
  EventPayloads,
  InstructionStatus,
  Origin,
  PipelineStage,
  ReasonClass,
} from '../model/events'
import { DEFAULT_THRESHOLDS, PerformanceMonitor } from './performance-monitor'

const monitor = /* @__PURE__ */ new PerformanceMonitor(DEFAULT_THRESHOLDS)

type Created = Omit<EventPayloads['instruction.created'], 'instructionType'>

/** Something that the app does, told as an instruction. Every step is recorded, a repeated one too. */
export class WatchedInstruction implements EventOwner {
  readonly context: { readonly correlationId: string; readonly timestamp: EpochMilliseconds }
  readonly timestamps: Partial<Record<PipelineStage, EpochMilliseconds>> = {}
  stage: PipelineStage = 'IF'
  status: InstructionStatus = 'pending'

  constructor(
    readonly id: string,
    readonly type: string,
    correlationId = `c-${id}`,
    readonly tags: readonly string[] = [],
  ) {
    this.context = { correlationId, timestamp: realClock.now() }
    this.timestamps.IF = this.context.timestamp
  }

  created(payload: Created, callSource: UnreadSource | undefined, metadata?: EventMetadata): void {
    const details = { at: this.context.timestamp, callSource, metadata }
    log()?.emit(this, 'instruction.created', { instructionType: this.type, ...payload }, details)
  }

  enter(stage: PipelineStage, status: InstructionStatus): EpochMilliseconds {
    const at = realClock.now()
    this.stage = stage
    this.status = status
    this.timestamps[stage] ??= at
    return at
  }

  executing(): void {
    const at = this.enter('EX', 'executing')
    log()?.emit(this, 'instruction.executing', {}, { at })
  }

  responded(at = realClock.now()): void {
    this.stage = 'WB'
    this.status = 'responded'
    this.timestamps.WB ??= at
    const active = log()
    if (!active) return
    active.emit(this, 'instruction.responded', {}, { at, duration: 0, pipelineStage: 'RES' })
    monitor.responded(active, this, at - (this.timestamps.EX ?? at))
  }

  end<Status extends 'committed' | 'failed' | 'cancelled'>(
    status: Status,
    payload: EventPayloads[`instruction.${Status}`],
    at = realClock.now(),
  ): void {
    this.status = status
    const active = log()
    if (!active) return
    active.emit(this, `instruction.${status}` as const, payload, { at, latency: at - this.context.timestamp })
    monitor.ended(active, this, at)
  }
}

/** Starts an instruction under a cause: the child of the instruction that is running, in the story of its root. */
export function startInstruction(
  kind: InstructionKind,
  type: string,
  payload: unknown,
  cause: Cause,
  callSource?: UnreadSource,
  parameters?: string,
): WatchedInstruction {
  const parent = cause.instruction
  const instruction = new WatchedInstruction(nextId(), type, parent?.context.correlationId ?? cause.root.id)
  instruction.created(
    { payload, parameters, origin: originOf(cause), kind, parentId: parent?.id, ...causedBy(cause) },
    callSource,
  )
  instruction.executing()
  return instruction
}

export function originOf({ root }: Cause): Origin {
  return root.kind === 'timer' ? 'system' : root.kind === 'message' ? 'sse' : 'user'
}

export function describeFailure(
  error: unknown,
  reasonClass?: ReasonClass,
): EventPayloads['instruction.failed'] {
  return { error: messageOf(error), reasonClass, stack: error instanceof Error ? error.stack : undefined }
}

export function isNamed(error: unknown, name: string): boolean {
  return (error instanceof Error || error instanceof DOMException) && error.name === name
}
