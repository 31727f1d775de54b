import { version } from '../../../../package.json'
import type { Milliseconds } from '../../../model/clock'
import type { NetworkPhase } from '../../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { phaseTime } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { Field } from '../../segment/format'
import { recordOf } from '../reading/spellings'
import { type Exchange, exchangesOf } from './exchanges'
import type { Output } from './output'
import type { Selected } from './selected'
import { isoTime, toMicrosecond } from './units'

type Pairs = { name: string; value: string }[]

/** HAR has no way to leave out the origin of a URL. */
const UNKNOWN_ORIGIN = 'http://unknown.invalid'
const NOT_IN_URI = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/gi
const PROTOCOLS = new Map([
  ['h2', 'HTTP/2'],
  ['h3', 'HTTP/3'],
])

/** One entry for each attempt of each request. */
export async function writeHar(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const creator = JSON.stringify({ name: 'FrontCPU DevTools', version })
  output.write(`{"log":{"version":"1.2","creator":${creator},"entries":[`)
  await output.each(selected.rows(), (row) => {
    for (const exchange of exchangesOf(data, row))
      output.element(JSON.stringify(entryOf(data, row, exchange)))
  })
  output.write('\n]}}\n')
}

function entryOf(data: RecordingData, row: InstructionRow, exchange: Exchange): object {
  const { request, attempt, isDecisive, status, error } = exchange
  const given = request.url ?? ''
  const url = exchange.url ?? new URL(URL.canParse(given, UNKNOWN_ORIGIN) ? given : '/', UNKNOWN_ORIGIN)
  const protocol = attempt?.protocol ?? ''
  const httpVersion = PROTOCOLS.get(protocol) ?? protocol.toUpperCase()
  const common = { httpVersion, cookies: [], headersSize: -1 }
  const headers = isDecisive ? headersOf(data, row, 'network.response_received', request.id) : []
  const header = (wanted: string): string =>
    headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? ''
  const size = isDecisive && request.size !== null ? Math.round(request.size) : -1
  const { time, timings } = timingsOf(exchange)
  return {
    startedDateTime: isoTime(exchange.start),
    time,
    request: {
      method: request.method ?? '',
      url: asUri(url),
      ...common,
      headers: headersOf(data, row, 'network.request_sent', request.id),
      queryString: [...url.searchParams].map(([name, value]) => ({ name, value })),
      bodySize: -1,
    },
    response: {
      status: Math.round(status ?? 0),
      statusText: '',
      ...common,
      headers,
      content: { size: Math.max(0, size), mimeType: header('content-type') || 'x-unknown' },
      redirectURL: header('location'),
      bodySize: size,
      _error: error ?? (attempt?.terminal === 'CANCELED' ? 'Canceled' : undefined),
    },
    cache: {},
    timings,
    _instructionId: row.id,
    _instructionType: row.type,
    _correlationId: row.correlationId,
    _attempt: attempt?.number,
    _source: attempt?.source ?? undefined,
  }
}

/** Time that no phase accounts for is `blocked`; with no phases at all it is `wait`, which HAR requires. */
function timingsOf({ attempt, start, end }: Exchange): { time: Milliseconds; timings: object } {
  let left = toMicrosecond(end - start)
  const take = (...phases: NetworkPhase[]): Milliseconds => {
    const lengths = phases.flatMap((phase) => (attempt && phaseTime(attempt, phase)) ?? [])
    if (lengths.length === 0) return -1
    // Phases may overlap, and timings may not.
    const length = Math.max(0, Math.min(left, toMicrosecond(lengths.reduce((sum, part) => sum + part))))
    left = toMicrosecond(left - length)
    return length
  }
  const [queue, ssl, tcp, dns] = [take('QUEUE'), take('TLS'), take('CONNECT'), take('DNS')]
  const [sent, firstByte, received] = [take('SEND'), take('TTFB'), take('READ', 'DECODE', 'DISPATCH')]
  const hasPhases = Math.max(queue, ssl, tcp, dns, sent, firstByte, received) >= 0
  const both = (a: Milliseconds, b: Milliseconds): Milliseconds =>
    a < 0 || b < 0 ? Math.max(a, b) : toMicrosecond(a + b)
  const timings = {
    blocked: hasPhases && left > 0 ? both(queue, left) : queue,
    dns,
    connect: both(tcp, ssl),
    send: Math.max(0, sent),
    wait: hasPhases ? Math.max(0, firstByte) : left,
    receive: Math.max(0, received),
  }
  const time = Object.values(timings).reduce((sum, length) => sum + Math.max(0, length), 0)
  return { time: toMicrosecond(time), timings: { ...timings, ssl } }
}

function headersOf(
  data: RecordingData,
  row: InstructionRow,
  eventType: string,
  requestId: string | null,
): Pairs {
  const payload = data
    .positionsOf(row)
    .filter((position) => data.table.eventType(position) === eventType)
    .map((position) => recordOf(data.table.field(position, Field.Payload)))
    .findLast((candidate) => (candidate.requestId ?? requestId) === requestId)
  const headers = payload?.headers
  const pairs: unknown[][] = headers instanceof Map ? [...headers] : Object.entries(recordOf(headers))
  return pairs.flatMap(([name, value]) =>
    typeof name === 'string' && typeof value === 'string' ? { name, value } : [],
  )
}

/** Browsers leave characters such as `[` and `|` in a URL, which the schema's RFC 3986 refuses. */
function asUri({ href, host, protocol }: URL): string {
  const ipv6Origin = href.startsWith(`${protocol}//[`) ? `${protocol}//${host}` : ''
  const rest = href.slice(ipv6Origin.length).split('#', 1)[0]
  const escape = (sign: string): string =>
    `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
  return ipv6Origin + rest.replace(NOT_IN_URI, escape)
}
