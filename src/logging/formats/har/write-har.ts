import { version } from '../../../../package.json'
import type { Milliseconds } from '../../../model/clock'
import type { NetworkPhase } from '../../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { phaseTime } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { Field } from '../../segment/format'
import { numberOf, recordOf, textOf } from '../reading/spellings'
import { type Exchange, exchangesOf } from '../export/exchanges'
import type { Output } from '../export/output'
import type { Selected } from '../export/selected'
import { isoTime, toMicrosecond } from '../export/units'

type Pairs = { name: string; value: string }[]

/** HAR has no way to leave out the origin of a URL. */
const UNKNOWN_ORIGIN = 'http://unknown.invalid'
const NOT_IN_URI = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/gi
const PROTOCOLS = new Map([
  ['h2', 'HTTP/2'],
  ['h3', 'HTTP/3'],
])

const PAGE_ID = 'page_1'

/** The headers and sizes of requests and responses, which rows do not keep, by event type and request id. */
type Payloads = Map<string, Record<string, unknown>>

/** One entry for each attempt of each request. */
export async function writeHar(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const rows = selected.rows().filter(({ requests }) => requests.length > 0)
  if (rows.length === 0) throw new Error(output.words.noRequests)
  const creator = { name: 'FrontCPU DevTools', version }
  // Firefox opens no HAR without a page.
  const page = { startedDateTime: isoTime(rows[0].start), id: PAGE_ID, title: creator.name, pageTimings: {} }
  output.write(
    `{"log":${JSON.stringify({ version: '1.2', creator, pages: [page] }).slice(0, -1)},"entries":[`,
  )
  await output.each(rows, (row) => {
    const payloads = payloadsOf(data, row)
    for (const exchange of exchangesOf(data, row))
      output.element(JSON.stringify(entryOf(row, exchange, payloads)))
  })
  output.write('\n]}}\n')
}

function entryOf(row: InstructionRow, exchange: Exchange, payloads: Payloads): object {
  const { request, attempt, isDecisive, status, error, traits } = exchange
  const payloadOf = (type: string): Record<string, unknown> =>
    payloads.get(`${type} ${request.id}`) ?? payloads.get(`${type} undefined`) ?? {}
  const response = isDecisive ? payloadOf('network.response_received') : {}
  const sent = payloadOf('network.request_sent')
  const given = request.url ?? ''
  const url = exchange.url ?? new URL(URL.canParse(given, UNKNOWN_ORIGIN) ? given : '/', UNKNOWN_ORIGIN)
  const protocol = attempt?.protocol ?? ''
  const httpVersion = PROTOCOLS.get(protocol) ?? protocol.toUpperCase()
  const common = { httpVersion, cookies: [], headersSize: -1 }
  const headers = pairsOf(response.headers)
  const header = (wanted: string): string =>
    headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? ''
  const size = isDecisive && request.size !== null ? Math.round(request.size) : -1
  // `size` is what crossed the wire, which for a compressed body tells nothing of its decoded size.
  const isEncoded = !/^(?:identity)?$/i.test(header('content-encoding') || (textOf(response.encoding) ?? ''))
  const decodedSize = Math.round(numberOf(response.decodedSize) ?? (isEncoded ? -1 : Math.max(0, size)))
  const { time, timings } = timingsOf(exchange)
  return {
    pageref: PAGE_ID,
    startedDateTime: isoTime(exchange.start),
    time,
    request: {
      method: request.method ?? '',
      url: asUri(url),
      ...common,
      headers: pairsOf(sent.headers),
      queryString: [...url.searchParams].map(([name, value]) => ({ name, value })),
      bodySize: -1,
    },
    response: {
      status: Math.round(status ?? 0),
      statusText: '',
      ...common,
      headers,
      content: { size: decodedSize, mimeType: header('content-type') || 'x-unknown' },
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
    _resourceType: textOf(sent.resourceType),
    _kind: row.kind ?? undefined,
    _parentId: row.parentId ?? undefined,
    _rootId: request.rootId ?? row.rootId ?? undefined,
    _frontcpu: traits,
  }
}

/** Time that no phase accounts for is `blocked`, or `wait` where nothing was seen before the body. */
function timingsOf({ attempt, start, end, traits }: Exchange): { time: Milliseconds; timings: object } {
  const provoked = toMicrosecond(Math.max(0, Math.min(traits.provokedDelay ?? 0, end - start)))
  let left = Math.max(0, toMicrosecond(end - start - provoked))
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
  const isWaiting = firstByte < 0 && (traits.unfinished || Math.max(queue, ssl, tcp, dns, sent) < 0)
  const unplaced = toMicrosecond(provoked + (isWaiting ? 0 : left))
  const both = (a: Milliseconds, b: Milliseconds): Milliseconds =>
    a < 0 || b < 0 ? Math.max(a, b) : toMicrosecond(a + b)
  const timings = {
    blocked: unplaced > 0 ? both(queue, unplaced) : queue,
    dns,
    connect: both(tcp, ssl),
    send: Math.max(0, sent),
    wait: isWaiting ? left : Math.max(0, firstByte),
    receive: Math.max(0, received),
  }
  const time = Object.values(timings).reduce((sum, length) => sum + Math.max(0, length), 0)
  return { time: toMicrosecond(time), timings: { ...timings, ssl } }
}

function payloadsOf(data: RecordingData, row: InstructionRow): Payloads {
  const payloads: Payloads = new Map()
  for (const position of data.positionsOf(row)) {
    const type = data.table.eventType(position)
    if (type !== 'network.request_sent' && type !== 'network.response_received') continue
    const payload = recordOf(data.table.field(position, Field.Payload))
    const { requestId } = payload
    payloads.set(`${type} ${typeof requestId === 'object' ? undefined : String(requestId)}`, payload)
  }
  return payloads
}

function pairsOf(headers: unknown): Pairs {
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
