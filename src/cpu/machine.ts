import type { ObservedPipeline } from '../capture/pipeline/observed'
import type { Observer } from '../capture/pipeline/observer'
import type { Transport } from '../capture/network/transport'
import type { PipelineConfig } from './config'
import type { ReorderBuffer } from './reorder-buffer'
import type { Scheduler } from './scheduler/scheduler'

/** What the stages of one pipeline share. `Job` is the instruction, which in turn holds its machine. */
export interface Machine<Job> extends ObservedPipeline {
  readonly config: PipelineConfig
  readonly scheduler: Scheduler<Job>
  readonly updates: ReorderBuffer
  readonly interrupts: { expectEcho(job: Job): void; settleEchoes(job: Job): void }
  /** Instructions that have not ended, in arrival order. */
  readonly live: Set<Job>
  readonly totals: { committed: number; failed: number; cancelled: number }
  /** Made on the first request that needs it. */
  defaultTransport: Transport | undefined
  /** Only while somebody is recording, so that no event is built in vain. */
  observer(): Observer | undefined
  nextId(): string
  /** Returns whether it was still possible. */
  cancel(job: Job, reason: string, supersededBy?: string): boolean
  /** Issues whatever can run now, and tells the status's subscribers. */
  advance(): void
  publishStatus(): void
}
