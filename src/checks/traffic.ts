import type { EpochMilliseconds } from '../model/clock'
import { isDevServerTraffic } from '../model/dev-traffic'
import { pathOf, requestType } from '../model/request-type'
import type { SentRequest } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import { isIdempotencyKey } from '../recording/request-meaning'
import type { RequestRow } from '../recording/request-row'
import type { InstructionRow } from '../recording/row'
import { Picker } from '../recording/segment/picker'
import { entryOf, groupBy } from '../model/collections'
import { isOrderedByPipeline } from './access'
import type { Contents } from './contents'
import type { Fault } from './fault'
import type { Inspectors, Lack, Scene } from './rule'

const MODULE_PATH = /\/(?:node_modules|_next\/static|_nuxt)(?:\/|$)/
const STATIC_FILE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|map|s?css|less|wasm|png|jpe?g|gif|webp|avif|svg|ico|bmp|woff2?|[ot]tf|eot|mp[34]|m4[as]|webm|ogg|wav|pbf|mvt|glb)$/i
const STATIC_TYPE =
  /^(?:document|stylesheet|script|image|media|font|manifest|texttrack|websocket|eventsource|ping|preflight|prefetch)$|^(?:image|font|audio|video)\/|javascript|css|wasm/i
const CACHE_BUSTER = /([?&])(?:_|_?t|_?ts|timestamp|nocache|cb|rand(?:om)?)=[\d.]{6,}(?:&|$)/g
const MAX_LABEL_LENGTH = 120

const RESOURCE_TYPE = new Picker(['resourceType'])
const HEADERS = new Picker(['headers'])

/** A module, a picture, a page or a hot update: the browser or a tool asked for it, and not the app's code. */
export function isStatic(data: RecordingData, { url, method, position, rootId }: RequestRow): boolean {
  if (method === 'OPTIONS' || /^(?:data|blob|wss?|[a-z]+-extension):/i.test(url ?? '')) return true
  if (isDevServerTraffic(url ?? '')) return true
  const [type] = rootId === null && position >= 0 ? data.cursorAt(position).payload(RESOURCE_TYPE) : []
  if (typeof type === 'string' && STATIC_TYPE.test(type)) return true
  const path = pathOf(url ?? '')
  return method === 'GET' && (MODULE_PATH.test(path) || STATIC_FILE.test(path))
}

export function isAppRequest(data: RecordingData, { request, row }: SentRequest): boolean {
  return (
    request.url !== null &&
    !request.thirdParty &&
    !isOrderedByPipeline(row, request) &&
    !isStatic(data, request)
  )
}

export const requestTypeOf = ({ type, method, url }: RequestRow): string =>
  type ?? requestType(method ?? 'GET', url ?? '')

export const withoutCacheBuster = (url: string | null): string =>
  (url ?? '').replace(CACHE_BUSTER, '$1').replace(/[?&]$/, '')

/** `GET /search?q=pe`, or an operation's name. */
export function labelOf({ type, method, url }: RequestRow): string {
  if (type !== null && !type.includes(' ')) return type
  const label = `${method ?? ''} ${(url ?? '').replace(/^\w+:\/\/[^/]*/, '')}`.trim()
  return label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH)}…` : label
}

export function headersOf(data: RecordingData, { position }: RequestRow): Map<string, unknown> {
  const [headers] = position < 0 ? [] : data.cursorAt(position).payload(HEADERS)
  return new Map(Object.entries(Object(headers)).map(([name, value]) => [name.toLowerCase(), value]))
}

/** As recorded, with JSON parsed. Known only of a request that is an instruction by itself. */
export function bodyOf(data: RecordingData, { row }: SentRequest): unknown {
  if (row.requests.length !== 1 || (row.kind ?? 'request') !== 'request') return undefined
  const { body } = Object(Object(data.payloadOf(row, 'instruction.created')).payload) as { body?: unknown }
  if (typeof body !== 'string') return body
  try {
    return JSON.parse(body)
  } catch {
    return /^[^\s=&]+=\S*$/.test(body) ? Object.fromEntries(new URLSearchParams(body)) : body
  }
}

/** In a header, the query or the body. With one, the server applies a repeated request once. */
export function hasIdempotencyKey(data: RecordingData, sent: SentRequest): boolean {
  const body = bodyOf(data, sent)
  const names = [
    ...headersOf(data, sent.request).keys(),
    ...new URLSearchParams(sent.request.url?.split('?')[1]).keys(),
    ...(typeof body === 'object' && body !== null ? Object.keys(body) : []),
  ]
  return names.some(isIdempotencyKey)
}

/** While a request has no response, it is in flight for as long as its instruction reaches. */
export const inFlightUntil = (data: RecordingData, { request, row }: SentRequest): EpochMilliseconds =>
  request.end ?? (data.isInFlight(row) ? Infinity : data.endOf(row))

export const isTick = ({ app }: RecordingData, { rootId }: RequestRow): boolean =>
  app.root(rootId)?.kind === 'timer'

export interface SceneTraffic {
  all: SentRequest[]
  /** Of each method, URL and body. */
  repeats: SentRequest[][]
}

const traffics = new WeakMap<Scene['rows'], SceneTraffic>()

export function trafficOf({ data, rows }: Scene): SceneTraffic {
  let traffic = traffics.get(rows)
  if (!traffic) {
    const all = rows
      .flatMap((row) => row.requests.map((request) => ({ request, row })))
      .filter((sent) => isAppRequest(data, sent))
      .sort((a, b) => a.request.start - b.request.start)
    const same = groupBy(
      all,
      ({ request: { method, url, bodyDigest } }) => `${method} ${withoutCacheBuster(url)} ${bodyDigest}`,
    )
    traffics.set(rows, (traffic = { all, repeats: [...same.values()].filter((list) => list.length > 1) }))
  }
  return traffic
}

/** Runs of requests in which each set out before all the earlier ones had ended, or within `pause` of that. */
export function burstsOf(data: RecordingData, requests: readonly SentRequest[], pause = 0): SentRequest[][] {
  const bursts: SentRequest[][] = []
  let reach = -Infinity
  for (const sent of requests) {
    if (sent.request.start < reach + pause) bursts[bursts.length - 1].push(sent)
    else bursts.push([sent])
    reach = Math.max(reach, inFlightUntil(data, sent))
  }
  return bursts
}

/** For a check that looks at a whole scene. Each fault is filed under one request, so that only one block has it. */
export function inspectTraffic(
  find: () => [under: SentRequest, fault: Fault][],
): Required<Inspectors>['row'] {
  let byRow: Map<InstructionRow, Fault[]> | undefined
  return (row) => {
    if (!byRow) {
      byRow = new Map()
      for (const [under, fault] of find()) entryOf(byRow, under.row, () => []).push(fault)
    }
    return byRow.get(row)
  }
}

export const rowsOf = (requests: readonly SentRequest[]): InstructionRow[] => [
  ...new Set(requests.map(({ row }) => row)),
]

export const anchorOf = ({ request, row }: SentRequest): string =>
  row.kind === 'request' ? row.id : `${row.id}/${request.id ?? request.start}`

/** An app that was watched and sent nothing has been checked. */
export function lacksRequests({
  requests,
  roots,
  orderedRequests,
  freeRequests,
}: Contents): Lack | undefined {
  if (orderedRequests) return { missing: 'orderedRequests', partly: freeRequests }
  return requests || roots ? undefined : { missing: 'requests' }
}
