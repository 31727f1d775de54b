import type { PipelineSink } from '../capture/pipeline/observer'
import type { Transport } from '../capture/network/transport'
import type { Thresholds } from '../capture/performance-monitor'
import type { Clock } from '../model/clock'
import type { SchedulingStrategy } from '../model/events'
import type { ISADefinition } from './definition'
import type { ResourceStrategyConfig } from './shared-settings'
import type { IReactiveState } from './status'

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
}
