import { messageText } from '../../model/message'
import { operationError, operationOf } from '../../model/operation'
import { hostOf, isOtherSite } from '../../model/request-type'
import { messageIn, parsedJson } from '../../model/server-message'
import { entryOf } from '../../model/collections'
import { isSignIn, tokensIn } from '../../redaction/handed-secrets'
import { hexHash } from '../hash'
import { isRecord, numberOf, recordOf, textOf } from '../reading/spellings'
import { type CarriedTraits, carriedTraitsFrom, definedOf } from '../request-traits'
import { type HarEntry, headerOf } from './har-entry'

const LONGEST_REPLY = 1_000_000
const READS = new Set(['GET', 'HEAD', 'OPTIONS'])

/** Reads from the bodies and headers of a HAR's entries what the page would have recorded of them. */
export class HarTraits {
  /** Each distinct body gets a number and not a hash, since a short password could be found from its hash. */
  private readonly bodies = new Map<string, number>()
  /** Hosts that the app logs in to or reads data from, which are its own whatever their site. */
  private readonly backends = new Set<string>()

  complete(entry: HarEntry, record: Record<string, unknown>): HarEntry {
    const { method, url, status } = entry
    const own = record._frontcpu
    const body = bodyOf(entry, recordOf(record.request))
    const shownBody = body ? messageText(body).data : undefined
    if (isRecord(own)) {
      const reusedConnection = typeof own.reusedConnection === 'boolean' ? own.reusedConnection : undefined
      return { ...entry, reusedConnection, body: shownBody, traits: carriedTraitsFrom((name) => own[name]) }
    }
    const operation = operationOf(method, url, body)
    const reply = operation || status >= 400 ? replyOf(recordOf(record.response)) : undefined
    const traits: CarriedTraits = definedOf({
      type: operation?.type,
      read: (operation?.read && !READS.has(method)) || undefined,
      thirdParty: this.isThirdParty(entry) || undefined,
      bodyDigest: body === undefined || READS.has(method) ? undefined : this.digest(body, record.pageref),
    })
    const message = status >= 400 ? messageIn(parsedJson(reply ?? '')) : undefined
    const error = message
      ? `HTTP ${status}: ${message}`
      : (entry.error ??
        (operation && status > 0 && status < 400 ? operationError(operation, reply) : undefined))
    return { ...entry, traits, error, body: shownBody }
  }

  private digest(body: string, page: unknown): string {
    const key = hexHash(`${textOf(page) ?? ''}\n${body}`, 4)
    return `body-${entryOf(this.bodies, key, () => this.bodies.size + 1)}`
  }

  private isThirdParty({ method, url, headers, responseHeaders }: HarEntry): boolean {
    const page = headerOf(headers, 'referer') ?? headerOf(headers, 'origin')
    if (!page || !isOtherSite(url, page)) return false
    const readsData = method === 'GET' && /json/i.test(headerOf(responseHeaders, 'content-type') ?? '')
    if (readsData || headerOf(headers, 'authorization') !== undefined) this.backends.add(hostOf(url))
    return !this.backends.has(hostOf(url))
  }
}

/** A reply is not imported, but later requests carry its tokens. */
export function tokensGivenTo(
  { url, body, responseHeaders }: HarEntry,
  record: Record<string, unknown>,
): string[] {
  const reply = isSignIn({ url, body: { shown: body } }) ? replyOf(recordOf(record.response)) : undefined
  return [...tokensIn('', responseHeaders, false), ...tokensIn('', reply, true)]
}

/** Undefined where the HAR does not hold all of it, as browsers leave out the files of a form. */
function bodyOf({ headers }: HarEntry, request: Record<string, unknown>): string | undefined {
  const { text, params, mimeType } = recordOf(request.postData)
  if (/multipart/i.test(textOf(mimeType) ?? headerOf(headers, 'content-type') ?? '')) return undefined
  if (textOf(text)) return text as string
  if (Array.isArray(params) && params.length > 0) {
    const pairs = params.map(recordOf).map(({ name, value }) => [textOf(name) ?? '', textOf(value) ?? ''])
    return String(new URLSearchParams(pairs))
  }
  // Some producers write a `bodySize` of 0 for every body that they leave out.
  return numberOf(headerOf(headers, 'content-length')) === 0 ? '' : undefined
}

function replyOf(response: Record<string, unknown>): string | undefined {
  const { text, encoding } = recordOf(response.content)
  if (typeof text !== 'string' || text.length > LONGEST_REPLY) return undefined
  if (encoding !== 'base64') return text
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0)))
  } catch {
    return undefined
  }
}
