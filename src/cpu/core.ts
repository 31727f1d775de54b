import { ambientPipelineSink } from '../capture/ambient'
import { type Clock, realClock } from '../model/clock'
import type { ISADefinition } from './definition'
import { CancelledError, guarded } from '../model/errors'
import type { SchedulingStrategy } from '../model/events'
import type { Instruction } from './instruction'
import type { Transport } from '../capture/network/transport'
import type { Observer, PipelineSink } from './observer/observer'
import { DEFAULT_THRESHOLDS, type Thresholds } from '../capture/performance-monitor'
import { seededRandom } from '../model/random'
import { ReorderBuffer } from './reorder-buffer'
import { Scheduler } from './scheduler/scheduler'
import type { ResourceStrategyConfig } from './shared-settings'
import { InterruptGate } from './stages/interrupt'
import { schedulerHooks } from './stages/schedule'
import { abandon } from './stages/write-back'
import { type IReactiveState, type PipelineStatus, plainState } from './status'

export interface PipelineConfig<Isa extends ISADefinition = ISADefinition> {
  /** By default, whatever `registerISA` was given. */
  isa?: Isa
  /** How many instructions run at once: 10 by default, `Infinity` for no limit. */
  maxConcurrency?: number
  /** By default, those of `registerResourceStrategy`. */
  strategies?: readonly ResourceStrategyConfig[]
  /** By default, that of `setDefaultSchedulingStrategy`, which starts as `serial`. */
  defaultStrategy?: SchedulingStrategy
  /** By default, the client of `setHttpClient` if there is one, else `fetch`. It must be on the same clock. */
  transport?: Transport
  clock?: Clock
  /** By default, the page's recorder once one has started. Or `cpuEventCollector`, or `pipelineSink(yours)`. */
  sink?: PipelineSink
  thresholds?: Partial<Thresholds>
  /** Whether events name the line that dispatched. True by default. */
  callSources?: boolean
  /** Makes ids the same on every run, for tests. Without it they are unique across reloads and tabs. */
  seed?: number
  /** Makes `status` with a framework's own reactivity. */
  reactiveStateFactory?: <Value>(initial: Value) => IReactiveState<Value>
  /** Accepted for `front-cpu`, and ignored: the scheduler never polls. */
  tickInterval?: number
}

/** What the stages of one pipeline share. */
export class Core {
  readonly clock: Clock
  readonly thresholds: Thresholds
  readonly scheduler: Scheduler<Instruction>
  readonly updates = new ReorderBuffer()
  readonly interrupts = new InterruptGate(this)
  readonly status: IReactiveState<PipelineStatus>
  /** Instructions that have not ended, in arrival order. */
  readonly live = new Set<Instruction>()
  readonly pipelineNumber: number
  totals = { committed: 0, failed: 0, cancelled: 0 }
  /** Made on the first request that needs it. */
  defaultTransport: Transport | undefined
  private readonly idPrefix: string
  private dispatched = 0
  private watching: { sink: PipelineSink; observer: Observer } | undefined

  constructor(readonly config: PipelineConfig) {
    const { clock = realClock, maxConcurrency = 10, seed } = config
    const random = seed === undefined ? Math.random : seededRandom(seed)
    const digits = (): string =>
      Math.floor((1 + random()) * 36 ** 4)
        .toString(36)
        .slice(1)
    this.clock = clock
    this.idPrefix = `${digits()}${digits()}-`
    this.pipelineNumber = 1 + Math.floor(random() * 2 ** 30)
    this.thresholds = { ...DEFAULT_THRESHOLDS, ...config.thresholds }
    this.scheduler = new Scheduler(clock, maxConcurrency, schedulerHooks)
    this.scheduler.paused = true
    this.status = (config.reactiveStateFactory ?? plainState)(this.readStatus())
  }

  /** Only while somebody is recording, so that no event is built in vain. */
  observer(): Observer | undefined {
    const sink = this.config.sink ?? ambientPipelineSink()
    if (!sink?.enabled || sink !== this.watching?.sink) this.dismissObserver()
    if (sink?.enabled) this.watching ??= { sink, observer: sink.observe(this) }
    return this.watching?.observer
  }

  dismissObserver(): void {
    const observer = this.watching?.observer
    this.watching = undefined
    observer?.requests.close()
  }

  nextId(): string {
    return this.idPrefix + ++this.dispatched
  }

  /** Returns whether it was still possible. */
  cancel(instruction: Instruction, reason: string, supersededBy?: string): boolean {
    if (instruction.decided) return false
    instruction.cancelled = true
    instruction.cancelReason = reason
    instruction.cancelledAt = instruction.stage
    const reasonClass = supersededBy ? 'superseded' : 'cancelled'
    abandon(instruction, { error: new CancelledError(reason), reasonClass, supersededBy })
    return true
  }

  /** Issues whatever can run now, and tells the status's subscribers. */
  advance(): void {
    this.scheduler.issueReady()
    this.publishStatus()
  }

  publishStatus(): void {
    guarded('A status subscriber', () => this.status.setValue(this.readStatus()))
  }

  private readStatus(): PipelineStatus {
    return {
      ifBufferSize: 0,
      schPendingSize: this.scheduler.waiting,
      schActiveSize: this.scheduler.running,
      totalCompleted: this.totals.committed,
      totalFailed: this.totals.failed,
      totalCancelled: this.totals.cancelled,
    }
  }
}
