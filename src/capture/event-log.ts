import { ambientSink } from './ambient'
import { resolved } from './call-source'
import type { Clock, EpochMilliseconds, Milliseconds } from '../model/clock'
import type { EventOwner } from './event-owner'
import type { AdoptingRecord, EventSink, OwnedDraft } from './sink'
import type { CPUEventType, EventDraft, EventPayloads, InstructionStatus } from '../model/events'

type Tagged = { tags: readonly string[] } | undefined

/** Frozen, so that a sink knows it again by its identity. */
const frozenTags = (...tags: string[]): Tagged => Object.freeze({ tags: Object.freeze(tags) })

const SCHEDULER = /* @__PURE__ */ frozenTags('scheduler')
const NETWORK = /* @__PURE__ */ frozenTags('network')
const PERFORMANCE = /* @__PURE__ */ frozenTags('performance', 'warning')
const TAGGED: Partial<Record<CPUEventType, Tagged>> = {
  'instruction.failed': /* @__PURE__ */ frozenTags('failure'),
  'optimistic.rolled_back': /* @__PURE__ */ frozenTags('rollback', 'failure'),
  'scheduler.conflict_detected': /* @__PURE__ */ frozenTags('conflict', 'scheduler'),
  'scheduler.instruction_queued': SCHEDULER,
  'scheduler.instruction_dequeued': SCHEDULER,
  'network.request_sent': NETWORK,
  'network.response_received': NETWORK,
  'network.phase': NETWORK,
  'network.error': /* @__PURE__ */ frozenTags('network', 'failure'),
  'performance.warning': PERFORMANCE,
  'performance.bottleneck': PERFORMANCE,
}

export { type EventOwner, nobody } from './event-owner'

interface Details extends Partial<Pick<OwnedDraft, 'callSource' | 'metadata' | 'pipelineStage'>> {
  at?: EpochMilliseconds
  duration?: Milliseconds
  latency?: Milliseconds
  instructionStatus?: InstructionStatus
}

const NO_DETAILS: Details = {}

/** Addresses and tags the events of instructions. Reach it through `active()`, so that none is built in vain. */
export class EventLog {
  private sink: EventSink | undefined

  constructor(
    private readonly clock: Clock,
    private readonly ownSink?: EventSink,
  ) {}

  active(): this | undefined {
    const candidate = this.ownSink ?? ambientSink()
    this.sink = candidate?.enabled ? candidate : undefined
    return this.sink && this
  }

  /** Calls `drain` once, just before the current batch goes. False if the sink has no batches. */
  defer(_drain: () => void): boolean {
    return false
  }

  /** Records what the worker will expand into so many events. False if the sink takes only events. */
  compact(_kind: 'request', _instructionId: string, _record: object, _eventCount: number): boolean {
    return false
  }

  emit<Type extends CPUEventType>(
    subject: EventOwner,
    eventType: Type,
    payload: EventPayloads[Type],
    details = NO_DETAILS,
  ): void {
    const tagged = withDispatchTags(TAGGED[eventType], subject.tags)
    const draft = {
      eventType,
      instructionId: subject.id,
      instructionType: subject.type,
      correlationId: subject.context.correlationId,
      pipelineStage: details.pipelineStage ?? subject.stage,
      instructionStatus: details.instructionStatus ?? subject.status,
      latency: details.latency,
      duration: details.duration,
      payload,
      callSource: details.callSource,
      metadata: details.metadata ? { ...details.metadata, ...tagged } : tagged,
    }
    const { sink } = this
    const at = details.at ?? this.clock.now()
    try {
      if (sink) handOver(sink, draft, at)
    } catch (error) {
      // An app's own sink may be faulty, and must not leave an instruction half way through a stage.
      console.error('[frontcpu] The sink threw:', error)
    }
  }
}

/** Gives a sink a draft in the cheapest way that it takes one. */
export function handOver(sink: EventSink, draft: OwnedDraft, at: EpochMilliseconds): void {
  const { adopt } = sink.record as Partial<AdoptingRecord>
  if (adopt) return adopt(draft, at)
  draft.callSource = resolved(draft.callSource)
  sink.record(draft as EventDraft, at)
}

function withDispatchTags(tagged: Tagged, dispatchTags: readonly string[]): Tagged {
  if (dispatchTags.length === 0) return tagged
  const tags = tagged ? [...tagged.tags] : []
  for (const tag of dispatchTags) if (!tags.includes(tag)) tags.push(tag)
  return { tags }
}
