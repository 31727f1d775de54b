import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { CallSource, InstructionStatus, Origin, SchedulingStrategy, TimedStage } from '../model/events'

/** A definition may leave its payload, result and snapshot without a type, and must still type-check. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any

export interface ResourceAccess {
  id: string
  /** `write` by default. */
  mode?: 'read' | 'write'
}

export interface InstructionMeta<Payload = Untyped> {
  description?: string
  category?: string
  /** What the instruction touches. Without it, the instruction conflicts with nothing. */
  resourceIdentifier?: (payload: Payload) => readonly (string | ResourceAccess)[]
  /** Higher goes first among instructions that wait for a slot. 0 by default. */
  priority?: number
  /** Counted from the start of EX. */
  timeout?: Milliseconds
  /** Overrides the strategy of each of its resources. */
  schedulingStrategy?: SchedulingStrategy
}

export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

export interface RequestConfig<Payload = Untyped> {
  method: HttpMethod
  url: string | ((payload: Payload) => string)
  /** Without it, POST, PUT and PATCH send the payload. */
  body?: (payload: Payload) => unknown
  headers?: Record<string, string>
  /** Whether a transport may send it twice. By default, what HTTP says of the method. */
  idempotent?: boolean
}

export interface MultiRequestConfig<Payload = Untyped, Result = Untyped> {
  requests: readonly RequestConfig<Payload>[]
  mode: 'parallel' | 'sequential'
  /** Without it, the result is the array of results. */
  combineResults?: (results: Untyped[]) => Result
}

export type OptimisticSnapshot = Record<string, Untyped>

export interface OptimisticConfig<Payload = Untyped, Snapshot = Untyped> {
  enabled: boolean
  /** Must be repeatable: it runs again whenever an earlier update on the same resource ends. */
  apply: (payload: Payload, context: InstructionContext) => Snapshot
  rollback: (snapshot: Snapshot) => void
  /** What the user sees. While recording, it is sampled around apply, commit and rollback. */
  read?: (payload: Payload) => unknown
}

export interface InstructionDefinition<Payload = Untyped, Result = Untyped, Snapshot = Untyped> {
  meta: InstructionMeta<Payload>
  validate?: (payload: Payload, context: InstructionContext) => boolean | Promise<boolean>
  /** Takes precedence over `execute`. */
  request?: RequestConfig<Payload> | MultiRequestConfig<Payload, Result>
  execute?: (payload: Payload, context: InstructionContext) => Result | Promise<Result>
  optimistic?: OptimisticConfig<Payload, Snapshot>
  commit?: (result: Result, payload: Payload, context: InstructionContext, snapshot?: Snapshot) => unknown
}

export type ISADefinition = Record<string, InstructionDefinition>

export type PayloadOf<Definition> = Definition extends {
  execute: (payload: infer Payload, ...rest: never) => unknown
}
  ? Payload
  : Definition extends InstructionDefinition<infer Payload>
    ? Payload
    : never

export type ResultOf<Definition> = Definition extends { execute: (...all: never) => infer Result }
  ? Awaited<Result>
  : Definition extends InstructionDefinition<Untyped, infer Result>
    ? Result
    : never

export interface InstructionContext {
  instructionId: string
  /** Sent with each request as `X-Correlation-ID`. */
  correlationId: string
  timestamp: EpochMilliseconds
  /** A dispatch with the origin `sse` shows here as `system`. */
  source: Exclude<Origin, 'sse'>
  /** Further attempts that the transport has made. Counted only while recording. */
  retryCount: number
  /** Only while recording. */
  readonly callSource?: CallSource & { raw: string; function?: string }
  /** Aborts on a timeout or a cancellation. */
  readonly signal: AbortSignal
  readonly instruction: QueuedInstruction
}

export interface QueuedInstruction<Payload = Untyped> {
  id: string
  type: string
  payload: Payload
  context: InstructionContext
  status: InstructionStatus
  /** When each stage began. */
  timestamps: Partial<Record<TimedStage, EpochMilliseconds>>
  result?: Untyped
  error?: Error
  optimisticSnapshot?: Untyped
  cancelled?: boolean
  cancelReason?: string
  cancelledAt?: TimedStage
  /** Aborting it cancels the instruction. */
  abortController?: AbortController
  tags?: string[]
}

/** Returns its argument, having given every callback in it one payload, result and snapshot type. */
export function defineInstruction<Payload = void, Result = unknown, Snapshot = Untyped>(
  definition: InstructionDefinition<Payload, Result, Snapshot>,
): InstructionDefinition<Payload, Result, Snapshot> {
  return definition
}
