import type { InstructionKind } from '../../model/app-events'
import { hostOf, requestType } from '../../model/request-type'
import type { NetworkPhase } from '../../model/trace-event'
import type { HarEntry } from '../har/har-entry'
import { endingOf, requestEvents } from '../har/har-events'
import type { TimedEvent } from '../import/event'
import type { InstructionIds } from '../import/made-events'
import { definedOf } from '../request-traits'
import { callSourceIn, numberIn, type OtlpSpan, textIn } from './otlp-span'

/** The browser's instrumentations tell Resource Timing as events of these names. */
const PHASES: [phase: NetworkPhase, from: string[], to: string[]][] = [
  ['QUEUE', ['fetchStart'], ['domainLookupStart', 'requestStart']],
  ['DNS', ['domainLookupStart'], ['domainLookupEnd']],
  ['CONNECT', ['connectStart'], ['secureConnectionStart', 'connectEnd']],
  ['TLS', ['secureConnectionStart'], ['connectEnd']],
  ['TTFB', ['requestStart'], ['responseStart']],
  ['READ', ['responseStart'], ['responseEnd']],
]
const TIMING_EVENTS = new Set(PHASES.flatMap(([, from, to]) => [...from, ...to]))

export function foreignEvents(
  span: OtlpSpan,
  id: string,
  parent?: OtlpSpan,
  parentId?: string,
): TimedEvent[] {
  const { start, end, service } = span
  const request = requestOf(span, parent)
  const type = request ? requestType(request.method, request.url) : span.name || id
  const ids: InstructionIds = { instructionId: id, instructionType: type, correlationId: span.traceId || id }
  const event = (eventType: string, timestamp: number, payload: object): TimedEvent => ({
    eventType,
    timestamp,
    ...ids,
    payload,
  })
  const isMessage = span.kind === 'PRODUCER' || span.kind === 'CONSUMER'
  const kind: InstructionKind = request ? 'request' : isMessage ? 'message' : 'action'
  const payload = Object.fromEntries(span.attributes)
  const created = event(
    'instruction.created',
    start,
    definedOf({ instructionType: type, kind, parentId, payload }),
  )
  const error = errorOf(span)
  const [outcome, cause] = request
    ? endingOf(request)
    : error === undefined
      ? ['instruction.committed', {}]
      : ['instruction.failed', { error }]
  return [
    {
      ...created,
      ...definedOf({ callSource: callSourceIn(span), metadata: service ? { tags: [service] } : undefined }),
    },
    event('instruction.executing', start, {}),
    ...(request ? requestEvents(request, ids, id) : []),
    ...span.events
      .filter(({ name }) => !request || !TIMING_EVENTS.has(name))
      .map(({ name, time, attributes }) =>
        event('span.event', time, { name, attributes: Object.fromEntries(attributes) }),
      ),
    ...(end === undefined ? [] : [event(outcome, end, cause)]),
  ]
}

function errorOf(span: OtlpSpan): string | undefined {
  if (span.error !== '') return span.error
  const exception = span.events.findLast(({ name }) => name === 'exception')
  return (
    (exception && textIn(exception, 'exception.message', 'exception.type')) ??
    textIn(span, 'error.type') ??
    'Error'
  )
}

const urlOf = (span: OtlpSpan): string | undefined => textIn(span, 'url.full', 'http.url')

/** Of an HTTP client, by the present conventions or the earlier ones. */
function requestOf(span: OtlpSpan, parent: OtlpSpan | undefined): HarEntry | undefined {
  const method = textIn(span, 'http.request.method', 'http.method')
  const url = urlOf(span)
  if (!method || !url || span.kind === 'SERVER') return undefined
  const status = numberIn(span, 'http.response.status_code', 'http.status_code')
  // The earlier fetch instrumentation tells a network error as status 0 with its text.
  const error = errorOf(span) ?? (status === 0 ? textIn(span, 'http.status_text') : undefined)
  // The present one gives a network error and an opaque reply alike. Only another origin's reply can be opaque,
  // and it has Resource Timing.
  const mayBeOpaque = span.events.length > 0 && hostOf(url) !== hostOf((parent && urlOf(parent)) ?? '')
  const isUnknown = error === undefined && (status === undefined || (status === 0 && mayBeOpaque))
  return {
    start: span.start,
    time: (span.end ?? span.start) - span.start,
    method: method.toUpperCase(),
    url,
    headers: {},
    responseHeaders: {},
    status: status ?? 0,
    error,
    size: numberIn(span, 'http.response.body.size', 'http.response_content_length'),
    phases: phasesOf(span),
    traits: span.end === undefined ? { unfinished: true } : isUnknown ? { opaque: true } : {},
  }
}

function phasesOf({ events, start }: OtlpSpan): HarEntry['phases'] {
  // A time that is hidden or did not happen is the page's time origin, which is before the request.
  const fetchStart = events.find(({ name }) => name === 'fetchStart')?.time ?? start
  const timeOf = (names: string[]): number | undefined =>
    names
      .flatMap((wanted) => events.find(({ name, time }) => name === wanted && time >= fetchStart)?.time ?? [])
      .at(0)
  const isReused = timeOf(['connectEnd']) === fetchStart
  if (timeOf(['requestStart']) === undefined) return []
  return PHASES.flatMap(([phase, from, to]): HarEntry['phases'] => {
    const [begins, ends] = [timeOf(from), timeOf(isReused && phase === 'QUEUE' ? ['requestStart'] : to)]
    const isSkipped = isReused && ['DNS', 'CONNECT', 'TLS'].includes(phase)
    return begins === undefined || ends === undefined || isSkipped
      ? []
      : [[phase, Math.max(0, begins - start), Math.max(0, ends - begins)]]
  })
}
