import type { CPUEvent } from '../../model/events'
import type { EventCollector } from '../../capture/collector/collector'
import type { RecordingReader } from '../recording-api'
import type { ExportFormat, Recordings } from './types'

export const LOGGER_READS = [
  'getInstructionTrace',
  'getCorrelationTrace',
  'getEventsByType',
  'getEventsByInstructionType',
  'getEventsByTimeRange',
  'getEventsByTags',
  'query',
  'queryInstructions',
  'analyzeInstructionPerformance',
  'analyzeResourceConflicts',
  'analyzeOptimisticRollbackRate',
  'analyzeThroughput',
  'getStats',
  'exportData',
] as const

export const LOGGER_METHODS = /* @__PURE__ */ (LOGGER_READS as readonly string[]).concat(
  'ingestBatch',
  'clear',
  'flush',
  'exportFile',
)

export const DEBUGGER_READS = [
  'getSlowestInstructions',
  'getFailedInstructions',
  'getRolledBackInstructions',
  'getResourceConflictChain',
  'replayInstruction',
  'diagnoseSlowInstruction',
  'getRealtimeStats',
  'getFindings',
  'getSkippedChecks',
] as const

type Reads<Name extends keyof RecordingReader> = {
  [Method in Name]: (
    ...args: Parameters<RecordingReader[Method]>
  ) => Promise<Awaited<ReturnType<RecordingReader[Method]>>>
}

/** Reads the open recording, and writes this tab's own. */
export interface Logger extends Reads<(typeof LOGGER_READS)[number]> {
  /** Resolves once they are stored. Drops none; of a batch with a bad event it takes none, and says which. */
  ingestBatch(events: readonly Partial<CPUEvent>[]): Promise<void>
  /** Empties the open recording, unless another tab is writing it. */
  clear(): Promise<void>
  /** Resolves once all that was emitted so far is stored. */
  flush(): Promise<void>
  /** The instructions that match `query`, or the whole recording. */
  exportFile(format: ExportFormat, query?: string): Promise<Blob>
}

export type Debugger = Reads<(typeof DEBUGGER_READS)[number]>

/** `window.frontcpu`. The dashboard adds `demo`. */
export interface ConsoleApi {
  ready: Promise<void>
  collector: EventCollector
  logger: Logger
  debugger: Debugger
  recordings: Recordings
}

declare global {
  interface Window {
    frontcpu?: ConsoleApi
  }
}

export function methodsOf<Shape, Name extends string = string>(
  names: readonly Name[],
  call: (name: Name, args: unknown[]) => unknown,
): Shape {
  return Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => call(name, args)])) as Shape
}
