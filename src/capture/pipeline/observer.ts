import { callerOf } from '../call-source'
import { recordedCause } from '../causes/cause'
import { currentCause } from '../causes/context'
import { pageState } from '../causes/page-state'
import type { Root } from '../causes/root'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { type Abandonment, messageOf } from '../../model/errors'
import { EventLog } from '../event-log'
import { type EventOwner, nobody } from '../event-owner'
import type { Build, EventSink } from '../sink'
import type { Lock, ReasonClass, WaitKind } from '../../model/events'
import type { Blockage, ObservedInstruction, ObservedPipeline } from './observed'
import { PerformanceMonitor } from '../performance-monitor'
import { tracedSite } from './traced-site'
import { classify } from './classify'
import { RequestObserver } from './request-observer'
import { changesSince, type Sample, sample } from './sample'

/** A sink together with the code that makes events, which an app that records nothing need not ship. */
export interface PipelineSink {
  readonly enabled: boolean
  /** For the pipeline to call. */
  observe(core: ObservedPipeline): Observer
}

/** Makes a sink of your own fit for the `sink` option of a pipeline. */
export function pipelineSink(sink: EventSink): PipelineSink {
  return {
    get enabled() {
      return sink.enabled
    },
    observe: (core) => new Observer(core, sink),
  }
}

/** Turns what one pipeline does into events. The stages import only its type. */
export class Observer {
  readonly callerOf = callerOf
  readonly tracedSite = tracedSite
  readonly sample = sample
  readonly requests: RequestObserver
  private readonly log: EventLog
  private readonly monitor: PerformanceMonitor
  /** A root is not idle while an instruction that it dispatched is under way. */
  private readonly roots = new Map<ObservedInstruction, Root>()

  constructor(
    private readonly core: ObservedPipeline,
    sink: EventSink,
  ) {
    this.log = new EventLog(core.clock, sink)
    this.log.active()
    this.monitor = new PerformanceMonitor(core.thresholds)
    this.requests = new RequestObserver(core, sink, this.log)
  }

  close(): void {
    this.requests.close()
    for (const root of this.roots.values()) root.release()
    this.roots.clear()
  }

  created(instruction: ObservedInstruction): void {
    const { type, origin, context, locks, definition, stage, status } = instruction
    const { priority = 0, timeout } = definition.meta
    const { slots } = this.core.scheduler
    const at = context.timestamp
    // Roots go to the page's recorder, and are seen only under the transform.
    const cause = pageState().traced && this.log.notebook ? currentCause() : undefined
    if (cause) {
      this.roots.set(instruction, cause.root)
      cause.root.hold()
      cause.root.recorded()
    }
    const payload = this.log.keep(instruction.payload)
    const build: Build = (log) =>
      log.emit(
        instruction,
        'instruction.created',
        {
          kind: 'dispatch',
          instructionType: type,
          payload,
          origin,
          locks: locks as Lock[],
          slots: slots === Infinity ? undefined : slots,
          pipeline: this.core.pipelineNumber,
          timeout: timeout || undefined,
          ...(cause && recordedCause(cause)),
          ...(cause?.instruction && { parentId: cause.instruction.id }),
        },
        {
          at,
          callSource: instruction.callSite,
          metadata: { resourceIds: instruction.resources, priority },
          pipelineStage: stage,
          instructionStatus: status,
        },
      )
    this.log.later(1, build, at)
  }

  submitted({ context }: ObservedInstruction): void {
    this.monitor.arrived(this.log, this.core.scheduler.waiting, context.timestamp)
  }

  /** `duration` is that of IF, if this ends it. Without a `conflict`, it waits for a slot. */
  queued(
    instruction: ObservedInstruction,
    at: EpochMilliseconds,
    duration: Milliseconds | undefined,
    conflict: Blockage | undefined,
  ): void {
    const waitingFor = conflict ? 'resource' : 'slot'
    this.log.emit(instruction, 'scheduler.instruction_queued', { waitingFor }, { at, duration })
    if (!conflict) return
    const { blockers, resources } = conflict
    this.log.emit(
      instruction,
      'scheduler.conflict_detected',
      { conflictingInstructions: blockers.map(({ id }) => id), conflictingResources: resources, waitTime: 0 },
      { at },
    )
  }

