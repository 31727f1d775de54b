// What a request is, and what it means to a server.
import { operationOf } from '../../model/operation'
import { pathOf, requestType } from '../../model/request-type'
import { parsedJson } from '../../model/server-message'
import { isRead } from '../../recording/request-meaning'

export interface AppRequest {
  method: string
  url: string
  headers: Record<string, string>
  body: string
}

/** How it was sent. `browser` is all that does not pass through the page's agent, such as a document. */
export type Channel = 'fetch' | 'xhr' | 'socket' | 'events' | 'browser'

export interface Head {
  kind: 'head'
  status: number
  statusText: string
  headers: [string, string][]
  /** Where it came from, after any redirects. */
  url: string
}

/** A reply is a head, chunks in base64, and an end. A chunk with an `event` is a text message of that type. */
export type ReplyPart =
  Head | { kind: 'chunk'; data: string; event?: string } | { kind: 'end'; isFailure?: boolean }

/** A request as names and values: `/2` is a segment of its path, `?q` a parameter, `.title` part of its body. */
export type Fields = Map<string, string>

/** Headers that choose what is asked for. Next.js posts every server action to the page's own address. */
const CHOOSING_HEADERS = ['next-action', 'range']
const ID_FIELD = /[._]id$|Id$|ID$/

export function isWrite({ method, url, body }: AppRequest): boolean {
  return !isRead({ method, url, status: null, read: operationOf(method, url, body)?.read ?? false })
}

/** The same for the requests that one line of an app sends: `GET /tasks/:id`. */
export function typeOf({ method, url, body, headers }: AppRequest): string {
  const operation = operationOf(method, url, body)?.type ?? headers['next-action']
  return [requestType(method, pathOf(url).replace(/\.json$/, '')), operation].filter(Boolean).join(' ')
}

/** For a sentence: `GET /orders?page=2`. */
export function labelOf({ method, url, body }: AppRequest): string {
  const { pathname, search } = new URL(url)
  const operation = operationOf(method, url, body)
  return operation?.protocol === 'graphql'
    ? `${method} ${pathname} (${operation.type})`
    : `${method} ${pathname}${search}`
}

export function fieldsOf({ method, url, body, headers }: AppRequest): Fields {
  const { origin, pathname, searchParams } = new URL(url)
  const fields: Fields = new Map([['', `${method} ${origin}`]])
  const add = (name: string, value: unknown): void => {
    const parsed = typeof value === 'string' && /^[[{]/.test(value) ? (parsedJson(value) ?? value) : value
    if (typeof parsed === 'object' && parsed !== null && Object.keys(parsed).length > 0)
      for (const [key, inner] of Object.entries(parsed)) add(`${name}.${key}`, inner)
    else if (fields.has(name) && name !== '') add(`${name}+`, value)
    else fields.set(name || '.', typeof value === 'string' ? value : JSON.stringify(value))
  }
  pathname.split('/').forEach((segment, index) => add(`/${index}`, segment))
  for (const [name, value] of searchParams) add(`?${name}`, value)
  for (const name of CHOOSING_HEADERS) if (headers[name]) add(`:${name}`, headers[name])
  if (/^[^\s=&{["]+=\S*$/.test(body))
    for (const [name, value] of new URLSearchParams(body)) add(`.${name}`, value)
  else if (body) add('', body)
  return fields
}

export const keyOf = (fields: Iterable<[string, string]>): string =>
  JSON.stringify([...fields].sort(([a], [b]) => (a < b ? -1 : 1)))

/** The record that a write changes: its address, and the ids in its body. */
export function targetOf(request: AppRequest): string {
  const naming = [...fieldsOf(request)].filter(([name]) => !name.startsWith('.') || ID_FIELD.test(name))
  return typeOf(request) + keyOf(naming)
}

/** Two records of one collection, as `/notes/1` and `/notes/2`. A write to one is taken to leave the other as it is. */
export function areOtherRecords(...both: [AppRequest, AppRequest]): boolean {
  const [ours, theirs] = both.map(({ url }) => requestType('', url))
  return ours === theirs && ours.endsWith('/:id') && pathOf(both[0].url) !== pathOf(both[1].url)
}

export function wholeReply(url: string, status: number, headers: Head['headers'], body: Buffer): ReplyPart[] {
  return [
    { kind: 'head', status, statusText: '', headers, url },
    { kind: 'chunk', data: body.toString('base64') },
    { kind: 'end' },
  ]
}

export const headOf = (parts: readonly ReplyPart[]): Head | undefined =>
  parts.find((part): part is Head => part.kind === 'head')

export const bodyOf = (parts: readonly ReplyPart[]): Buffer =>
  Buffer.concat(parts.flatMap((part) => (part.kind === 'chunk' ? [Buffer.from(part.data, 'base64')] : [])))
