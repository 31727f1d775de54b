import type { UnreadSource } from './call-source'
import { realClock, type EpochMilliseconds } from '../model/clock'
import { messageOf } from '../model/errors'
import { type EventOwner, NO_TAGS } from './event-owner'
import { textField } from './host-values'
import { idOf, log, nextSerial } from './page-log'
import type { Build } from './sink'
import { type Cause, recordedCause } from './causes/cause'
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
import { isObject } from './writes/differences'

const monitor = /* @__PURE__ */ new PerformanceMonitor(DEFAULT_THRESHOLDS)

type Created = Omit<EventPayloads['instruction.created'], 'instructionType'>

/** Something that the app does, told as an instruction. Every step is recorded, a repeated one too. */
export class WatchedInstruction implements EventOwner {
  readonly timestamp = realClock.now()
  readonly timestamps: Partial<Record<PipelineStage, EpochMilliseconds>> = { IF: this.timestamp }
  stage: PipelineStage = 'IF'
  status: InstructionStatus = 'pending'

  /** `name` is its id, or the serial of one. */
  constructor(
    private name: string | number,
    readonly type: string,
    readonly context: EventOwner['context'],
    readonly tags = NO_TAGS,
  ) {}

  get id(): string {
    return typeof this.name === 'string' ? this.name : (this.name = idOf(this.name))
  }

  created(payload: Created, callSource: UnreadSource | undefined, metadata?: EventMetadata): void {
    const details = { at: this.timestamp, callSource, metadata }
    log()?.emit(this, 'instruction.created', { instructionType: this.type, ...payload }, details)
  }

  /** It is created and executes at once. `parameters` may be asked for much later. */
  start(
    kind: InstructionKind,
    given: unknown,
    cause: Cause,
    callSource: UnreadSource | undefined,
    parameters?: () => string | undefined,
  ): void {
    const { type: instructionType, timestamp } = this
    const active = log()
    const payload = active?.keep(given)
    const at = this.enter('EX', 'executing')
    const build: Build = (log) => {
      log.emit(
        this,
        'instruction.created',
        {
          instructionType,
          payload,
          parameters: parameters?.(),
          origin: originOf(cause),
          kind,
          parentId: cause.instruction?.id,
          ...recordedCause(cause),
        },
        { at: timestamp, callSource, pipelineStage: 'IF', instructionStatus: 'pending' },
      )
      log.emit(this, 'instruction.executing', {}, { at, pipelineStage: 'EX', instructionStatus: 'executing' })
    }
    active?.later(2, build, timestamp)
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
    active.later(1, (log) => {
      const details = { at, duration: 0, pipelineStage: 'RES', instructionStatus: 'responded' } as const
      log.emit(this, 'instruction.responded', {}, details)
    })
    monitor.responded(active, this, this.timestamps.EX ?? at, at)
  }

  /** A function for `payload` may be called much later. */
  end<Status extends 'committed' | 'failed' | 'cancelled'>(
    status: Status,
    payload: EventPayloads[`instruction.${Status}`] | (() => EventPayloads[`instruction.${Status}`]),
    at = realClock.now(),
  ): void {
    this.status = status
    const active = log()
    if (!active) return
    const details = { at, latency: at - this.timestamp, pipelineStage: this.stage, instructionStatus: status }
    if (typeof payload !== 'function') active.emit(this, `instruction.${status}` as const, payload, details)
    else active.later(1, (log) => log.emit(this, `instruction.${status}` as const, payload(), details))
    monitor.ended(active, this, this.timestamp, at)
  }
}

/** Starts an instruction under a cause: the child of the instruction that is running, in the story of its root. */
export function startInstruction(
  kind: InstructionKind,
  type: string,
  payload: unknown,
  cause: Cause,
  callSource?: UnreadSource,
  parameters?: () => string | undefined,
): WatchedInstruction {
  const instruction = new WatchedInstruction(nextSerial(), type, storyOf(cause))
  instruction.start(kind, payload, cause, callSource, parameters)
  return instruction
}

/** Gives the context whose correlation id an instruction under this cause takes. Calling it records the root. */
export function storyOf({ root, instruction }: Cause): EventOwner['context'] {
  const owner = root.recorded()
  return (instruction ?? owner).context
}

export function originOf({ root }: Cause): Origin {
  return root.kind === 'timer' ? 'system' : root.kind === 'message' ? 'sse' : 'user'
}

export function describeFailure(
  error: unknown,
  reasonClass?: ReasonClass,
): EventPayloads['instruction.failed'] {
  if (!isObject(error)) return { error: messageOf(error), reasonClass }
  const message = textField(error, 'message') || textField(error, 'name') || '[Object]'
  return { error: message, reasonClass, stack: textField(error, 'stack') || undefined }
}

export function isNamed(error: unknown, name: string): boolean {
  return isObject(error) && textField(error, 'name') === name
}