  dequeued(
    instruction: ObservedInstruction,
    waitingFor: WaitKind,
    waitTime: Milliseconds,
    at: EpochMilliseconds,
  ): void {
    this.log.emit(instruction, 'scheduler.instruction_dequeued', { waitingFor, waitTime }, { at })
  }

  /** `duration` is that of the stage which this ends, if it ends one. */
  reached(
    instruction: ObservedInstruction,
    status: 'issued' | 'executing',
    at: EpochMilliseconds,
    duration?: Milliseconds,
  ): void {
    this.log.emit(
      instruction,
      status === 'issued' ? 'instruction.issued' : 'instruction.executing',
      {},
      { at, duration },
    )
  }

  applied(instruction: ObservedInstruction, before: Sample): void {
    const changes = changesSince(before, instruction)
    this.log.emit(instruction, 'optimistic.applied', { snapshot: instruction.optimisticSnapshot, changes })
  }

  responded(instruction: ObservedInstruction): void {
    const { EX = 0, RES = 0, WB: at = 0 } = instruction.timestamps
    this.log.emit(instruction, 'instruction.responded', {}, { at, duration: at - RES, pipelineStage: 'RES' })
    this.monitor.responded(this.log, instruction, RES - EX)
  }

  rolledBack(
    instruction: ObservedInstruction,
    fault: Abandonment,
    later: readonly { owner: string }[],
    before: Sample,
  ): void {
    const { cancelled, optimisticSnapshot: snapshot } = instruction
    const reason = messageOf(fault.error)
    this.log.emit(
      instruction,
      'optimistic.rolled_back',
      {
        snapshot,
        reason,
        error: cancelled ? undefined : reason,
        reasonClass: classOf(fault),
        changes: changesSince(before, instruction),
        reapplied: later.map(({ owner }) => owner),
      },
      { pipelineStage: 'WB', instructionStatus: cancelled ? 'cancelled' : 'failed' },
    )
  }

  /** `before` is what the user saw before the commit. */
  ended(instruction: ObservedInstruction, before: Sample): void {
    const { fault, context, result } = instruction
    const { retryCount } = context
    const at = this.core.clock.now()
    const details = {
      at,
      duration: instruction.timeInStage(at),
      latency: at - context.timestamp,
      metadata: retryCount > 0 ? { retryCount } : undefined,
    }
    if (!fault) {
      this.log.emit(
        instruction,
        'instruction.committed',
        { result, changes: changesSince(before, instruction) },
        details,
      )
    } else {
      const { error, supersededBy } = fault
      const [message, reasonClass] = [messageOf(error), classOf(fault)]
      // Only the stack of the app's own code says anything.
      const fromApp = error instanceof Error && (reasonClass === 'other' || reasonClass === 'commit-error')
      const stack = fromApp ? error.stack : undefined
      if (instruction.cancelled) {
        this.log.emit(
          instruction,
          'instruction.cancelled',
          { reason: message, reasonClass, supersededBy },
          details,
        )
      } else this.log.emit(instruction, 'instruction.failed', { error: message, reasonClass, stack }, details)
    }
    this.monitor.ended(this.log, instruction, context.timestamp, at)
    this.roots.get(instruction)?.release()
    this.roots.delete(instruction)
  }

  expectingEcho(instruction: ObservedInstruction): void {
    this.log.emit(instruction, 'interrupt.registered', {}, { pipelineStage: 'INT' })
  }

  pushed(type: string, cause: EventOwner | undefined, dropped: boolean): void {
    this.log.emit(cause ?? nobody('INT'), dropped ? 'interrupt.deduplicated' : 'interrupt.dispatched', {
      type,
    })
  }
}

function classOf({ error, reasonClass }: Abandonment): ReasonClass {
  return reasonClass ?? classify(error)
}
