import { TERMINALS } from '../../model/trace-event'
import { groupBy } from '../../model/collections'
import type { TimedEvent } from '../import/event'
import { type InstructionIds, networkEvent, provokedEvents, TraceBuilder } from '../import/made-events'
import { carriedTraitsFrom, definedOf, sentTraitsOf } from '../request-traits'
import { numberIn, type OtlpSpan, textIn } from './otlp-span'

export function ownRequestEvents(
  spans: readonly OtlpSpan[],
  ids: InstructionIds,
  phasesOf: (attempt: OtlpSpan) => readonly OtlpSpan[],
): TimedEvent[] {
  const requests = groupBy(spans, (span) => textIn(span, 'frontcpu.request.id') ?? span.spanId)
  return [...requests].flatMap(([requestId, attempts]) => {
    attempts.sort((a, b) => a.start - b.start)
    const decisive =
      attempts.findLast((span) => terminalOf(span) === 'COMPLETED') ?? attempts[attempts.length - 1]
    const traits = carriedTraitsFrom((name) => decisive.attributes.get(`frontcpu.request.${name}`))
    const { opaque, unfinished, provoked, provokedDelay = 0 } = traits
    const [{ start }, end] = [attempts[0], decisive.end ?? decisive.start]
    const [method, url] = [textIn(decisive, 'http.request.method'), textIn(decisive, 'url.full')]
    const status = numberIn(decisive, 'http.response.status_code') ?? (opaque && 0)
    const size = numberIn(decisive, 'http.response.body.size')
    const error =
      (status ?? 0) >= 400 ? undefined : (decisive.error ?? textIn(decisive, 'frontcpu.cancel.reason'))
    const event = (type: string, time: number, payload: object): TimedEvent =>
      networkEvent(ids, type, time, definedOf({ requestId, ...payload }))
    const phase = textIn(decisive, 'frontcpu.attempt.failed_phase') ?? 'UNKNOWN'
    return [
      event('network.request_sent', start, { method, url, ...sentTraitsOf(traits) }),
      ...attempts.flatMap((attempt) => traceOf(attempt, phasesOf(attempt), ids, requestId)),
      ...(provoked ? provokedEvents(ids, requestId, provoked, provokedDelay, end) : []),
      ...(status === undefined || unfinished
        ? []
        : [event('network.response_received', end, { status, size, latency: end - start - provokedDelay })]),
      ...(error === undefined ? [] : [event('network.error', end, { phase, error })]),
    ]
  })
}

const terminalOf = (attempt: OtlpSpan): string | undefined =>
  TERMINALS.find((terminal) => terminal === textIn(attempt, 'frontcpu.attempt.terminal'))

function traceOf(
  attempt: OtlpSpan,
  phases: readonly OtlpSpan[],
  ids: InstructionIds,
  requestId: string,
): TimedEvent[] {
  const number = (numberIn(attempt, 'http.request.resend_count') ?? 0) + 1
  const trace = new TraceBuilder(ids, requestId, textIn(attempt, 'url.full') ?? '', attempt.start, number)
  const terminal = terminalOf(attempt)
  for (const span of phases.toSorted((a, b) => a.start - b.start)) {
    trace.phase(
      span.name,
      span.start,
      span.attributes.has('frontcpu.phase.unfinished') ? undefined : span.end,
    )
  }
  const version = textIn(attempt, 'network.protocol.version')
  const reused = attempt.attributes.get('frontcpu.connection.reused')
  if (terminal) {
    trace.end(terminal, attempt.end ?? attempt.start, {
      error: terminal === 'FAILED' ? attempt.error : undefined,
      failedPhase: textIn(attempt, 'frontcpu.attempt.failed_phase'),
      protocol: version && (version.includes('.') ? `http/${version}` : `h${version}`),
      reusedConnection: typeof reused === 'boolean' ? reused : undefined,
    })
  }
  return trace.events
}
