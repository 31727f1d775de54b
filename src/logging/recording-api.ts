import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { CPUEvent, PipelineStage } from '../model/events'
import { diagnoseSlow, type SlowDiagnosis } from '../analysis/performance/bottleneck'
import { type Finding, findingsOf, type SkippedCheck, skippedChecksOf } from '../checks/finding'
import { type InstructionPerformance, performanceOf } from '../analysis/shared/latency'
import { type RecordingStats, statsOf } from '../analysis/shared/recording-stats'
import {
  type ChainLink,
  conflictChain,
  conflictsByResource,
  type ResourceConflicts,
} from '../analysis/conflicts/resource-conflicts'
import { type RollbackRate, rollbackRateOf } from '../analysis/rollbacks/rollback-rate'
import { highest } from '../model/collections'
import {
  type RealtimeStats,
  realtimeStatsIn,
  type Throughput,
  throughputIn,
} from '../analysis/shared/throughput'
import { type EventFilter, filterEvents, type Paging, pageOf } from '../query/event-filter'
import { type InstructionResult, queryInstructions, type Sort } from '../query/select-instructions'
import type { Position } from '../recording/event-table'
import { RecordingData } from '../recording/recording-data'
import { isPathType, pathTypeOf } from '../recording/request-meaning'
import { durationOf, type InstructionRow } from '../recording/row'
import { encodeEvents } from '../recording/segment/event-encoder'
import type { RedactionRules } from '../redaction/redactor'
import { Segment } from '../recording/segment/segment'

export interface InstructionSummary {
  instructionId: string
  instructionType: string
  duration: Milliseconds | null
  events: CPUEvent[]
}

export interface Replay {
  success: boolean
  events: CPUEvent[]
  timeline: { time: EpochMilliseconds; stage: PipelineStage; event: string }[]
}

export interface FindingOptions {
  /** Only faults that began at this instant or later, as after a reload or a hot update. */
  since?: EpochMilliseconds
}

function scopeOf(options: FindingOptions | undefined): FindingOptions {
  const since = options?.since
  if (since !== undefined && (typeof since !== 'number' || Number.isNaN(since)))
    throw new TypeError(`since must be a time in milliseconds, as Date.now() gives, not ${String(since)}.`)
  return { since }
}

/** Makes a list of events for an answer. It may be filled later, so the reader never looks into it. */
export type EventLister = (positions: Position[]) => CPUEvent[]

export class RecordingReader {
  readonly #data: RecordingData
  readonly #eventsAt: EventLister

  constructor(
    data: RecordingData,
    eventsAt: EventLister = (positions) => positions.map((at) => data.event(at)),
  ) {
    this.#data = data
    this.#eventsAt = eventsAt
  }

  query(filter: EventFilter = {}, page?: Paging): CPUEvent[] {
    return this.#eventsAt(pageOf(filterEvents(this.#data, filter), page))
  }

