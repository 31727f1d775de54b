import { type PipelineSink, pipelineSink } from '../../capture/pipeline/observer'
import { notebookOf } from '../../capture/sink'
import type { EventCollector } from '../../capture/collector/collector'
import {
  type ConsoleApi,
  type Debugger,
  DEBUGGER_READS,
  type Logger,
  LOGGER_METHODS,
  methodsOf,
} from './logger-api'
import { runningLogger } from './running-logger'
import { startLogger } from './start-logger'

export type { EventCollector } from '../../capture/collector/collector'
export type { ConsoleApi, Debugger, Logger } from './logger-api'
export type { LoggerOptions } from './options'
export { startLogger }
export type * from './types'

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
    get: () => runningLogger()?.client.collector.enabled ?? true,
  })
  Object.defineProperty(collector.record, 'notebook', { get: () => notebookOf(startLogger().collector) })
  return Object.assign(collector, { observe: pipelineSink(collector).observe })
}

export const cpuEventCollector: EventCollector & PipelineSink = /* @__PURE__ */ lazyCollector()
export const cpuLogger: Logger = /* @__PURE__ */ lazy('logger', LOGGER_METHODS)
export const cpuDebugger: Debugger = /* @__PURE__ */ lazy('debugger', DEBUGGER_READS)
