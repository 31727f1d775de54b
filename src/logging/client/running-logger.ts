import type { ConsoleApi } from './logger-api'
import type { Recorder } from './recorder'
import type { LoggerClient } from './types'

// The logger is kept on the global object, so that every copy of this module finds the same one.
const RUNNING = /* @__PURE__ */ Symbol.for('frontcpu.logger')

export interface RunningLogger {
  client: LoggerClient & ConsoleApi
  recorder: Recorder
}
type Host = { [RUNNING]?: RunningLogger }

export const runningLogger = (): RunningLogger | undefined => (globalThis as Host)[RUNNING]

export function setRunningLogger(running: RunningLogger): void {
  ;(globalThis as Host)[RUNNING] = running
}
