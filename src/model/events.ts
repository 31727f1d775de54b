import type { AppEventPayloads, Caused, InstructionKind, RequestTraits } from './app-events'
import type { CallSource } from './call-source'
import type { EpochMilliseconds, Milliseconds } from './clock'
import type { TraceEvent } from './trace-event'

export const CPUEventType = {
  INSTRUCTION_CREATED: 'instruction.created',
  INSTRUCTION_ISSUED: 'instruction.issued',
  INSTRUCTION_EXECUTING: 'instruction.executing',
  INSTRUCTION_RESPONDED: 'instruction.responded',
  INSTRUCTION_COMMITTED: 'instruction.committed',
  INSTRUCTION_FAILED: 'instruction.failed',
  INSTRUCTION_CANCELLED: 'instruction.cancelled',
  OPTIMISTIC_APPLIED: 'optimistic.applied',
  OPTIMISTIC_ROLLED_BACK: 'optimistic.rolled_back',
  SCHEDULER_INSTRUCTION_QUEUED: 'scheduler.instruction_queued',
  SCHEDULER_INSTRUCTION_DEQUEUED: 'scheduler.instruction_dequeued',
  SCHEDULER_CONFLICT_DETECTED: 'scheduler.conflict_detected',
  NETWORK_REQUEST_SENT: 'network.request_sent',
  NETWORK_RESPONSE_RECEIVED: 'network.response_received',
  NETWORK_ERROR: 'network.error',
  NETWORK_PHASE: 'network.phase',
  INTERRUPT_REGISTERED: 'interrupt.registered',
  INTERRUPT_DISPATCHED: 'interrupt.dispatched',
  INTERRUPT_DEDUPLICATED: 'interrupt.deduplicated',
  PERFORMANCE_WARNING: 'performance.warning',
  PERFORMANCE_BOTTLENECK: 'performance.bottleneck',
  ROOT_STARTED: 'root.started',
  ROOT_IDLE: 'root.idle',
  ROOT_TIMED: 'root.timed',
  ROOT_THREW: 'root.threw',
  FRAME_LONG: 'frame.long',
  STATE_WRITE: 'state.write',
  STATE_UNMOUNTED: 'state.unmounted',
  SOURCE_SKIPPED: 'source.skipped',
  SOURCE_STATUS: 'source.status',
  INSTRUCTION_PAUSED: 'instruction.paused',
  INSTRUCTION_RESUMED: 'instruction.resumed',
  INSTRUCTION_RETRIED: 'instruction.retried',
  PROVOKE_CHANGED: 'provoke.changed',
  PROVOKE_APPLIED: 'provoke.applied',
  HUNT_PROVED: 'hunt.proved',
} as const
export type CPUEventType = (typeof CPUEventType)[keyof typeof CPUEventType]

export const PipelineStage = { IF: 'IF', SCH: 'SCH', EX: 'EX', RES: 'RES', WB: 'WB', INT: 'INT' } as const
export type PipelineStage = keyof typeof PipelineStage

/** The stages that sum to an instruction's latency, in order. INT comes after the end. */
export const TIMED_STAGES = ['IF', 'SCH', 'EX', 'RES', 'WB'] as const
export type TimedStage = (typeof TIMED_STAGES)[number]

export const InstructionStatus = {
  PENDING: 'pending',
  ISSUED: 'issued',
  EXECUTING: 'executing',
  RESPONDED: 'responded',
  COMMITTED: 'committed',
  FAILED: 'failed',
  CANCELLED: 'cancelled',
} as const
export type InstructionStatus = (typeof InstructionStatus)[keyof typeof InstructionStatus]

export const REASON_CLASSES = [
  'http-4xx',
  'conflict',
  'http-5xx',
  'timeout',
  'network',
  'commit-error',
  'superseded',
  'cancelled',
  'other',
] as const
export type ReasonClass = (typeof REASON_CLASSES)[number]

export type Origin = 'user' | 'system' | 'sse' | 'test'
export const STRATEGIES = ['serial', 'read-write', 'latest', 'out-of-order'] as const
export type SchedulingStrategy = (typeof STRATEGIES)[number]
export type WaitKind = 'resource' | 'slot'

export interface Lock {
  id: string
  mode: 'read' | 'write'
  strategy: SchedulingStrategy
}

/** What the user saw on either side of an update. A side that was not recorded is absent. */
export interface Changes {
  before?: unknown
  after?: unknown
}

