import type { EpochMilliseconds } from '../../model/clock'
import { requestType } from '../../model/request-type'
import { classOfStatus, classOfText } from '../../recording/reason-class'
import type { TimedEvent } from '../import/event'
import {
  type InstructionIds,
  LAST_SEEN,
  networkEvent,
  numbered,
  provokedEvents,
  TraceBuilder,
} from '../import/made-events'
import { definedOf, sentTraitsOf } from '../request-traits'
import type { HarEntry } from './har-entry'

const NO_RESPONSE = 'No response'

export function harIds({ method, url, traits, correlationId }: HarEntry, number: number): InstructionIds {
  const instructionId = `har-${number}`
  const instructionType = traits.type ?? requestType(method, url)
  return { instructionId, instructionType, correlationId: correlationId || instructionId }
}

/** One instruction, which spends all of the entry's time in EX. */
export function instructionEvents(entry: HarEntry, number: number): TimedEvent[] {
  const { start, time, method, url, body } = entry
  const ids = harIds(entry, number)
  const { instructionId, instructionType } = ids
  const step = (eventType: string, timestamp: EpochMilliseconds, payload: object): TimedEvent => ({
    eventType,
    timestamp,
    ...ids,
    payload,
  })
  const [outcome, cause] = endingOf(entry)
  const tags = outcome === 'instruction.failed' && { metadata: { tags: ['failure'] } }
  return numbered(instructionId, [
    step('instruction.created', start, {
      instructionType,
      kind: 'request',
      payload: definedOf({ method, url, body }),
    }),
    step('instruction.executing', start, {}),
    ...requestEvents(entry, ids, instructionId),
    entry.traits.unfinished
      ? step('span.event', start + time, LAST_SEEN)
      : { ...step(outcome, start + time, cause), ...tags, latency: time },
  ])
}

/** A good status with an error is a body that broke, or an operation that the server refused. */
export function endingOf(entry: HarEntry): [eventType: string, payload: object] {
  const { status, statusText, error, traits } = entry
  if (status >= 400) {
    const text = error?.startsWith(`HTTP ${status}`) ? error : `HTTP ${status} ${statusText ?? ''}`.trim()
    return ['instruction.failed', { error: text, reasonClass: classOfStatus(status) }]
  }
  if (traits.opaque) return ['instruction.committed', { result: { opaque: true } }]
  if (status > 0 && error === undefined) return ['instruction.committed', {}]
  return ['instruction.failed', { error: error ?? NO_RESPONSE, reasonClass: reasonOf(error, status) }]
}

function reasonOf(error: string | undefined, status: number): string {
  const told = classOfText(error?.replaceAll('_', ' ') ?? null)
  if (told === 'timeout') return told
  if (error && /abort|cancel/i.test(error)) return 'cancelled'
  return status > 0 && told !== 'network' ? 'other' : 'network'
}

export function requestEvents(entry: HarEntry, ids: InstructionIds, requestId: string): TimedEvent[] {
  const { start, time, method, url, headers, status, size, decodedSize, responseHeaders, phases } = entry
  const { opaque, unfinished, provoked, provokedDelay = 0 } = entry.traits
  const end = start + time
  const isAnswered = status > 0 || opaque === true
  const error = isAnswered ? (status < 400 ? entry.error : undefined) : (entry.error ?? NO_RESPONSE)
  // Producers write 0 for the phases that a failed request never reached.
  const reached = isAnswered
    ? phases
    : phases.slice(0, phases.findLastIndex(([, , length]) => length !== 0) + 1)
  const failedPhase = reached.at(-1)?.[0] ?? 'UNKNOWN'
  const trace = new TraceBuilder(ids, requestId, url, start)
  for (const [phase, offset, length] of reached) {
    // A phase that would pass the entry's time stops there.
    const [from, until] = [Math.min(time, offset), Math.min(time, offset + (length ?? 0))]
    trace.phase(phase, start + from, length === null ? undefined : start + until, until - from)
  }
  const sent = networkEvent(
    ids,
    'network.request_sent',
    start,
    definedOf({
      requestId,
      method,
      url,
      headers,
      resourceType: entry.resourceType,
      ...sentTraitsOf(entry.traits),
    }),
  )
  if (unfinished) return [sent, ...trace.events]
  const { protocol, reusedConnection } = entry
  const failure = error === undefined ? {} : { error, failedPhase }
  trace.end(error === undefined ? 'COMPLETED' : 'FAILED', end, { ...failure, protocol, reusedConnection })
  const response = {
    requestId,
    status,
    latency: time - provokedDelay,
    size,
    decodedSize,
    headers: responseHeaders,
  }
  return [
    sent,
    ...trace.events,
    ...(provoked ? provokedEvents(ids, requestId, provoked, provokedDelay, end) : []),
    ...(isAnswered ? [networkEvent(ids, 'network.response_received', end, definedOf(response))] : []),
    ...(error === undefined
      ? []
      : [networkEvent(ids, 'network.error', end, { requestId, phase: failedPhase, error })]),
  ]
}
