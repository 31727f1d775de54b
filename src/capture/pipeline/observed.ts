// What a pipeline and its observer know of each other. The pipeline imports only these types, and so an app
// that records nothing ships no recording code.
import type { Clock, EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Abandonment } from '../../model/errors'
import type { Lock, Origin, TimedStage } from '../../model/events'
import type { Caller } from '../call-source'
import type { EventOwner } from '../event-owner'
import type { Thresholds } from '../performance-monitor'

export interface ObservedPipeline {
  readonly clock: Clock
  readonly thresholds: Thresholds
  readonly pipelineNumber: number
  readonly scheduler: { readonly slots: number; readonly waiting: number }
}

export interface DispatchSite {
  read(): Caller
}

export interface ObservedInstruction extends EventOwner {
  readonly core: ObservedPipeline
  readonly context: {
    readonly correlationId: string
    readonly timestamp: EpochMilliseconds
    retryCount: number
  }
  readonly definition: {
    meta: { priority?: number; timeout?: Milliseconds }
    optimistic?: { read?(payload: unknown): unknown }
  }
  readonly payload: unknown
  readonly origin: Origin
  readonly locks: readonly Lock[]
  readonly resources: string[]
  readonly callSite: DispatchSite | undefined
  readonly timestamps: Partial<Record<TimedStage, EpochMilliseconds>>
  readonly optimisticSnapshot: unknown
  readonly result: unknown
  readonly fault: Abandonment | undefined
  readonly cancelled: boolean
  timeInStage(at: EpochMilliseconds): Milliseconds
}

/** Who a queued instruction waits for directly, and on what. */
export interface Blockage {
  blockers: readonly { id: string }[]
  resources: string[]
}
