import type { EpochMilliseconds } from '../../../model/clock'
import type { CPUEvent, CPUEventType } from '../../../model/events'
import type { TraceEdge, TraceEvent } from '../../../model/trace-event'
import { classOfStatus, classOfText } from '../../recording/reason-class'
import { requestType } from '../../../model/request-type'
import type { TimedEvent } from './event'
import type { HarEntry } from './har-entry'

export type InstructionIds = Pick<CPUEvent, 'instructionId' | 'instructionType' | 'correlationId'>

const NETWORK = { tags: ['network'] }
const NO_RESPONSE = 'No response'

/** One instruction, which spends all of the entry's time in EX. */
export function instructionEvents(entry: HarEntry, number: number): TimedEvent[] {
  const { start, time, method, url, status, statusText } = entry
  const instructionId = `har-${number}`
  const instructionType = requestType(method, url)
  const subject = { instructionId, instructionType, correlationId: entry.correlationId || instructionId }
  const step = (eventType: CPUEventType, timestamp: EpochMilliseconds, payload: object): TimedEvent => ({
    eventType,
    timestamp,
    ...subject,
    payload,
  })
  const failure =
    status <= 0
      ? { error: entry.error ?? NO_RESPONSE, reasonClass: reasonWithoutResponse(entry.error) }
      : { error: `HTTP ${status} ${statusText ?? ''}`.trim(), reasonClass: classOfStatus(status) }
  const ending = failure.reasonClass
    ? { ...step('instruction.failed', start + time, failure), metadata: { tags: ['failure'] } }
    : step('instruction.committed', start + time, {})
  return numbered(instructionId, [
    step('instruction.created', start, { instructionType, payload: { method, url } }),
    step('instruction.executing', start, {}),
    ...requestEvents(entry, subject, instructionId),
    { ...ending, latency: time },
  ])
}

/** The same file gives the same ids each time that it is opened. */
export function numbered(prefix: string, events: TimedEvent[]): TimedEvent[] {
  events.forEach((event, index) => (event.eventId = `${prefix}-${index + 1}`))
  return events
}

function reasonWithoutResponse(error: string | undefined): string {
  if (error && /abort|cancel/i.test(error)) return 'cancelled'
  return classOfText(error?.replaceAll('_', ' ') ?? null) === 'timeout' ? 'timeout' : 'network'
}

/** The request, its phases and its response. */
export function requestEvents(entry: HarEntry, subject: InstructionIds, requestId: string): TimedEvent[] {
  const { start, time, method, url, headers, status, size, responseHeaders, phases } = entry
  const event = (eventType: CPUEventType, timestamp: EpochMilliseconds, payload: object): TimedEvent => ({
    eventType,
    timestamp,
    ...subject,
    pipelineStage: 'EX',
    instructionStatus: 'executing',
    payload,
    metadata: NETWORK,
  })
  // Producers write 0 for the phases that a failed request never reached.
  const failedPhase = phases.findLast(([, length]) => length > 0)?.[0] ?? 'UNKNOWN'
  const error = entry.error ?? NO_RESPONSE
  const response = { requestId, status, latency: time, ...(size !== undefined && { size }) }
  const edges = traceOf(entry, requestId, status > 0 ? undefined : { error, failedPhase })
  return [
    event('network.request_sent', start, { requestId, method, url, headers }),
    ...edges.map(([offset, edge]) => event('network.phase', start + offset, edge)),
    status > 0
      ? event('network.response_received', start + time, { ...response, headers: responseHeaders })
      : event('network.error', start + time, { requestId, phase: failedPhase, error }),
  ]
}

/** Each edge with its time from the entry's start. A phase that would pass `time` stops there. */
function traceOf(
  { time, url, phases, protocol, reusedConnection }: HarEntry,
  requestId: string,
  failure: Pick<TraceEvent, 'error' | 'failedPhase'> | undefined,
): [number, TraceEvent][] {
  const originKey = URL.canParse(url) ? new URL(url).origin.replace(/^null$/, url.split(':', 1)[0] + ':') : ''
  const edges: [number, TraceEvent][] = []
  const add = (offset: number, phase: string, edge: TraceEdge, spanId: number, more?: object): void => {
    const monotonicNs = Math.round(offset * 1e6)
    const place = { spanId, phaseInstance: 0, sequence: edges.length, monotonicNs }
    const connection = { originKey, connectionGeneration: 0, source: 'imported' } as const
    edges.push([
      offset,
      { schemaVersion: 1, requestId, attempt: 1, phase, edge, ...place, ...connection, ...more },
    ])
  }
  const reached = failure ? phases.slice(0, phases.findLastIndex(([, length]) => length > 0) + 1) : phases
  let offset = 0
  reached.forEach(([phase, length], index) => {
    const end = Math.min(time, offset + length)
    if (phase === 'TTFB') add(end, phase, 'SINGLE', index + 1, { waitNs: Math.round((end - offset) * 1e6) })
    else {
      add(offset, phase, 'START', index + 1)
      add(end, phase, 'END', index + 1)
    }
    offset = end
  })
  add(time, failure ? 'FAILED' : 'COMPLETED', 'SINGLE', 0, {
    ...failure,
    ...(protocol !== undefined && { protocol }),
    ...(reusedConnection !== undefined && { reusedConnection }),
  })
  return edges
}
