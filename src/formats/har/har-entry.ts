import * as v from 'valibot'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { isRecord, MAX_TIME, numberOf, quoted, recordOf, textOf, timeOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'
import type { CarriedTraits } from '../request-traits'

export interface HarEntry {
  start: EpochMilliseconds
  time: Milliseconds
  method: string
  url: string
  headers: Record<string, string>
  responseHeaders: Record<string, string>
  correlationId?: string
  /** 0 or less where no response came. */
  status: number
  statusText?: string
  error?: string
  size?: number
  /** Of the body, once it is decompressed. */
  decodedSize?: number
  resourceType?: string
  body?: string
  protocol?: string
  reusedConnection?: boolean
  phases: TimedPhase[]
  traits: CarriedTraits
}

/** `offset` counts from the request's start. A phase that is still going on has no length. */
export type TimedPhase = [phase: string, offset: Milliseconds, length: Milliseconds | null]

const Length = v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TIME))
/** `timings` has no way to say that a phase was not seen, or where in the request it lay. */
const OwnPhases = v.array(v.strictTuple([v.string(), Length, v.nullable(Length)]))

const TIMINGS = ['blocked', 'dns', 'connect', 'ssl', 'send', 'wait', 'receive'] as const
type Timings = Partial<Record<(typeof TIMINGS)[number], Milliseconds>>

/** Producers round each timing and the total separately. */
const ROUNDING: Milliseconds = 2
const MAX_TEXT = 32_768
const MAX_DATA_URL = 100
const MAX_HEADERS = 200
const STATUS_WITH_REASON = /^\s*(\d{3})\s+[^\d\s]/

export function harEntryFrom(record: unknown, warnings: Warnings): HarEntry | string {
  const { words } = warnings
  if (!isRecord(record)) return words.notAnEntry(quoted(record, words))
  const [request, response] = [recordOf(record.request), recordOf(record.response)]
  const url = textOf(request.url)
  if (url === undefined) return words.noUrl
  if (record.startedDateTime === undefined) return words.noStart
  const start = timeOf(record.startedDateTime, warnings)
  if (start === undefined) return words.badStart(quoted(record.startedDateTime, words))
  const given = recordOf(record.timings)
  const status = STATUS_WITH_REASON.exec(textOf(response.status) ?? '')?.[1] ?? response.status
  // A time with no digit, such as "n/a", is absent. One such as "1,234" is there, but cannot be told.
  const times = [record.time, ...TIMINGS.map((name) => given[name])].filter((value) =>
    /\d/.test(textOf(value) ?? ''),
  )
  const unreadable = [...times, status].find(
    (value) => textOf(value) !== undefined && numberOf(value) === undefined,
  )
  if (unreadable !== undefined) return words.notANumber(quoted(unreadable, words))

  const timings: Timings = Object.fromEntries(TIMINGS.map((name) => [name, notNegative(given[name])]))
  const total = notNegative(record.time)
  const ownPhases = recordOf(record._frontcpu).phases
  const phases = v.is(OwnPhases, ownPhases) ? ownPhases : phasesOf(timings, total, url)
  const time = total ?? sum(phases.map(([, , length]) => length ?? 0))
  if (start + time > MAX_TIME) return words.tooLong(time)
  if (total === undefined && phases.length === 0) {
    warnings.note(words.noDuration)
  }

  const headers = headersOf(request.headers)
  const connected = phases.some(([phase]) => phase === 'CONNECT' || phase === 'TLS')
  const wasOnNetwork = (timings.wait ?? 0) > 0 && !record._fromCache && record._fetchType !== 'Memory Cache'
  return {
    start,
    time,
    method: cut(textOf(request.method)?.trim().toUpperCase() ?? 'GET', MAX_DATA_URL),
    url: cut(url, url.startsWith('data:') ? MAX_DATA_URL : MAX_TEXT),
    headers,
    responseHeaders: headersOf(response.headers),
    correlationId: headerOf(headers, 'x-correlation-id')?.trim(),
    status: numberOf(status) ?? 0,
    statusText: shortText(response.statusText),
    error: shortText(response._error ?? response._failureText ?? record._error ?? response._errorMessage),
    size: [response._transferSize, response.bodySize, recordOf(response.content).size]
      .map(notNegative)
      .find((size) => size !== undefined),
    decodedSize: notNegative(recordOf(response.content).size),
    resourceType:
      shortText(record._resourceType ?? recordOf(response.content).mimeType)?.replace(/^x-unknown$/, '') ||
      undefined,
    protocol: shortText(response.httpVersion)?.replace(/^unknown$/i, '') || undefined,
    reusedConnection: connected ? false : wasOnNetwork || undefined,
    phases,
    traits: {},
  }
}

/** `name` is in lower case. */
export function headerOf(headers: Record<string, string>, name: string): string | undefined {
  return Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1]
}

function phasesOf(timings: Timings, total: Milliseconds | undefined, url: string): TimedPhase[] {
  const { blocked, send, wait, receive } = timings
  let { dns, connect, ssl } = timings
  if (!dns && !connect && !ssl) dns = connect = ssl = undefined
  if (ssl === 0 && /^(?:http|ws):/i.test(url)) ssl = undefined
  if (ssl && connect !== undefined) {
    const asSpecified = sum([blocked, dns, connect, send, wait, receive])
    const misses = (sumOfPhases: Milliseconds): Milliseconds => Math.abs(sumOfPhases - (total ?? NaN))
    const sumShowsIt =
      misses(asSpecified + ssl) <= ROUNDING && misses(asSpecified + ssl) < misses(asSpecified)
    const cannotBeInside = ssl > connect && !(misses(asSpecified) <= ROUNDING)
    if (!sumShowsIt && !cannotBeInside) {
      ssl = Math.min(ssl, connect)
      connect -= ssl
    }
  }
  const lengths = {
    QUEUE: blocked,
    DNS: dns,
    CONNECT: connect,
    TLS: ssl,
    SEND: send,
    TTFB: wait,
    READ: receive,
  }
  const phases: TimedPhase[] = []
  let offset = 0
  for (const [phase, length] of Object.entries(lengths)) {
    if (length !== undefined) phases.push([phase, offset, length])
    offset += length ?? 0
  }
  return phases
}

function headersOf(given: unknown): Record<string, string> {
  const pairs = Array.isArray(given)
    ? given.map(recordOf).map(({ name, value }) => [name, value])
    : Object.entries(recordOf(given))
  const headers = new Map<string, string>()
  for (const [name, value] of pairs.slice(0, MAX_HEADERS)) {
    if (typeof name !== 'string' || (typeof value !== 'string' && typeof value !== 'number')) continue
    const [key, earlier] = [cut(name, MAX_DATA_URL), headers.get(name)]
    headers.set(key, cut(earlier === undefined ? String(value) : `${earlier}, ${value}`, MAX_TEXT))
  }
  return Object.fromEntries(headers)
}

function notNegative(value: unknown): number | undefined {
  const number = numberOf(value)
  return number !== undefined && number >= 0 ? number : undefined
}

function sum(lengths: (Milliseconds | undefined)[]): Milliseconds {
  return lengths.reduce<number>((total, length) => total + (length ?? 0), 0)
}

function shortText(value: unknown): string | undefined {
  return textOf(isRecord(value) ? value.message : value)?.slice(0, 1_000)
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text
}
