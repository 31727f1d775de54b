import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type {
  CallSource,
  CPUEventType,
  EventDraft,
  EventMetadata,
  EventPayloads,
  InstructionStatus,
  PipelineStage,
} from '../model/events'
import type { TraceEdge, TraceEvent } from '../model/trace-event'
import type { CopyLimits } from './copy-value'
import type { EventOwner } from './event-owner'

export interface EventSink {
  /** Sources check this first, and build no event while it is false. */
  readonly enabled: boolean
  /** Copies what it needs before it returns. `at` is a reading of the source's clock. */
  record(event: EventDraft, at: EpochMilliseconds): void
  /** Lets a source that holds events back hand them over before a flush or an unload. Returns the undo. */
  beforeFlush?(drain: () => void): () => void
}

export interface EventDetails {
  at?: EpochMilliseconds
  duration?: Milliseconds
  latency?: Milliseconds
  /** One with `read` is worked out when its batch goes. */
  callSource?: CallSource | { read(): CallSource | undefined }
  metadata?: EventMetadata
  pipelineStage?: PipelineStage
  instructionStatus?: InstructionStatus
}

/** What the edges of one attempt share. It is never changed. */
export interface AttemptFacts extends Pick<
  TraceEvent,
  'requestId' | 'attempt' | 'originKey' | 'connectionGeneration' | 'source'
> {
  timeOrigin: EpochMilliseconds
}

export type Edge = [
  phase: string,
  edge: TraceEdge,
  spanId: number,
  phaseInstance: number,
  sequence: number,
  monotonicNs: number,
  parentSpanId: number | undefined,
  details: Partial<TraceEvent> | undefined,
]

export interface Emitter {
  emit<Type extends CPUEventType>(
    owner: EventOwner,
    eventType: Type,
    payload: EventPayloads[Type],
    details?: EventDetails,
  ): void
  /** A `network.phase` event, in a form that costs less to make and to post. */
  edge(owner: EventOwner, attempt: AttemptFacts, edge: Edge): void
}

/** It may run much later, so it gives each event its time, stage and status as they were. */
export type Build = (log: Emitter) => void

/** The page's own recorder. It lets our sources put off the making of events until their batch goes. */
export interface Notebook {
  /** Counts the events that could not be noted. It is a field, since no call can be made when the stack is full. */
  dropped: number
  /** The source never touches `payload` again. Only the app's values in it may still change. */
  event(
    owner: EventOwner,
    eventType: string,
    payload: object,
    details: EventDetails,
    at: EpochMilliseconds,
  ): void
  /** Calls `build` when the batch goes, at this place in it. It emits so many events, and may begin an instruction. */
  later(eventCount: number, build: Build, beginsAt?: EpochMilliseconds): void
  /** A copy of one of the app's values, which stands for it as a field of a payload that is built later. */
  keep(value: unknown, limits?: CopyLimits): unknown
  /** Calls `drain` once, just before the current batch goes. */
  defer(drain: () => void): void
}

/**
 * The notebook is kept on the `record` function, so that a sink that wraps or replaces `record` still sees every event.
 */
export function notebookOf(sink: EventSink): Notebook | undefined {
  return (sink.record as { notebook?: Notebook }).notebook
}
