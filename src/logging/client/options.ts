import type { CollectorOptions } from '../../capture/collector/collector'
import type { WorkerSettings } from '../worker/protocol'

export interface LoggerOptions extends CollectorOptions, WorkerSettings {
  /** Where the app serves the worker's script, if its Content Security Policy forbids an inline worker. */
  workerUrl?: string | URL
}
