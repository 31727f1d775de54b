import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import { type EventOwner, nobody } from './event-owner'
import type { Emitter } from './sink'
import { type EventPayloads, TIMED_STAGES, type TimedStage } from '../model/events'

export interface Thresholds {
  /** A response that takes longer is warned of. */
  latency: Milliseconds
  /** More waiting instructions than this are warned of, once until the queue has halved. */
  queueDepth: number
  /** Throughput has collapsed when work piles up and the rate of endings is below this share of the usual. */
  throughputShare: number
  /** An instruction that takes longer is checked for a bottleneck. */
  slowInstruction: Milliseconds
  /** A stage with more than this percentage of a slow instruction's time is its bottleneck. */
  bottleneckPercentage: number
}

export const DEFAULT_THRESHOLDS: Readonly<Thresholds> = {
  latency: 1000,
  queueDepth: 20,
  throughputShare: 0.25,
  slowInstruction: 500,
  bottleneckPercentage: 80,
}

type Timed = EventOwner & { timestamps: Partial<Record<TimedStage, EpochMilliseconds>> }

const WINDOW: Milliseconds = 2000
/** Fewer unfinished instructions than this in a window are noise, and not a backlog. */
const SMALLEST_PILE = 5

type Warning = EventPayloads['performance.warning']
const SUGGESTIONS: Record<Warning['metric'], string> = {
  latency: 'Open the network phases of this instruction to see where the time went.',
  queue_depth: 'Narrow the resources that instructions share, or raise maxConcurrency.',
  throughput: 'Look for a stuck instruction that holds a resource or a slot, and give it a timeout.',
}

/** Emits the warnings and bottlenecks. It sets no timer: it looks when an instruction arrives or ends. */
export class PerformanceMonitor {
  private queueIsDeep = false
  private windowStart: EpochMilliseconds | undefined
  private arrivals = 0
  private endings = 0
  private usualRate = 0

  constructor(readonly thresholds: Thresholds) {}

  arrived(log: Emitter, waiting: number, now: EpochMilliseconds): void {
    this.checkThroughput(log, now)
    this.arrivals++
    const { queueDepth } = this.thresholds
    if (waiting <= queueDepth / 2) this.queueIsDeep = false
    if (waiting <= queueDepth || this.queueIsDeep) return
    this.queueIsDeep = true
    warn(log, nobody('SCH'), 'queue_depth', queueDepth, waiting, now)
  }

  responded(log: Emitter, instruction: EventOwner, start: EpochMilliseconds, now: EpochMilliseconds): void {
    const { latency } = this.thresholds
    if (now - start > latency) warn(log, instruction, 'latency', latency, now - start, now)
  }

  ended(log: Emitter, instruction: Timed, start: EpochMilliseconds, now: EpochMilliseconds): void {
    this.checkThroughput(log, now)
    this.endings++
    const total = now - start
    if (total <= this.thresholds.slowInstruction) return
    let stageEnd = now
    for (const stage of [...TIMED_STAGES].reverse()) {
      const stageStart = instruction.timestamps[stage] ?? stageEnd
      const duration = stageEnd - stageStart
      const percentage = (100 * duration) / total
      if (percentage > this.thresholds.bottleneckPercentage) {
        log.emit(instruction, 'performance.bottleneck', { stage, duration, percentage }, { at: now })
      }
      stageEnd = stageStart
    }
  }

  private checkThroughput(log: Emitter, now: EpochMilliseconds): void {
    const elapsed = now - (this.windowStart ??= now)
    if (elapsed < WINDOW) return
    const rate = (1000 * this.endings) / elapsed
    const lowest = this.usualRate * this.thresholds.throughputShare
    if (rate < lowest && this.arrivals - this.endings >= SMALLEST_PILE) {
      warn(log, nobody('SCH'), 'throughput', lowest, rate, now)
    }
    this.usualRate = this.usualRate === 0 ? rate : 0.7 * this.usualRate + 0.3 * rate
    this.windowStart = now
    this.arrivals = this.endings = 0
  }
}

function warn(
  log: Emitter,
  subject: EventOwner,
  metric: Warning['metric'],
  threshold: number,
  actual: number,
  at: EpochMilliseconds,
): void {
  log.emit(
    subject,
    'performance.warning',
    { metric, threshold, actual, suggestion: SUGGESTIONS[metric] },
    { at },
  )
}