  queryInstructions(
    text = '',
    options: Paging & { sort?: Sort } = {},
  ): { total: number; rows: InstructionResult[] } {
    const { sort, offset, limit } = options
    return queryInstructions(this.#data, { query: text, sort, offset, limit })
  }

  getInstructionTrace(id: string): CPUEvent[] {
    return this.#eventsAt(this.#positionsOf(id))
  }

  getCorrelationTrace(correlationId: string): CPUEvent[] {
    return correlationId ? this.query({ correlationId }) : []
  }

  getEventsByType(eventType: string): CPUEvent[] {
    return this.query({ eventType })
  }

  getEventsByInstructionType(instructionType: string): CPUEvent[] {
    return this.query({ instructionType })
  }

  getEventsByTimeRange(start: EpochMilliseconds, end: EpochMilliseconds): CPUEvent[] {
    return this.query({ timeRange: { start, end } })
  }

  getEventsByTags(tags: readonly string[]): CPUEvent[] {
    return this.query({ tags })
  }

  analyzeInstructionPerformance(type: string): InstructionPerformance {
    const { timed, rows } = this.#data
    if (timed.countOf(type) > 0 || !isPathType(type)) return performanceOf(timed.ofType(type))
    return performanceOf(rows.filter((row) => pathTypeOf(row) === type))
  }

  analyzeResourceConflicts(): ResourceConflicts[] {
    return conflictsByResource(this.#data.rows)
  }

  analyzeOptimisticRollbackRate(): RollbackRate {
    return rollbackRateOf(this.#data.rows)
  }

  analyzeThroughput(window: Milliseconds = 60_000): Throughput {
    return throughputIn(this.#data, this.#data.window(window))
  }

  getStats(): RecordingStats {
    return statsOf(this.#data)
  }

  exportData(filter?: EventFilter): {
    events: CPUEvent[]
    stats: RecordingStats
    exportTime: EpochMilliseconds
  } {
    return { events: this.query(filter), stats: this.getStats(), exportTime: this.#data.state.wallClock() }
  }

  getSlowestInstructions(limit = 10): InstructionSummary[] {
    return highest(this.#data.rows, limit, durationOf).map((row) => this.#summary(row))
  }

  /** The latest first. */
  getFailedInstructions(limit = Infinity): (InstructionSummary & { error: string | null })[] {
    const failed = highest(this.#data.rows, limit, (row) => (row.status === 'failed' ? row.end : null))
    return failed.map((row) => ({ ...this.#summary(row), error: row.error }))
  }

  /** The latest first. */
  getRolledBackInstructions(limit = Infinity): (InstructionSummary & { reason: string | null })[] {
    const rolledBack = highest(this.#data.rows, limit, (row) => row.rolledBackAt)
    return rolledBack.map((row) => ({ ...this.#summary(row), reason: row.rollbackReason ?? row.error }))
  }

  getResourceConflictChain(id: string): ChainLink[] {
    return conflictChain(this.#data, id)
  }

  replayInstruction(id: string): Replay {
    const positions = this.#positionsOf(id)
    const timeline = positions.map((position) => {
      const { time, stage, type } = this.#data.cursorAt(position)
      return { time, stage: stage as PipelineStage, event: type }
    })
    return {
      success: this.#data.row(id)?.status === 'committed',
      events: this.#eventsAt(positions),
      timeline,
    }
  }

  diagnoseSlowInstruction(id: string): SlowDiagnosis {
    return diagnoseSlow(this.#data, id)
  }

  getRealtimeStats(seconds = 5): RealtimeStats {
    return realtimeStatsIn(this.#data, this.#data.window(seconds * 1000))
  }

  getFindings(options?: FindingOptions): Finding[] {
    return findingsOf(this.#data, scopeOf(options))
  }

  /**
   * Names the checks that this recording lacks data for, and why. While there are any, an empty list of findings is not
   * an all-clear.
   */
  getSkippedChecks(options?: FindingOptions): SkippedCheck[] {
    return skippedChecksOf(this.#data, scopeOf(options))
  }

  #positionsOf(id: string): Position[] {
    const row = this.#data.row(id)
    return row ? this.#data.positionsOf(row) : []
  }

  #summary(row: InstructionRow): InstructionSummary {
    const events = this.#eventsAt(this.#data.positionsOf(row))
    return { instructionId: row.id, instructionType: row.type, duration: durationOf(row), events }
  }
}

export interface RecordingOptions {
  /** Beyond this the oldest whole instructions go. 2,000,000 by default. */
  maxEvents?: number
  redact?: RedactionRules
}

/** A recording in memory, with no browser: for tests, scripts and servers. */
export class Recording extends RecordingReader {
  readonly #data: RecordingData
  readonly #redact: RedactionRules | undefined

  constructor({ maxEvents, redact }: RecordingOptions = {}) {
    const data = new RecordingData(maxEvents === undefined ? {} : { maxEvents })
    super(data)
    this.#data = data
    this.#redact = redact
  }

  ingestBatch(events: readonly Partial<CPUEvent>[]): void {
    for (const segment of encodeEvents(events, { redact: this.#redact }))
      this.#data.append(new Segment(segment))
  }

  clear(): void {
    this.#data.clear()
  }
}
