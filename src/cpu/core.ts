import { ambientOfPipelines } from '../capture/pipeline/ambient'
import { type Clock, realClock } from '../model/clock'
import type { PipelineConfig } from './config'
import { CancelledError, guarded } from '../model/errors'
import type { Instruction } from './instruction'
import type { Machine } from './machine'
import type { Transport } from '../capture/network/transport'
import type { Observer, PipelineSink } from '../capture/pipeline/observer'
import { DEFAULT_THRESHOLDS, type Thresholds } from '../capture/performance-monitor'
import { seededRandom } from '../model/random'
import { newIdPrefix } from '../model/unique-id'
import { ReorderBuffer } from './reorder-buffer'
import { Scheduler } from './scheduler/scheduler'
import { InterruptGate } from './stages/interrupt'
import { schedulerHooks } from './stages/schedule'
import { abandon } from './stages/write-back'
import { type IReactiveState, type PipelineStatus, plainState } from './status'

export class Core implements Machine<Instruction> {
  readonly clock: Clock
  readonly thresholds: Thresholds
  readonly scheduler: Scheduler<Instruction>
  readonly updates = new ReorderBuffer()
  readonly interrupts: InterruptGate = new InterruptGate(this)
  readonly status: IReactiveState<PipelineStatus>
  readonly live = new Set<Instruction>()
  readonly pipelineNumber: number
  totals = { committed: 0, failed: 0, cancelled: 0 }
  defaultTransport: Transport | undefined
  private readonly idPrefix: string
  private dispatched = 0
  private watching: { sink: PipelineSink; observer: Observer } | undefined

  constructor(readonly config: PipelineConfig) {
    const { clock = realClock, maxConcurrency = 10, seed } = config
    const random = seed === undefined ? Math.random : seededRandom(seed)
    this.clock = clock
    this.idPrefix = newIdPrefix(seed === undefined ? undefined : random)
    this.pipelineNumber = 1 + Math.floor(random() * 2 ** 30)
    this.thresholds = { ...DEFAULT_THRESHOLDS, ...config.thresholds }
    this.scheduler = new Scheduler(clock, maxConcurrency, schedulerHooks)
    this.scheduler.paused = true
    this.status = (config.reactiveStateFactory ?? plainState)(this.readStatus())
  }

  observer(): Observer | undefined {
    const sink = this.config.sink ?? ambientOfPipelines().sink
    if (!sink?.enabled || sink !== this.watching?.sink) this.dismissObserver()
    if (sink?.enabled) this.watching ??= { sink, observer: sink.observe(this) }
    return this.watching?.observer
  }

  dismissObserver(): void {
    const observer = this.watching?.observer
    this.watching = undefined
    observer?.close()
  }

  nextId(): string {
    return this.idPrefix + ++this.dispatched
  }

  cancel(instruction: Instruction, reason: string, supersededBy?: string): boolean {
    if (instruction.decided) return false
    instruction.cancelled = true
    instruction.cancelReason = reason
    instruction.cancelledAt = instruction.stage
    const reasonClass = supersededBy ? 'superseded' : 'cancelled'
    abandon(instruction, { error: new CancelledError(reason), reasonClass, supersededBy })
    return true
  }

  advance(): void {
    this.scheduler.issueReady()
    this.publishStatus()
  }

  publishStatus(): void {
    guarded('A status subscriber', () => this.status.setValue(this.readStatus()))
  }

  private readStatus(): PipelineStatus {
    return {
      schPendingSize: this.scheduler.waiting,
      schActiveSize: this.scheduler.running,
      totalCompleted: this.totals.committed,
      totalFailed: this.totals.failed,
      totalCancelled: this.totals.cancelled,
    }
  }
}
