import { handOver } from '../../capture/event-log'
import { type AdoptingRecord, setAmbientSink } from '../../capture/event-sink'
import { type PipelineSink, pipelineSink } from '../../capture/pipeline/observer'
import type { EventCollector } from '../collector/collector'
import { createClient } from './create-client'
import {
  type ConsoleApi,
  type Debugger,
  DEBUGGER_READS,
  type Logger,
  LOGGER_READS,
  methodsOf,
} from './logger-api'
import type { LoggerOptions } from './options'
import { Recorder } from './recorder'
import { spawnWorker } from './spawn-worker'
import type { LoggerClient } from './types'

export type { EventCollector } from '../collector/collector'
export type { ConsoleApi, Debugger, Logger } from './logger-api'
export type { LoggerOptions } from './options'
export type * from './types'

// On the global object, so that every copy of this module finds the one logger of the page.
const RUNNING = /* @__PURE__ */ Symbol.for('frontcpu.logger')
type Host = { [RUNNING]?: { client: LoggerClient & ConsoleApi; recorder: Recorder } }

/**
 * Starts recording this page, and sets `window.frontcpu`. A later call returns the same client, and applies
 * its options but for `workerUrl`.
 */
export function startLogger(options?: LoggerOptions): LoggerClient & ConsoleApi {
  if (options) checkOptions(options)
  const running = (globalThis as Host)[RUNNING]
  if (running) {
    if (options) running.recorder.configure(options)
    return running.client
  }
  const recorder = new Recorder(() => {
    if (typeof Worker !== 'function')
      throw new Error('there are no Web Workers here. In Node, use `Recording`.')
    return spawnWorker(options?.workerUrl)
  }, options ?? {})
  const client = createClient(recorder)
  ;(globalThis as Host)[RUNNING] = { client, recorder }
  const { ready, collector, logger, recordings } = client
  setAmbientSink(collector)
  if (typeof window === 'object') {
    window.frontcpu = { ...window.frontcpu, ready, collector, logger, debugger: client.debugger, recordings }
  }
  return client
}

function checkOptions({ maxEvents, maxBytes }: LoggerOptions): void {
  for (const [name, value] of Object.entries({ maxEvents, maxBytes })) {
    if (value !== undefined && !(typeof value === 'number' && value >= 1)) {
      throw new RangeError(`${name} must be a number of at least 1, not ${String(value)}.`)
    }
  }
}

/** Stands for a part of the logger, and starts it at the first call: importing must do nothing. */
function lazy<Part extends 'collector' | 'logger' | 'debugger'>(
  part: Part,
  names: readonly string[],
): ConsoleApi[Part] {
  return methodsOf(names, (name, args) =>
    Reflect.apply(Reflect.get(startLogger()[part], name) as () => unknown, undefined, args),
  )
}

function lazyCollector(): EventCollector & PipelineSink {
  const helpers = [
    'InstructionCreated',
    'OptimisticApplied',
    'OptimisticRolledBack',
    'SchedulerConflict',
    'NetworkRequest',
    'NetworkResponse',
  ]
  const names = [
    'record',
    'emit',
    'flush',
    'setEnabled',
    'beforeFlush',
    ...helpers.map((name) => `on${name}`),
  ]
  const collector = Object.defineProperty(lazy('collector', names), 'enabled', {
    get: () => (globalThis as Host)[RUNNING]?.client.collector.enabled ?? true,
  })
  const adopt: AdoptingRecord['adopt'] = (event, at) => handOver(startLogger().collector, event, at)
  Object.assign(collector.record, { adopt })
  return Object.assign(collector, { observe: pipelineSink(collector).observe })
}

const lazyLogger = (): Logger =>
  lazy('logger', [...LOGGER_READS, 'ingestBatch', 'clear', 'flush', 'exportFile'])

export const cpuEventCollector: EventCollector & PipelineSink = /* @__PURE__ */ lazyCollector()
export const cpuLogger: Logger = /* @__PURE__ */ lazyLogger()
export const cpuDebugger: Debugger = /* @__PURE__ */ lazy('debugger', DEBUGGER_READS)
