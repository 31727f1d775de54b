import { callerOf } from '../call-source'
import { recordedCause } from '../causes/cause'
import { currentCause } from '../causes/context'
import { pageState } from '../causes/page-state'
import type { Root } from '../causes/root'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { type Abandonment, messageOf } from '../../model/errors'
import { EventLog } from '../event-log'
import { DURING_EX, type EventOwner, nobody } from '../event-owner'
import type { Build, EventDetails, EventSink } from '../sink'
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

/**
 * Turns what one pipeline does into events. On the usual path it only copies the app's values and keeps a place in
 * the batch; the instruction is read when that goes. The stages import only its type.
 */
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

  /** It has been issued and has entered EX. `timeInFetch` is given unless queueing had ended IF before. */
  started(instruction: ObservedInstruction, timeInFetch: Milliseconds | undefined): void {
    this.log.later(2, (log) => {
      const { SCH = 0, EX: at = 0 } = instruction.timestamps
      const issued = { at, duration: timeInFetch, pipelineStage: 'SCH', instructionStatus: 'issued' } as const
      log.emit(instruction, 'instruction.issued', {}, issued)
      log.emit(instruction, 'instruction.executing', {}, { at, duration: at - SCH, ...DURING_EX })
    })
  }

  applied(instruction: ObservedInstruction, before: Sample): void {
    const changes = changesSince(before, instruction)
    this.log.emit(instruction, 'optimistic.applied', { snapshot: instruction.optimisticSnapshot, changes })
  }

  responded(instruction: ObservedInstruction): void {
    const { EX = 0, RES = 0, WB: at = 0 } = instruction.timestamps
    this.log.later(1, (log) => {
      const details = {
        at,
        duration: at - RES,
        pipelineStage: 'RES',
        instructionStatus: 'responded',
      } as const
      log.emit(instruction, 'instruction.responded', {}, details)
    })
    this.monitor.responded(this.log, instruction, EX, RES)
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
    if (fault) this.abandoned(instruction, fault, details)
    else {
      const payload = { result: this.log.keep(result), changes: changesSince(before, instruction) }
      this.log.later(1, (log) => log.emit(instruction, 'instruction.committed', payload, details))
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

  private abandoned(instruction: ObservedInstruction, fault: Abandonment, details: EventDetails): void {
    const { error, supersededBy } = fault
    const [reason, reasonClass] = [messageOf(error), classOf(fault)]
    if (instruction.cancelled)
      return this.log.emit(
        instruction,
        'instruction.cancelled',
        { reason, reasonClass, supersededBy },
        details,
      )
    // Only the stack of the app's own code says anything.
    const fromApp = error instanceof Error && (reasonClass === 'other' || reasonClass === 'commit-error')
    const stack = fromApp ? error.stack : undefined
    this.log.emit(instruction, 'instruction.failed', { error: reason, reasonClass, stack }, details)
  }
}

function classOf({ error, reasonClass }: Abandonment): ReasonClass {
  return reasonClass ?? classify(error)
}