/** Set by adapters on what they worked out rather than observed. */
interface Provenance {
  inferred?: true
  /** Overlapping instructions, any of which may own this event. */
  possibleOwners?: string[]
}

/** What each event type carries at least. Events from files may carry anything. */
export interface EventPayloads extends AppEventPayloads {
  'instruction.created': Provenance &
    Caused & {
      kind?: InstructionKind
      /** The instruction whose code started this one. */
      parentId?: string
      instructionType: string
      payload: unknown
      /** The names of the arguments in `payload`, joined by commas. Redaction uses them, and takes them out. */
      parameters?: string
      origin: Origin
      locks?: Lock[]
      /** The pipeline's concurrency limit, where it has one. */
      slots?: number
      /** Tells apart the pipelines of one page, whose locks and slots are separate. */
      pipeline?: number
      timeout?: Milliseconds
    }
  'instruction.issued': Provenance
  'instruction.executing': Provenance
  'instruction.responded': Provenance
  'instruction.committed': Provenance & { result?: unknown; changes?: Changes }
  'instruction.failed': { error: string; reasonClass?: ReasonClass; stack?: string }
  'instruction.cancelled': { reason: string; reasonClass?: ReasonClass; supersededBy?: string }
  'optimistic.applied': Provenance & { snapshot: unknown; changes?: Changes }
  'optimistic.rolled_back': {
    snapshot: unknown
    reason: string
    error?: string
    reasonClass?: ReasonClass
    changes?: Changes
    /** Later pending updates that were unwound and applied again, and so survived this rollback. */
    reapplied?: string[]
  }
  /** Each wait is one queued and one dequeued event: first for resources, then for a slot. */
  'scheduler.instruction_queued': Provenance & { waitingFor: WaitKind }
  'scheduler.instruction_dequeued': Provenance & { waitingFor: WaitKind; waitTime: Milliseconds }
  'scheduler.conflict_detected': Provenance & {
    conflictingInstructions: string[]
    conflictingResources: string[]
    waitTime: Milliseconds
  }
  'network.request_sent': Provenance &
    RequestTraits & {
      method: string
      url: string
      headers?: Record<string, string>
      requestId?: string
      idempotent?: boolean
    }
  'network.response_received': Provenance & {
    status: number
    latency: Milliseconds
    size?: number
    /** What the server said, or why a reply with a good status is a failure. */
    error?: string
    requestId?: string
  }
  /** The request ended without a usable response. */
  'network.error': Provenance & { phase: string; error: string; requestId?: string }
  'network.phase': TraceEvent
  'interrupt.registered': { type?: string }
  /** An echo carries the ids of the instruction that caused it; any other message has none. */
  'interrupt.dispatched': { type: string }
  'interrupt.deduplicated': { type: string }
  'performance.warning': {
    metric: 'latency' | 'throughput' | 'queue_depth'
    threshold: number
    actual: number
    suggestion: string
  }
  'performance.bottleneck': { stage: TimedStage; duration: Milliseconds; percentage: number }
}

export type { CallSource }

export interface EventMetadata {
  resourceIds?: readonly string[]
  priority?: number
  retryCount?: number
  tags?: readonly string[]
}

export interface CPUEvent {
  eventId: string
  /** Unknown types are kept. */
  eventType: CPUEventType | (string & {})
  timestamp: EpochMilliseconds
  /** Unique across reloads and tabs; '' where there is no instruction. */
  instructionId: string
  instructionType: string
  correlationId: string
  pipelineStage: PipelineStage
  instructionStatus: InstructionStatus
  /** As given; else the whole latency on an ending event, and the time since the previous event on others. */
  latency?: Milliseconds
  /** The length of the stage that this event ends. */
  duration?: Milliseconds
  /** By `eventType`: see `EventPayloads`. */
  payload: unknown
  callSource?: CallSource
  metadata?: EventMetadata
}

/** An event as its source builds it; the sink adds the id and the timestamp. */
export type EventDraft = {
  [Type in CPUEventType]: Omit<CPUEvent, 'eventId' | 'timestamp' | 'eventType' | 'payload'> & {
    eventType: Type
    payload: EventPayloads[Type]
  }
}[CPUEventType]

/** An event that shares nothing with the app. `extra` holds the fields that are none of ours. */
export interface CopiedEvent {
  eventId?: string
  eventType: string
  instructionId: string
  instructionType: string
  correlationId: string
  pipelineStage?: string
  instructionStatus?: string
  latency?: number
  duration?: unknown
  metadata?: unknown
  callSource?: unknown
  payload?: unknown
  extra?: unknown
}
