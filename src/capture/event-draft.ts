import type { CopiedEvent, CPUEventType, EventMetadata } from '../model/events'
import type { TraceEvent } from '../model/trace-event'
import type { EventOwner } from './event-owner'
import type { AttemptFacts, Edge, EventDetails } from './sink'

const SCHEDULER = ['scheduler']
const NETWORK = ['network']
const PERFORMANCE = ['performance', 'warning']
const TAGS: Partial<Record<string, readonly string[]>> = {
  'instruction.failed': ['failure'],
  'optimistic.rolled_back': ['rollback', 'failure'],
  'scheduler.conflict_detected': ['conflict', 'scheduler'],
  'scheduler.instruction_queued': SCHEDULER,
  'scheduler.instruction_dequeued': SCHEDULER,
  'network.request_sent': NETWORK,
  'network.response_received': NETWORK,
  'network.phase': NETWORK,
  'network.error': ['network', 'failure'],
  'performance.warning': PERFORMANCE,
  'performance.bottleneck': PERFORMANCE,
} satisfies Partial<Record<CPUEventType, readonly string[]>>

function taggedMetadata(
  eventType: string,
  dispatchTags: readonly string[] | undefined,
  metadata: EventMetadata | undefined,
): EventMetadata | undefined {
  const own = TAGS[eventType]
  const tags = dispatchTags?.length ? [...new Set([...(own ?? []), ...dispatchTags])] : own && [...own]
  return tags ? { ...metadata, tags } : metadata
}

export function draftOf(
  owner: EventOwner,
  eventType: string,
  payload: unknown,
  details: EventDetails,
): CopiedEvent {
  return {
    eventType,
    instructionId: String(owner.id),
    instructionType: String(owner.type),
    correlationId: String(owner.context.correlationId),
    pipelineStage: details.pipelineStage ?? owner.stage,
    instructionStatus: details.instructionStatus ?? owner.status,
    latency: details.latency,
    duration: details.duration,
    payload,
    callSource: undefined,
    metadata: taggedMetadata(eventType, owner.tags, details.metadata),
  }
}

export function traceEventOf(
  attempt: AttemptFacts,
  [phase, edge, spanId, phaseInstance, sequence, monotonicNs, parentSpanId, details]: Edge,
): TraceEvent {
  const event: TraceEvent = {
    schemaVersion: 1,
    requestId: attempt.requestId,
    attempt: attempt.attempt,
    phase,
    edge,
    spanId,
    phaseInstance,
    sequence,
    monotonicNs,
    originKey: attempt.originKey,
    connectionGeneration: attempt.connectionGeneration,
    source: attempt.source,
  }
  if (parentSpanId !== undefined) event.parentSpanId = parentSpanId
  return Object.assign(event, details)
}
