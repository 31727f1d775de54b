// GraphQL and tRPC send every operation to one URL or with one method, so those say little about a request.
import { pathOf } from './request-type'
import { messageIn, parsedJson } from './server-message'

export interface Operation {
  protocol: 'graphql' | 'trpc'
  type: string
  read: boolean
}

type Named = Omit<Operation, 'protocol'>
type Fields = Partial<Record<string, unknown>>

const MAX_NAMES = 5
const NAME = /^[A-Za-z_][\w.-]{0,99}$/
const DOCUMENT = /^(?:(?:query|mutation|subscription)\b\s*\w*\s*[({@]|fragment\s+\w+\s+on\b|\{\s*[A-Za-z_.])/
const STRING_OR_COMMENT = /"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|#.*/g
const PROCEDURES = /^[\w.-]+(?:,[\w.-]+)*$/
/** A persisted query, and a tRPC client that posts its queries, send only a name, so the name must tell a write. */
const WRITING_NAME =
  /Mutation$|^(?:create|update|upsert|delete|remove|add|insert|set|save|submit|send|post|edit|toggle|(?:un)?(?:like|follow)|mark|move|log_?(?:in|out)|sign|register|refresh|cancel|place|pay)(?![a-z])/
const READING_NAME = /(?:^|\.)(?:get|list|search|find|fetch|all|by)(?![a-z])(?!Or)[^.]*$/

/** `body` is the request's text, or what that parses to. Anything but GraphQL and tRPC gives nothing. */
export function operationOf(method: string, url: string, body?: unknown): Operation | undefined {
  const isGet = method.toUpperCase() === 'GET'
  if (!isGet && method.toUpperCase() !== 'POST') return undefined
  return trpcOperation(url, isGet) ?? graphqlOperation(url, isGet, body)
}

/** The server's message, if a reply with a good status says that an operation failed. */
export function operationError(
  { protocol }: Pick<Operation, 'protocol'>,
  reply: unknown,
): string | undefined {
  if (typeof reply === 'string' && !reply.includes('"error')) return undefined
  const parsed = typeof reply === 'string' ? parsedJson(reply) : reply
  for (const result of [parsed].flat()) {
    const { data, errors, error } = Object(result) as Fields
    const hasData = Object.values(Object(data)).some((field) => field !== null)
    const failed =
      protocol === 'trpc' ? Boolean(error) : Array.isArray(errors) && errors.length > 0 && !hasData
    if (failed) return messageIn(result) ?? 'The operation failed'
  }
  return undefined
}

function trpcOperation(url: string, isGet: boolean): Operation | undefined {
  if (!/\/trpc\/|[?&](?:batch=1|input=)/.test(url)) return undefined
  const path = pathOf(url)
  const names = path.slice(path.lastIndexOf('/') + 1).replace(/%2C/gi, ',')
  const isDotted = /\w\.\w/.test(names) && !/\.(?:json|php|aspx?|html?|[cm]?[jt]sx?|map)$/.test(names)
  const isTrpc = /\/trpc\/[^/]+$/.test(path) || (isDotted && /[?&](?:batch=1|input=(?:\{|%7B))/i.test(url))
  if (!isTrpc || !PROCEDURES.test(names)) return undefined
  return together(
    'trpc',
    names.split(',').map((type) => ({ type, read: isGet || READING_NAME.test(type) })),
  )
}

function graphqlOperation(url: string, isGet: boolean, body: unknown): Operation | undefined {
  const requests = isGet ? inQueryString(url) : inBody(body)
  if (requests.length === 0) return undefined
  const atEndpoint = /graphql|\bgql\b/i.test(pathOf(url))
  const named = requests.map((request) => graphqlName(Object(request), isGet, atEndpoint))
  return named.every((one) => one !== undefined) ? together('graphql', named) : undefined
}

function inQueryString(url: string): unknown[] {
  if (!/[?&](?:query|operationName|extensions|documentId)=/.test(url)) return []
  const fields = Object.fromEntries(new URLSearchParams(url.split('#')[0].slice(url.indexOf('?'))))
  return [{ ...fields, extensions: parsedJson(fields.extensions ?? '') }]
}

function inBody(body: unknown): unknown[] {
  if (typeof body !== 'string') return typeof body === 'object' && body !== null ? [body].flat() : []
  if (/^\s*(?:query|mutation)\b/.test(body)) return [{ query: body }]
  const mayBeGraphql = /"(?:query|operationName|persistedQuery|documentId|variables)"/.test(body)
  return mayBeGraphql ? [parsedJson(body)].flat() : []
}

function graphqlName(request: Fields, isGet: boolean, atEndpoint: boolean): Named | undefined {
  const { query, operationName, extensions } = request
  const given = typeof operationName === 'string' && NAME.test(operationName) ? operationName : undefined
  if (typeof query === 'string' && query !== '') return inDocument(query, given)
  const hash: unknown = Object(Object(extensions).persistedQuery).sha256Hash
  const id = hash ?? (atEndpoint || given ? (request.documentId ?? request.doc_id ?? request.id) : undefined)
  if (typeof id !== 'string' && !(given && atEndpoint)) return undefined
  const type =
    given ??
    `persisted ${String(id)
      .replace(/^sha256:/, '')
      .slice(0, 8)}`
  return { type, read: isGet || !WRITING_NAME.test(type[0].toLowerCase() + type.slice(1)) }
}

/** The operation that is asked for. One without a name goes by its first field. */
function inDocument(document: string, wanted: string | undefined): Named | undefined {
  const text = document.replace(STRING_OR_COMMENT, ' ').trim()
  if (!DOCUMENT.test(text)) return undefined
  let depth = 0
  let start = 0
  for (const { 0: bracket, index } of text.matchAll(/[{}()]/g)) {
    if (bracket === '{' && depth === 0) {
      const [, keyword, name] = /^[\s,]*(\w*)\s*(\w*)/.exec(text.slice(start, index)) ?? []
      if (keyword !== 'fragment' && (!wanted || !name || name === wanted)) {
        const field = /^\{[\s.]*(?:\w+\s*:\s*)?(\w+)/.exec(text.slice(index, index + 300))?.[1]
        return { type: (name || wanted || field || 'query').slice(0, 100), read: keyword !== 'mutation' }
      }
    }
    depth += '{('.includes(bracket) ? 1 : -1
    if (bracket === '}' && depth === 0) start = index + 1
  }
  return undefined
}

function together(protocol: Operation['protocol'], all: readonly Named[]): Operation {
  const names = [...new Set(all.map(({ type }) => type))].sort()
  const type = names.slice(0, MAX_NAMES).join(',') + (names.length > MAX_NAMES ? ',…' : '')
  return { protocol, type, read: all.every(({ read }) => read) }
}
