import type { ObservedPipeline } from '../capture/pipeline/observed'
import type { Observer } from '../capture/pipeline/observer'
import type { Transport } from '../capture/network/transport'
import type { PipelineConfig } from './config'
import type { ReorderBuffer } from './reorder-buffer'
import type { Scheduler } from './scheduler/scheduler'

export interface Machine<Job> extends ObservedPipeline {
  readonly config: PipelineConfig
  readonly scheduler: Scheduler<Job>
  readonly updates: ReorderBuffer
  readonly interrupts: { expectEcho(job: Job): void; settleEchoes(job: Job): void }
  readonly live: Set<Job>
  readonly totals: { committed: number; failed: number; cancelled: number }
  defaultTransport: Transport | undefined
  /** There is an observer only while somebody is recording, so that no event is built in vain. */
  observer(): Observer | undefined
  nextId(): string
  /** Returns false if it was too late to cancel. */
  cancel(job: Job, reason: string, supersededBy?: string): boolean
  advance(): void
  publishStatus(): void
}
