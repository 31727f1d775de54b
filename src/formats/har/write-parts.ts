import type { EpochMilliseconds } from '../../model/clock'
import { isoTime } from '../export/units'
import { recordOf, textOf } from '../reading/spellings'

export const PAGE_ID = 'page_1'

/** HAR has no way to leave out the origin of a URL. */
const UNKNOWN_ORIGIN = 'http://unknown.invalid'
const NOT_IN_URI = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/gi
const PROTOCOLS = new Map([
  ['h2', 'HTTP/2'],
  ['h3', 'HTTP/3'],
])

type Pairs = { name: string; value: string }[]

export interface EntryFacts {
  start: EpochMilliseconds
  method: string
  url: string
  protocol?: string | null
  headers?: unknown
  body?: unknown
  status?: number | null
  responseHeaders?: unknown
  /** What crossed the wire, and what that came to once it was decompressed. */
  size?: number | null
  decodedSize?: number
  /** Of a compressed body, where the response's headers were not recorded. */
  encoding?: string
  error?: string
}

export function entryParts(facts: EntryFacts): object {
  const url = new URL(URL.canParse(facts.url, UNKNOWN_ORIGIN) ? facts.url : '/', UNKNOWN_ORIGIN)
  const protocol = facts.protocol ?? ''
  const httpVersion = PROTOCOLS.get(protocol) ?? protocol.toUpperCase()
  const common = { httpVersion, cookies: [], headersSize: -1 }
  const [sent, received] = [pairsOf(facts.headers), pairsOf(facts.responseHeaders)]
  if (facts.encoding && received.length === 0)
    received.push({ name: 'content-encoding', value: facts.encoding })
  const text = textOf(facts.body)
  const size = Math.round(facts.size ?? -1)
  const isEncoded = !/^(?:identity)?$/i.test(valueIn(received, 'content-encoding'))
  return {
    pageref: PAGE_ID,
    startedDateTime: isoTime(facts.start),
    request: {
      method: facts.method,
      url: asUri(url),
      ...common,
      headers: sent,
      queryString: [...url.searchParams].map(([name, value]) => ({ name, value })),
      postData: text && { mimeType: valueIn(sent, 'content-type') || 'text/plain', text },
      bodySize: -1,
    },
    response: {
      status: Math.round(facts.status ?? 0),
      statusText: '',
      ...common,
      headers: received,
      content: {
        size: Math.round(facts.decodedSize ?? (isEncoded ? -1 : size)),
        mimeType: valueIn(received, 'content-type') || 'x-unknown',
      },
      redirectURL: valueIn(received, 'location'),
      bodySize: size,
      _error: facts.error,
    },
    cache: {},
  }
}

function pairsOf(headers: unknown): Pairs {
  const pairs: unknown[][] = headers instanceof Map ? [...headers] : Object.entries(recordOf(headers))
  return pairs.flatMap(([name, value]) =>
    typeof name === 'string' && typeof value === 'string' ? { name, value } : [],
  )
}

function valueIn(headers: Pairs, wanted: string): string {
  return headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? ''
}

/** Browsers leave characters such as `[` and `|` in a URL, which the schema's RFC 3986 refuses. */
function asUri({ href, host, protocol }: URL): string {
  const ipv6Origin = href.startsWith(`${protocol}//[`) ? `${protocol}//${host}` : ''
  const rest = href.slice(ipv6Origin.length).split('#', 1)[0]
  const escape = (sign: string): string =>
    `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
  return ipv6Origin + rest.replace(NOT_IN_URI, escape)
}
