// What the page writes of one `fetch` or XHR. The worker expands it into events, which spares the app's thread.
import type { Caused, RequestTraits } from '../../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { CallSource, Origin, ReasonClass } from '../../model/events'
import type { EventLog, EventOwner } from '../event-log'
import { DEFAULT_THRESHOLDS, PerformanceMonitor } from '../performance-monitor'
import { DURING_EX, type RequestTiming, TraceEdges } from './request-edges'

export interface RequestSent {
  method: string
  url: string
  headers: Record<string, string>
  body?: unknown
  origin: Origin
  parentId?: string
  possibleOwners?: string[]
  callSource?: CallSource
  caused: Caused
  traits: RequestTraits
}

export interface RequestAnswered {
  /** When the headers reached the page's thread. */
  seenAt: EpochMilliseconds
  /** When they reached the app: later, if provoking held them. */
  at: EpochMilliseconds
  /** 0 for an opaque reply. */
  status: number
  size?: number
  /** Where `size` is that of the compressed body. */
  encoding?: string
  /** From 400 on, with the server's message. */
  error?: string
}

export interface RequestEnded {
  at: EpochMilliseconds
  status?: number
  /** The body was read to its end. The network may have had it sooner. */
  readUntil?: EpochMilliseconds
  /** From 400 on, with the server's message. */
  httpError?: string
  failure?: { phase: string; error: string; reasonClass: ReasonClass }
  /** Added by provoking. */
  delay?: Milliseconds
}

/** Each record has the steps that came since the request's last one. */
export interface RequestSteps {
  sent?: RequestSent
  answered?: RequestAnswered
  readAt?: EpochMilliseconds
  ended?: RequestEnded
  timing?: RequestTiming
}

export interface RequestRecord extends RequestSteps {
  requestId: string
  /** Its own instruction, if that has the request's id, and otherwise the one that it is part of. */
  owner: Pick<EventOwner, 'id' | 'type' | 'tags'> & { correlationId: string }
  inferred?: true
  /** Counts the page's requests. */
  number: number
  originKey: string
  timeOrigin: EpochMilliseconds
  sentAt: EpochMilliseconds
}

type Log = Pick<EventLog, 'emit'>

export function expandRequest(record: RequestRecord, log: Log): void {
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

export function eventCountOf(record: RequestRecord): number {
  let count = 0
  expandRequest(record, { emit: () => void count++ })
  return count
}

function expandSent(record: RequestRecord, sent: RequestSent, owner: EventOwner, log: Log): void {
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

function expandEnding(sentAt: EpochMilliseconds, ended: RequestEnded, executing: EventOwner, log: Log): void {
  const { at, status, httpError, failure, delay = 0 } = ended
  const details = { at, latency: at - sentAt }
  const isCancelled = failure?.reasonClass === 'cancelled'
  const responded: EventOwner = { ...executing, stage: 'WB', status: 'responded' }
  const owner: EventOwner = isCancelled
    ? { ...executing, status: 'cancelled' }
    : { ...responded, status: httpError || failure ? 'failed' : 'committed' }
  const warnings = {
    emit: (subject, eventType, payload) => log.emit(subject, eventType, payload, { at }),
  } as Log as EventLog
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
  const context = { ...owner.context, timestamp: start }
  monitor?.ended(warnings, { ...owner, context, timestamps: { IF: start, EX: start } }, at)
}
