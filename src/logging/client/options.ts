import type { CollectorOptions } from '../../capture/collector/collector'
import { checkRedactionRules } from '../../redaction/rules'
import type { WorkerSettings } from '../worker/protocol'

export interface LoggerOptions extends CollectorOptions, WorkerSettings {
  /** Where the app serves the worker's script, if its Content Security Policy forbids an inline worker. */
  workerUrl?: string | URL
}

export function checkLoggerOptions({ maxEvents, maxBytes, redact }: LoggerOptions): void {
  checkRedactionRules(redact)
  for (const [name, value] of Object.entries({ maxEvents, maxBytes })) {
    if (value !== undefined && !(typeof value === 'number' && value >= 1)) {
      throw new RangeError(`${name} must be a number of at least 1, not ${String(value)}.`)
    }
  }
}
