import type { EpochMilliseconds } from '../../model/clock'
import type { EventOwner } from '../event-owner'
import { DEFAULT_THRESHOLDS, PerformanceMonitor } from '../performance-monitor'
import type { Emitter } from '../sink'
import { DURING_EX, TraceEdges } from './request-edges'
import type { RequestEnded, RequestRecord, RequestSent } from './request-record'

/** Emits the events that a record stands for: `eventCountOf` must say how many. */
export function expandRequest(record: RequestRecord, log: Emitter): void {
  const { requestId, inferred, sentAt, sent, answered, readAt, ended, timing } = record
  const { id, type, tags, correlationId } = record.owner
  const owner: EventOwner = { id, type, tags, context: { correlationId }, stage: 'EX', status: 'executing' }
  const edges = new TraceEdges(record, owner, log)
  if (sent) expandSent(record, sent, owner, log)
  if (answered) {
    const { seenAt, at, ...response } = answered
    edges.firstByte(seenAt)
    const payload = { ...response, latency: seenAt - sentAt, requestId, inferred }
    log.emit(owner, 'network.response_received', payload, { ...DURING_EX, at })
  }
  if (readAt !== undefined) edges.read('START', readAt)
  if (ended) {
    const { at, readUntil, failure } = ended
    if (readUntil !== undefined) edges.read('END', readUntil)
    edges.terminal(ended)
    if (failure) {
      const { phase, error } = failure
      log.emit(owner, 'network.error', { phase, error, requestId, inferred }, { ...DURING_EX, at })
    }
    if (id === requestId) expandEnding(sentAt, ended, owner, log)
  }
  if (timing) edges.measured(timing)
}

function expandSent(record: RequestRecord, sent: RequestSent, owner: EventOwner, log: Emitter): void {
  const { requestId, inferred, sentAt: at } = record
  const { method, url, headers, body, origin, parentId, possibleOwners, callSource, caused, traits } = sent
  if (owner.id === requestId) {
    const created = { instructionType: owner.type, payload: { url, body }, origin, kind: 'request' } as const
    log.emit(
      owner,
      'instruction.created',
      { ...created, parentId, inferred, possibleOwners, ...caused },
      { at, callSource, pipelineStage: 'IF', instructionStatus: 'pending' },
    )
    log.emit(owner, 'instruction.executing', {}, { at })
  }
  log.emit(
    owner,
    'network.request_sent',
    { method, url, headers, requestId, inferred, possibleOwners, ...caused, ...traits },
    { ...DURING_EX, at, callSource },
  )
}

function expandEnding(
  sentAt: EpochMilliseconds,
  ended: RequestEnded,
  executing: EventOwner,
  log: Emitter,
): void {
  const { at, status, httpError, failure, delay = 0 } = ended
  const details = { at, latency: at - sentAt }
  const isCancelled = failure?.reasonClass === 'cancelled'
  const responded: EventOwner = { ...executing, stage: 'WB', status: 'responded' }
  const owner: EventOwner = isCancelled
    ? { ...executing, status: 'cancelled' }
    : { ...responded, status: httpError || failure ? 'failed' : 'committed' }
  const warnings: Emitter = {
    emit: (subject, eventType, payload) => log.emit(subject, eventType, payload, { at }),
  }
  const start = sentAt + delay
  const monitor =
    at - start > DEFAULT_THRESHOLDS.slowInstruction ? new PerformanceMonitor(DEFAULT_THRESHOLDS) : undefined

  if (isCancelled) {
    log.emit(owner, 'instruction.cancelled', { reason: failure.error, reasonClass: 'cancelled' }, details)
  } else {
    log.emit(responded, 'instruction.responded', {}, { at, duration: 0, pipelineStage: 'RES' })
    monitor?.responded(warnings, responded, at - start)
    const failed = httpError ? { error: httpError } : failure
    const result = status === 0 ? { opaque: true } : { status }
    if (!failed) log.emit(owner, 'instruction.committed', { result }, details)
    else {
      const reasonClass = httpError ? undefined : failure?.reasonClass
      log.emit(owner, 'instruction.failed', { error: failed.error, reasonClass }, details)
    }
  }
  monitor?.ended(warnings, { ...owner, timestamps: { IF: start, EX: start } }, start, at)
}
