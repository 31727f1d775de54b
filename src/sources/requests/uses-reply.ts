import { type Cause, repliesOf } from '../../capture/causes/cause'
import { leavesOf, type Reply } from '../../capture/causes/reply'
import { parsedJson } from '../../model/server-message'

const MAX_IN_REPLY = 2_000
const MAX_IN_BODY = 100
const LONGEST_PARSED = 200_000
/** The client sets these headers by itself, so their values can appear in a reply only by chance. */
const PLAIN_HEADERS = /^(?:accept|content-)/

/**
 * A reply that the app took as text is parsed here, since a search of the text would find a path's words among its
 * keys.
 */
const parsedValues = /* @__PURE__ */ new WeakMap<Reply, Set<unknown> | undefined>()

/** These headers were last sent before any reply, so the app had their values already, even if a reply repeats them. */
const knownHeaders = /* @__PURE__ */ new Map<string, string>()

/** Whether a request carries a value from a reply that its chain has had. Undefined where that is unknown. */
export function usesReply(
  cause: Cause,
  url: string,
  headers: Record<string, string>,
  body: unknown,
): boolean | undefined {
  if (!cause.reply) {
    for (const name in headers) knownHeaders.set(name, headers[name])
    return undefined
  }
  const replies = repliesOf(cause).filter((reply) => reply.body !== undefined)
  if (replies.length === 0) return undefined
  const sent = [...valuesOf(url, headers, body)].filter(Boolean)
  if (replies.some((reply) => sent.some((value) => holds(reply, value)))) return true
  return cause.reply.body === undefined ? undefined : false
}

function holds(reply: Reply, value: string): boolean {
  const { body } = reply
  if (typeof body === 'string' && !parsedValues.has(reply)) {
    const parsed = body.length <= LONGEST_PARSED ? parsedJson(body) : undefined
    parsedValues.set(reply, parsed === undefined ? undefined : leavesOf(parsed, MAX_IN_REPLY))
  }
  return parsedValues.get(reply)?.has(value) ?? reply.has(value)
}

function* valuesOf(url: string, headers: Record<string, string>, body: unknown): Generator<string> {
  const [address, query] = url.split(/[?#]/)
  const pathStart = address.indexOf('/', 'https://'.length)
  // A reply may hold a whole link.
  yield* [url, address, url.slice(pathStart), address.slice(pathStart)]
  yield* address.slice(pathStart).split('/').map(decoded)
  if (query) for (const value of new URLSearchParams(query).values()) yield* valuesIn(value)
  for (const [name, value] of Object.entries(headers))
    if (!PLAIN_HEADERS.test(name) && knownHeaders.get(name) !== value)
      yield value.slice(value.lastIndexOf(' ') + 1)
  if (typeof body !== 'string') yield* leavesOf(body, MAX_IN_BODY) as Set<string>
  else if (body.length > LONGEST_PARSED) return
  else if (/^[\w.[\]%-]+=/.test(body)) yield* new URLSearchParams(body).values()
  else yield* valuesIn(body)
}

function valuesIn(text: string): Iterable<string> {
  const parsed = parsedJson(text)
  if (parsed !== undefined) return leavesOf(parsed, MAX_IN_BODY) as Set<string>
  return [text, ...text.split(',', MAX_IN_BODY)]
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment)
  } catch {
    return segment
  }
}
