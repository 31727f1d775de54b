import type { EventOwner } from '../../capture/event-owner'
import { DEFAULT_THRESHOLDS, PerformanceMonitor } from '../../capture/performance-monitor'
import type { Emitter } from '../../capture/sink'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { ReasonClass } from '../../model/events'

export interface RequestEnded {
  at: EpochMilliseconds
  status?: number
  /** The body was read to its end. The network may have had it sooner. */
  readUntil?: EpochMilliseconds
  /** From 400 on, with the server's message. */
  httpError?: string
  failure?: { phase: string; error: string; reasonClass: ReasonClass }
  delay?: Milliseconds
}

const monitor = /* @__PURE__ */ new PerformanceMonitor(DEFAULT_THRESHOLDS)

/** Ends a request that is an instruction of its own. */
export function emitEnding(
  log: Emitter,
  executing: EventOwner,
  sentAt: EpochMilliseconds,
  ended: RequestEnded,
): void {
  const { at, status, httpError, failure, delay = 0 } = ended
  const details = { at, latency: at - sentAt }
  const isCancelled = failure?.reasonClass === 'cancelled'
  const responded: EventOwner = { ...executing, stage: 'WB', status: 'responded' }
  const owner: EventOwner = isCancelled
    ? { ...executing, status: 'cancelled' }
    : { ...responded, status: httpError || failure ? 'failed' : 'committed' }
  // A provoked delay is no cause for a warning.
  const start = sentAt + delay

  if (isCancelled) {
    log.emit(owner, 'instruction.cancelled', { reason: failure.error, reasonClass: 'cancelled' }, details)
  } else {
    log.emit(responded, 'instruction.responded', {}, { at, duration: 0, pipelineStage: 'RES' })
    monitor.responded(log, responded, start, at)
    const failed = httpError ? { error: httpError } : failure
    const result = status === 0 ? { opaque: true } : { status }
    if (!failed) log.emit(owner, 'instruction.committed', { result }, details)
    else {
      const reasonClass = httpError ? undefined : failure?.reasonClass
      log.emit(owner, 'instruction.failed', { error: failed.error, reasonClass }, details)
    }
  }
  monitor.ended(log, { ...owner, timestamps: { IF: start, EX: start } }, start, at)
}
