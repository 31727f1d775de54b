import { setAmbientSink } from '../../capture/event-sink'
import { createClient } from './create-client'
import type { ConsoleApi } from './logger-api'
import { checkLoggerOptions, type LoggerOptions } from './options'
import { Recorder } from './recorder'
import { runningLogger, setRunningLogger } from './running-logger'
import { spawnWorker } from './spawn-worker'
import type { LoggerClient } from './types'

/**
 * Starts recording this page, and sets `window.frontcpu`. A later call returns the same client, and applies
 * its options but for `workerUrl`.
 */
export function startLogger(options?: LoggerOptions): LoggerClient & ConsoleApi {
  if (options) checkLoggerOptions(options)
  const running = runningLogger()
  if (running) {
    if (options) running.recorder.configure(options)
    return running.client
  }
  const recorder = new Recorder(() => spawnWorker(options?.workerUrl), options ?? {})
  const client = createClient(recorder)
  setRunningLogger({ client, recorder })
  const { ready, collector, logger, recordings } = client
  setAmbientSink(collector)
  if (typeof window === 'object') {
    window.frontcpu = { ...window.frontcpu, ready, collector, logger, debugger: client.debugger, recordings }
  }
  return client
}
