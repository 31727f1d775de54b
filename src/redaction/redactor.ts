import { Cache } from '../model/cache'
import { setOwn } from '../model/collections'
import {
  aroundJson,
  insideBase64,
  insideEscapedMarkup,
  insideEscapes,
  withoutOpaqueFragments,
} from './encodings'
import { KnownSecrets, secretsIn } from './known-secrets'
import { type Judge, withoutNamedValues } from './named-values'
import {
  ABOUT_FIELDS,
  isCardNumber,
  isGenerated,
  isSecretHere,
  PAIR_NAME,
  PAIR_VALUE,
  REDACTED,
  revealsNothing,
  type Secrecy,
  secrecyOf,
  stepsOf,
} from './names'
import { pageSecrets } from './page-secrets'
import { isUsersKey, type RedactionRules } from './rules'
import { withoutSecretShapes } from './shapes'

export type { RedactionRules }

/** Text without any of these has no name, encoding or shape in it. */
const STRUCTURE =
  /[=:："%<#/&\\]|eyJ|(?:bearer|token|password|secret|key)\s|basic |-----|[_-][\w-]{16}|A[KS]IA|AIza/i
const PARAMETERS = /^(?:(?:search_?)?params|query(?:_?string)?|headers)$/i
/** What one box of a code or a card's number holds, and several of them in a form. */
const PART = /^(?:\w|\d{2,4})$/
const FIELDS_OF_PARTS = /(?<![^?&])(?:[\w%[\]-]{1,40}=(?:\w|\d{4})(?:&|$)){4,8}/g
/** Encodings inside each other. What lies deeper is removed unread. */
const MAX_LAYERS = 12
const LONGEST_WORD = 40
const MAX_REMEMBERED = 5_000

type Fields = Record<string, unknown>

/**
 * Removes secrets from copied values, by name, by shape and by value. It learns values as it goes. It returns the
 * very value that it was given where there is nothing to remove, and redacting twice changes nothing more.
 */
export class Redactor implements Judge {
  /** What was typed on the way to a secret. It is hidden under a secret's name, but not learned. */
  drafts: ReadonlySet<string> = new Set()
  private readonly keys: readonly (string | RegExp)[]
  private readonly patterns: readonly RegExp[]
  private readonly names = new Cache<string, Secrecy>(MAX_REMEMBERED)
  private readonly texts = new Cache<string, string>(MAX_REMEMBERED)
  private readonly plainWords = new Cache<string, true>(MAX_REMEMBERED)
  private textsVersion = 0
  private layers = 0
  private isLearning = true

  constructor(
    { keys = [], patterns = [] }: RedactionRules = {},
    readonly known = new KnownSecrets(pageSecrets()),
  ) {
    this.keys = keys
    this.patterns = patterns.map((pattern) => new RegExp(pattern, pattern.flags.replace(/[gy]/g, '') + 'g'))
  }

  secrecyOf(name: string): Secrecy {
    let secrecy = this.names.get(name)
    if (secrecy) return secrecy
    secrecy = isUsersKey(this.keys, name) ? 'secret' : secrecyOf(name)
    this.names.set(name, secrecy)
    return secrecy
  }

  get hasKeys(): boolean {
    return this.keys.length > 0
  }

  isKnown(value: string): boolean {
    return this.known.has(value)
  }

  readonly found = (value: unknown): void => {
    if (!this.isLearning) return
    for (const secret of secretsIn(value)) if (!this.drafts.has(secret)) this.known.add(secret)
  }

  /** For a value that is secret whatever it is. */
  hidden(value: unknown): unknown {
    if (revealsNothing(value)) return value
    this.found(value)
    return REDACTED
  }

  /** `under` is the key that holds it. */
  value(value: unknown, under = ''): unknown {
    if (typeof value === 'string') return this.known.has(value) ? REDACTED : this.text(value)
    if (typeof value === 'number') return this.known.hasNumber(value) ? REDACTED : value
    if (typeof value !== 'object' || value === null || value instanceof Date) return value
    if (this.isLearning && ABOUT_FIELDS.test(under))
      return this.withoutLearning(() => this.value(value, under))
    if (this.known.hasShort || this.known.hasNumbers) value = this.withoutParts(value)
    if (Array.isArray(value)) return this.items(value, under)
    if (value instanceof Set)
      return ifChanged(
        value,
        [...value],
        (items) => this.items(items, under),
        (items) => new Set(items),
      )
    if (value instanceof Map) return this.entries(value, under)
    return this.fields(value as Fields, under)
  }

  /** For the value at a place such as `form.password`. */
  at(path: string, value: unknown, isParameter = false, neighbours = path): unknown {
    const steps = stepsOf(path)
    const last = steps.at(-1) ?? ''
    const isHidden =
      this.secrecyOf(path) === 'secret' || steps.some((step) => this.secrecyOf(step) === 'secret')
    if (!isHidden) return this.named(last, value, isParameter, () => neighbours)
    return ABOUT_FIELDS.test(path) ? this.withoutLearning(() => this.hidden(value)) : this.hidden(value)
  }

  /** For a name in the app's code, which a short password may equal by chance. One with a path or a key has data in it. */
  name(text: string): string {
    return /[/[]/.test(text) ? this.text(text) : this.known.removeFrom(this.ownText(text), false)
  }

  text(text: string): string {
    if (this.patterns.length === 0 && this.isPlain(text)) return this.known.removeFrom(text)
    if (this.textsVersion !== this.known.version) this.texts.clear()
    this.textsVersion = this.known.version
    let cleaned = text.length < 500 ? this.texts.get(text) : undefined
    if (cleaned !== undefined) return cleaned
    // `flatText` has removed the short ones from any other text, sparing the keys of its JSON.
    cleaned = this.known.removeFrom(this.ownText(text), this.isPlain(text))
    if (text.length < 500 && this.isLearning && this.layers === 0) this.texts.set(text, cleaned)
    return cleaned
  }

  /** For a word or an id of the recorder's own, which is no leak if a password happens to equal it. */
  ownText(text: string): string {
    text = this.withoutPatterns(text)
    if (this.isPlain(text)) return text
    if (this.layers >= MAX_LAYERS) return REDACTED
    this.layers++
    try {
      return aroundJson(text, (value) => this.value(value), this.flatText)
    } catch {
      // It is nested too deep for the stack.
      return REDACTED
    } finally {
      this.layers--
    }
  }

  withoutPatterns(text: string): string {
    for (const pattern of this.patterns) text = text.replace(pattern, REDACTED)
    return text
  }

  /** `special` returns something for the fields that it deals with itself. */
  fields(fields: Fields, under: string, special?: (key: string, value: unknown) => unknown): Fields {
    if (typeof fields.query === 'string' && fields.variables)
      fields = this.withoutSecretVariables(fields, fields.query)
    const keys = Object.keys(fields)
    const isParameter = under !== '' && PARAMETERS.test(under)
    const neighbours = (): string => [under, ...keys.slice(0, 30)].join(' ')
    const pairName = keys.length < 30 ? this.pairNameOf(fields, keys) : undefined
    let result: Fields | undefined
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index]
      const value = fields[key]
      const cleaned =
        pairName && PAIR_VALUE.test(key)
          ? this.at(pairName, value, isParameter)
          : ((special && this.secrecyOf(key) === 'harmless' ? special(key, value) : undefined) ??
            this.named(key, value, isParameter, neighbours))
      const name = this.key(key)
      if (!result && name === key && Object.is(cleaned, value)) continue
      result ??= Object.fromEntries(keys.slice(0, index).map((earlier) => [earlier, fields[earlier]]))
      setOwn(result, name, cleaned)
    }
    return result ?? fields
  }

  /** Keys and the recorder's own words come again and again, and a look-up costs less than the search. */
  private isPlain(text: string): boolean {
    const isWord = text.length < LONGEST_WORD
    if (isWord && this.plainWords.has(text)) return true
    if (STRUCTURE.test(text)) return false
    if (isWord) this.plainWords.set(text, true)
    return true
  }

  /** GraphQL's `login(password: $p)` makes a secret of the variable `p`. */
  private withoutSecretVariables(request: Fields, query: string): Fields {
    for (const [, argument, name] of query.matchAll(/\b(\w{1,80})\s{0,9}:\s{0,9}\$(\w+)/g)) {
      const variables = request.variables as Fields
      if (
        this.secrecyOf(argument) !== 'secret' ||
        !Object.hasOwn(variables, name) ||
        revealsNothing(variables[name])
      )
        continue
      request = { ...request, variables: { ...variables, [name]: this.hidden(variables[name]) } }
    }
    return request
  }

  private readonly flatText = (text: string): string => {
    const clean = (inner: string): string => this.text(inner)
    const named = withoutNamedValues(insideEscapedMarkup(insideEscapes(text, clean), clean), this)
    const shaped = withoutOpaqueFragments(insideBase64(withoutSecretShapes(named, this.found), clean))
    return this.known
      .removeFrom(shaped)
      .replace(FIELDS_OF_PARTS, (fields) =>
        this.known.hasInParts(fields.match(/(?<==)\w+/g) ?? [])
          ? fields.replace(/=\w+/g, '=redacted')
          : fields,
      )
  }

  private withoutParts(holder: object): object {
    const isPart = (item: unknown): item is string => typeof item === 'string' && PART.test(item)
    if (!this.known.hasInParts(Object.values(holder).filter(isPart))) return holder
    const hide = (item: unknown): unknown => (isPart(item) ? REDACTED : item)
    if (Array.isArray(holder)) return holder.map(hide)
    return Object.fromEntries(Object.entries(holder).map(([key, item]) => [key, hide(item)]))
  }

  /** A key may be data too, but `password` must stay a key even when somebody's password is that word. */
  private key(key: string): string {
    return key.length < 8 || (this.known.has(key) && this.secrecyOf(key) !== 'harmless')
      ? this.withoutPatterns(key)
      : this.text(key)
  }

  named(name: string, value: unknown, isParameter: boolean, neighbours: () => string): unknown {
    const secrecy = this.secrecyOf(name)
    // A number of tokens is a count.
    if (secrecy === 'secret')
      return typeof value === 'number' && /tokens$/i.test(name) ? value : this.hidden(value)
    if (secrecy === 'harmless' || !isSecretHere(name, value, { isParameter, neighbours: neighbours() }))
      return this.value(value, name)
    const isTelling = isGenerated(String(value)) || isCardNumber(String(value))
    return isTelling ? this.hidden(value) : this.withoutLearning(() => this.hidden(value))
  }

  private pairNameOf(fields: Fields, keys: string[]): string | undefined {
    if (!keys.some((key) => key.length > 2 && key.length < 14 && PAIR_VALUE.test(key))) return undefined
    const names = keys.flatMap((key) => (PAIR_NAME.test(key) ? [fields[key]] : []))
    return names.find(
      (name): name is string => typeof name === 'string' && !name.includes(' ') && this.mayBeSecret(name),
    )
  }

  mayBeSecret(path: string): boolean {
    return (
      this.secrecyOf(path) !== 'harmless' || stepsOf(path).some((step) => this.secrecyOf(step) !== 'harmless')
    )
  }

  private items(items: unknown[], under: string): unknown[] {
    const [name] = items
    // Two names may also be a list, so what is hidden here is hunted elsewhere only if it looks generated.
    const isPair =
      items.length === 2 &&
      typeof name === 'string' &&
      /^[\w-]+$/.test(name) &&
      (name !== 'auth' || isGenerated(String(items[1])))
    let result = items
    for (let index = 0; index < items.length; index++) {
      const item = items[index]
      const asPair = (): unknown => this.named(name as string, item, PARAMETERS.test(under), () => '')
      const cleaned =
        !isPair || index === 0 || this.secrecyOf(name) === 'harmless'
          ? this.value(item, under)
          : isGenerated(String(item))
            ? asPair()
            : this.withoutLearning(asPair)
      if (Object.is(cleaned, item)) continue
      if (result === items) result = [...items]
      result[index] = cleaned
    }
    return result
  }

  private entries(map: Map<unknown, unknown>, under: string): Map<unknown, unknown> {
    const neighbours = (): string => [...map.keys()].filter((key) => typeof key === 'string').join(' ')
    let isChanged = false
    const entries = Array.from(map, ([key, value]): [unknown, unknown] => {
      const isName = typeof key === 'string'
      const cleanedKey = isName ? this.key(key) : this.value(key)
      const cleaned = isName ? this.named(key, value, PARAMETERS.test(under), neighbours) : this.value(value)
      isChanged ||= !Object.is(cleanedKey, key) || !Object.is(cleaned, value)
      return [cleanedKey, cleaned]
    })
    return isChanged ? new Map(entries) : map
  }

  private withoutLearning<Result>(run: () => Result): Result {
    const was = this.isLearning
    this.isLearning = false
    try {
      return run()
    } finally {
      this.isLearning = was
    }
  }
}

function ifChanged<Whole, Part>(
  whole: Whole,
  part: Part,
  clean: (part: Part) => Part,
  rebuild: (part: Part) => Whole,
): Whole {
  const cleaned = clean(part)
  return cleaned === part ? whole : rebuild(cleaned)
}
