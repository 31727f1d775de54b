import { setAmbientSink } from '../../capture/event-sink'
import { createClient } from './create-client'
import { earlyCollector } from './early-collector'
import type { ConsoleApi } from './logger-api'
import type { LoggerOptions } from './options'
import { Recorder } from './recorder'
import { runningLogger, setRunningLogger } from './running-logger'
import { spawnWorker } from './spawn-worker'
import type { LoggerClient } from './types'

/**
 * Starts recording this page, and sets `window.frontcpu`. A later call returns the same client, and applies
 * its options but for `workerUrl`.
 */
export function startLogger(options?: LoggerOptions): LoggerClient & ConsoleApi {
  if (options) checkOptions(options)
  const running = runningLogger()
  if (running) {
    if (options) running.recorder.configure(options)
    return running.client
  }
  const early = earlyCollector()
  const first = early?.options ?? options ?? {}
  checkOptions(first)
  const recorder = new Recorder(() => spawnWorker(first.workerUrl), first, early)
  if (early && options) recorder.configure(options)
  const client = createClient(recorder)
  setRunningLogger({ client, recorder })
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
