import { type EpochMilliseconds, type Milliseconds } from '../../model/clock'
import { learnByRules, learnFromStorage } from '../../redaction/handed-secrets'
import { watchSecretFields } from '../../redaction/secret-fields'
import type { RedactionRules } from '../../redaction/redactor'
import type { EventSink } from '../sink'
import type { CallSource, CPUEvent, EventDraft, Origin } from '../../model/events'
import { attempt, Batcher, type BatchOutlet } from './batcher'

export interface CollectorOptions {
  redact?: RedactionRules
  /** `latency`: `onNetworkResponse` warns of a response slower than this. 1,000 ms by default. */
  thresholds?: { latency?: Milliseconds }
}

export interface CreatedInstruction {
  id: string
  type: string
  payload?: unknown
  tags?: readonly string[]
  context?: { correlationId?: string; source?: Origin; callSource?: CallSource }
}

type InstructionArguments = [instructionId: string, instructionType: string, correlationId: string]

/** Records events. Every method is synchronous, copies what it is given, and never throws. */
export interface EventCollector extends EventSink {
  /** Needs only an `eventType`. A `timestamp` or an `eventId` is kept if given, and made if not. */
  emit(event: Partial<CPUEvent>): void
  /** Sends the current batch now. To wait until it is stored, use `cpuLogger.flush()`. */
  flush(): void
  setEnabled(on: boolean): void
  beforeFlush(drain: () => void): () => void
  onInstructionCreated(instruction: CreatedInstruction): void
  onOptimisticApplied(...args: [...InstructionArguments, snapshot: unknown, changes?: unknown]): void
  onOptimisticRolledBack(
    ...args: [...InstructionArguments, snapshot: unknown, reason: string, error?: unknown]
  ): void
  onSchedulerConflict(
    ...args: [
      ...InstructionArguments,
      instructions: readonly string[],
      resources: readonly string[],
      waitTime: Milliseconds,
    ]
  ): void
  onNetworkRequest(...args: [...InstructionArguments, method: string, url: string]): void
  onNetworkResponse(
    ...args: [...InstructionArguments, status: number, latency: Milliseconds, size?: number]
  ): void
}

export interface CollectorControl {
  collector: EventCollector & { enabled: boolean }
  configure(options: CollectorOptions): void
  /** While set, called after each event: a page that is going away has no time for batches. */
  afterEach: (() => void) | undefined
}

/** A test runner may put a `BatchTap` here before the page loads, to read every batch as it goes. */
export const BATCH_TAP = /* @__PURE__ */ Symbol.for('frontcpu.tap')
export type BatchTap = (collector: EventCollector) => BatchOutlet['send']

type StageAndStatus = Pick<CPUEvent, 'pipelineStage' | 'instructionStatus'>
const EXECUTING: StageAndStatus = { pipelineStage: 'EX', instructionStatus: 'executing' }
const RESPONDED: StageAndStatus = { pipelineStage: 'RES', instructionStatus: 'responded' }

export function createCollector(outlet: BatchOutlet): CollectorControl {
  const batcher = new Batcher(outlet)
  const drains = new Set<() => void>()
  let slowResponse: Milliseconds = 1_000

  function take(event: Partial<CPUEvent>, at?: EpochMilliseconds): void {
    try {
      batcher.whole(event, at)
    } catch {
      batcher.dropped++
    }
  }

  function emitFor(
    [instructionId, instructionType, correlationId]: InstructionArguments,
    event: Partial<CPUEvent>,
  ): void {
    take({ instructionId, instructionType, correlationId, ...event })
  }

  const collector = {
    get enabled() {
      return batcher.enabled
    },
    set enabled(on) {
      batcher.enabled = on
    },
    record: Object.assign((event: EventDraft, at: EpochMilliseconds) => take(event, at), {
      notebook: batcher,
    }),
    emit: (event) => take(event),

    flush() {
      for (const drain of drains) attempt(drain)
      batcher.send()
    },

    setEnabled(on) {
      collector.flush()
      collector.enabled = on
    },

    beforeFlush(drain) {
      drains.add(drain)
      return () => drains.delete(drain)
    },

    onInstructionCreated(instruction) {
      try {
        const { id, type, payload, tags, context } = instruction
        emitFor([id, type, context?.correlationId ?? ''], {
          eventType: 'instruction.created',
          payload: { instructionType: type, payload, origin: context?.source ?? 'user' },
          callSource: context?.callSource,
          metadata: tags && { tags },
        })
      } catch {
        batcher.dropped++
        batcher.open()
      }
    },

    onOptimisticApplied(id, type, correlationId, snapshot, changes) {
      emitFor([id, type, correlationId], {
        eventType: 'optimistic.applied',
        ...EXECUTING,
        payload: { snapshot, changes },
      })
    },

    onOptimisticRolledBack(id, type, correlationId, snapshot, reason, error) {
      emitFor([id, type, correlationId], {
        eventType: 'optimistic.rolled_back',
        pipelineStage: 'WB',
        instructionStatus: 'failed',
        payload: { snapshot, reason, error: error instanceof Error ? error.message : error },
        metadata: { tags: ['rollback', 'failure'] },
      })
    },

    onSchedulerConflict(id, type, correlationId, conflictingInstructions, conflictingResources, waitTime) {
      emitFor([id, type, correlationId], {
        eventType: 'scheduler.conflict_detected',
        pipelineStage: 'SCH',
        instructionStatus: 'pending',
        payload: { conflictingInstructions, conflictingResources, waitTime },
        metadata: { resourceIds: conflictingResources, tags: ['conflict', 'scheduler'] },
      })
    },

    onNetworkRequest(id, type, correlationId, method, url) {
      emitFor([id, type, correlationId], {
        eventType: 'network.request_sent',
        ...EXECUTING,
        payload: { method, url, headers: {} },
        metadata: { tags: ['network'] },
      })
    },

    onNetworkResponse(id, type, correlationId, status, latency, size) {
      emitFor([id, type, correlationId], {
        eventType: 'network.response_received',
        ...RESPONDED,
        latency,
        payload: { status, latency, size },
        metadata: { tags: ['network'] },
      })
      if (typeof latency !== 'number' || !(latency > slowResponse)) return
      emitFor([id, type, correlationId], {
        eventType: 'performance.warning',
        ...RESPONDED,
        payload: {
          metric: 'latency',
          threshold: slowResponse,
          actual: latency,
          suggestion: `The response took ${Math.round(latency)} ms. Check the server and the network.`,
        },
        metadata: { tags: ['performance', 'warning'] },
      })
    },
  } satisfies EventCollector

  batcher.tap = (globalThis as { [BATCH_TAP]?: BatchTap })[BATCH_TAP]?.(collector)
  if (typeof window === 'object' && typeof Element === 'function') watchSecretFields(window)
  // The app may use a token and remove it before the first batch goes.
  learnFromStorage()

  return {
    collector,
    get afterEach() {
      return batcher.afterEach
    },
    set afterEach(callback) {
      batcher.afterEach = callback
    },
    configure({ redact, thresholds }) {
      if (redact) {
        batcher.send()
        batcher.rules = redact
        learnByRules(redact)
      }
      slowResponse = thresholds?.latency ?? slowResponse
    },
  }
}
