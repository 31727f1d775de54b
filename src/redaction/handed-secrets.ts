// Finds the tokens in what an app is handed and what it keeps. None of that is recorded, but a token from it may be.
import { Cache } from '../model/cache'
import { parsedJson } from '../model/server-message'
import { percentDecoded } from './extents'
import { isGenerated, isOpaque, isRandom, type Secrecy, SIGN_IN, secrecyOf, wordsOf } from './names'
import { noteSecret, pageKnowledge, withBatch } from './page-secrets'
import { isUsersKey, type RedactionRules } from './rules'

/** Storage and a sign-in's answer are where tokens are expected, so less is needed to take a value there for one. */
const LIMITS = {
  expected: { values: 2_000, characters: 200_000 },
  elsewhere: { values: 60, characters: 8_000 },
}
const MAX_ITEMS = 5
const MAX_STORED_ENTRIES = 500
/** In JSON that is cut off, in a form, or in markup. */
const NAMED_TEXT = /(?<![\w-])([\w-]{2,40})(?:\\*"\s*:\s*\\*"|[=>])([^"\\\s&<]{8,})/g
const TOKEN_WORDS = /\b(?:access|refresh|o?auth|sess(?:ion)?(?: ?id)?|sid|ticket|remember)$|^remember /
/** These say what a random value is, and it is no secret. */
const IDENTIFIES =
  /(?:\b|u|g|user|device|client)ids?$|\b(?:user|sub|hash|sha|commit|version|rev|etag|build|checksum|digest|cursor|slug|ur[li]|address|avatar|image|name|e?mail|fingerprint)$|(?:public|publishable|idempotency|cache) key$|(?:page|next|continuation) token$/
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i
const NO_TOKEN = /\s|^\d{4}-\d\d-\d\d|^(?:\w+:\/)?\/[a-z]+[./:]|^data:/
const TOKEN_ROUTE = /\b(?:o?auth|tokens?|sessions?|refresh|jwt|sso|otp|mfa|verify|registration)$/
const CREDENTIAL = /pass(?:word|wd|code|phrase)|pwd|grant_type|refresh_?token/i

/** A value with where it stands. */
interface Named {
  name: string
  value: unknown
  depth: number
  /** `list`: its `key` is a list's key. `secret`: something that holds it has a secret's name. */
  within?: 'list' | 'secret'
}

export interface Asked {
  url: string
  body: { shown: unknown }
}

/** Call it before the app has the body, which is its text or what that parses to. */
export function learnFromReply(request: Asked, body: unknown): void {
  const learn = (): void => {
    const isExpected = isSignIn(request)
    for (const token of tokensIn('', body, isExpected)) noteSecret(token, isExpected ? 'held' : 'seen')
  }
  // An app may take the token out of a sign-in's answer before the batch goes.
  if (request.body.shown && typeof body === 'object') learn()
  else withBatch(learn)
}

export function learnFromHeaders(headers: Iterable<[name: string, value: string]>): void {
  withBatch(() => {
    for (const [name, value] of headers)
      if (secrecyUnderRules(name) !== 'harmless')
        for (const token of tokensIn(name, value, false)) noteSecret(token, 'seen')
  })
}

const stored = /* @__PURE__ */ new Cache<string, string>(4 * MAX_STORED_ENTRIES)

/** Reads the entries of the page's storage and cookies that are new since the last call. */
export function learnFromStorage(): void {
  if (typeof document !== 'object') return
  for (const [where, name, value] of storedEntries()) {
    const before = stored.get(where + name)
    if (before === value || name.startsWith('frontcpu')) continue
    // An app may save all its state at every change, and any new token in that came from a reply.
    if (before !== undefined && value.length > LIMITS.elsewhere.characters) continue
    stored.set(where + name, value)
    for (const token of tokensIn(name, value, true)) noteSecret(token, 'held')
  }
}

/** From now on the user's own names count too, in storage as in replies. */
export function learnByRules(rules: RedactionRules): void {
  pageKnowledge().rules = rules
  stored.clear()
  learnFromStorage()
}

function* storedEntries(): Generator<[where: string, name: string, value: string]> {
  try {
    for (const [, name, value] of document.cookie.matchAll(/([^=;\s]+)=([^;]*)/g))
      yield ['cookie', name, decoded(value)]
    for (const [where, storage] of Object.entries({ sessionStorage, localStorage })) {
      for (let index = 0; index < storage.length; index++) {
        const name = storage.key(index) ?? ''
        if (index < MAX_STORED_ENTRIES || secrecyUnderRules(name) !== 'harmless')
          yield [where, name, storage.getItem(name) ?? '']
      }
    }
  } catch {
    // A sandboxed frame has neither.
  }
}

export function isSignIn({ url, body: { shown } }: Asked): boolean {
  const route = wordsOf(url.replace(/^\w+:\/\/[^/]*|[?#].*/g, '').slice(-200))
  if (TOKEN_ROUTE.test(route) || SIGN_IN.test(route)) return true
  if (!shown) return false
  const sent = (typeof shown === 'string' ? shown : JSON.stringify(shown)).slice(0, 2_000)
  const typed = [...pageKnowledge().latest]
  return CREDENTIAL.test(sent) || typed.some(({ value }) => value.length >= 6 && sent.includes(value))
}

export function tokensIn(name: string, value: unknown, isExpected: boolean): string[] {
  const limits = isExpected ? LIMITS.expected : LIMITS.elsewhere
  const tokens: string[] = []
  const queue: Named[] = [{ name, value, depth: 0 }]
  for (const named of queue) {
    const { name, value, depth } = named
    if (typeof value === 'object' && value !== null) {
      const isList = Array.isArray(value)
      const within = isList ? 'list' : (named.within ?? (secrecyOf(name) === 'secret' ? 'secret' : undefined))
      for (const key in isList ? value.slice(0, isExpected ? MAX_ITEMS : 1) : value) {
        if (queue.length > limits.values) break
        queue.push({
          name: isList ? name : key,
          value: Object.getOwnPropertyDescriptor(value, key)?.value,
          depth: depth + 1,
          within,
        })
      }
    } else if (typeof value === 'string' && value.length >= 6) {
      const half = limits.characters / 2
      const text = value.length > limits.characters ? `${value.slice(0, half)} ${value.slice(-half)}` : value
      const token = text.replace(/^"([^"\\]*)"$/, '$1').replace(/^(?:bearer|token|jwt) +/i, '')
      const isStructured = (isExpected || depth === 0) && /^\s*[[{"<]|^[\w-]+=[^=]/.test(token)
      if (!isStructured) {
        if (isToken(named, token, isExpected)) tokens.push(token)
      } else
        queue.push({ ...named, value: (isExpected && text === value && parsedJson(text)) || namedIn(text) })
    }
  }
  return tokens
}

/** A `+` in a token is no space. */
const decoded = (text: string): string => percentDecoded(text.replaceAll('+', '%2B'))

function secrecyUnderRules(name: string): Secrecy {
  return isUsersKey(pageKnowledge().rules?.keys, name) ? 'secret' : secrecyOf(name)
}

/** Their nesting is not known, so only a name that is plainly a token's counts. */
function namedIn(text: string): Record<string, string> {
  const pairs = Array.from(text.matchAll(NAMED_TEXT), ([, name, value]) => [name, decoded(value)])
  return Object.fromEntries(pairs.filter(([name]) => secrecyUnderRules(name) !== 'harmless'))
}

function isToken({ name, depth, within }: Named, value: string, isExpected: boolean): boolean {
  if (isUsersKey(pageKnowledge().rules?.keys, name)) return true
  const secrecy = secrecyOf(name)
  if ((secrecy === 'harmless' && !isExpected && within !== 'secret') || NO_TOKEN.test(value)) return false
  const words = wordsOf(name)
  if (IDENTIFIES.test(words) && !TOKEN_WORDS.test(words)) return false
  // A table of translations has a word under `password`.
  if (secrecy === 'secret') return isGenerated(value) || (isExpected && /\d[a-z]|[a-z]\d|.{16}/i.test(value))
  if (within === 'list' || !(isOpaque(value) || isRandom(value))) return false
  if (words === 'key') return isExpected && (depth <= 1 || !UUID.test(value))
  if (TOKEN_WORDS.test(words)) return true
  if (UUID.test(value)) return false
  return within === 'secret' || (isExpected && depth <= 2 && value.length >= 32 && isRandom(value))
}
