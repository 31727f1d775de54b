import { isGenerated, MIN_SECRET, REDACTED, revealsNothing, withoutGaps } from './names'
import { fromBase64 } from './shapes'

/** A secret shorter than this is removed only as a whole word, and one shorter than a word only as a whole value. */
const LONG_SECRET = 8
const MIN_WORD = 4
const MAX_KNOWN = 4_000
const MAX_LENGTH = 8_192
const IN_WORD = /[A-Za-z\d]/
/** Such a secret is also the part of many a name or id, as in `admin-panel` and `k3x9-4711`. */
const COMMON = /^(?:[A-Za-z]+|\d{1,5})$/
const SHORT_BASE64 = /^(?=.*[A-Z])(?:[A-Za-z\d+/=]{4}){3,50}$/

/** Values that are secret wherever they stand. They are kept in memory only. */
export class KnownSecrets {
  /** Changes whenever a value is added. */
  version = 0
  /** Whether any could also stand as a number. */
  hasNumbers = false
  /** Whether any is as short as a code. */
  hasShort = false
  private values = new Set<string>()
  /** Each way that a long value may be written, longest first, by its first characters. */
  private spellings = new Map<string, string[]>()
  private starts: Uint8Array | undefined

  /** A number below `smallestNumber` is taken to equal a secret by chance. */
  constructor(
    values: readonly string[],
    private readonly smallestNumber = 1000,
  ) {
    for (const value of values) this.add(value)
  }

  get all(): string[] {
    return [...this.values]
  }

  add(value: string): void {
    if (this.values.has(value) || value.length > MAX_LENGTH || revealsNothing(value)) return
    if (value.length >= LONG_SECRET && REDACTED.includes(value)) return
    if (this.values.size >= MAX_KNOWN) this.keepOnly(this.all.slice(MAX_KNOWN / 2))
    this.values.add(value)
    this.add(withoutGaps(value.trim()))
    this.version++
    this.hasNumbers ||= /^\d+$/.test(value)
    this.hasShort ||= value.length <= LONG_SECRET
    if (value.length < MIN_WORD) return
    const starts = (this.starts ??= new Uint8Array(1 << 16))
    if (value.length < LONG_SECRET) return void (starts[hashAt(value, 0)] = 1)
    for (const spelling of spellingsOf(value)) {
      const start = spelling.slice(0, LONG_SECRET)
      const alike = [...(this.spellings.get(start) ?? []), spelling]
      this.spellings.set(
        start,
        alike.sort((a, b) => b.length - a.length),
      )
      starts[hashAt(spelling, 0)] = 1
    }
  }

  keepOnly(values: readonly string[]): void {
    this.values = new Set()
    this.spellings = new Map()
    this.starts = undefined
    this.hasNumbers = this.hasShort = false
    this.version++
    for (const value of values) this.add(value)
  }

  has(value: string): boolean {
    if (this.values.size === 0) return false
    if (this.values.has(this.hasNumbers ? withoutGaps(value) : value)) return true
    // As `user:password` is encoded for Basic authentication.
    return SHORT_BASE64.test(value) && this.values.has(fromBase64(value).replace(/^[^:]*:?/, ''))
  }

  hasNumber(value: number): boolean {
    return this.hasNumbers && value >= this.smallestNumber && this.values.has(String(value))
  }

  /** Whether they are one secret in pieces, as a row of boxes gives a code. */
  hasInParts(parts: readonly string[]): boolean {
    return parts.length > 1 && this.values.has(parts.join(''))
  }

  /** Replaces them, in time that does not grow with their number. */
  removeFrom(text: string, withShort = true): string {
    const { starts } = this
    if (!starts) return text
    let result = ''
    let done = 0
    for (let at = 0; at <= text.length - MIN_WORD; at++) {
      if (starts[hashAt(text, at)] === 0) continue
      const length = this.lengthAt(text, at) || (withShort ? this.wordLengthAt(text, at) : 0)
      if (length === 0) continue
      // A secret that begins inside another extends the same mark.
      if (at >= done) result += `${text.slice(done, at)}redacted`
      done = Math.max(done, at + length)
    }
    return done === 0 ? text : result + text.slice(done)
  }

  private lengthAt(text: string, at: number): number {
    for (const spelling of this.spellings.get(text.slice(at, at + LONG_SECRET)) ?? []) {
      if (text.startsWith(spelling, at)) return spelling.length
      let same = LONG_SECRET
      while (text[at + same] === spelling[same]) same++
      // The text may have been cut in the middle of a secret, and the part that is left may be most of it.
      const rest = text.slice(at + same, at + same + 7)
      if (rest === ' [Cut: ' || (same >= 2 * LONG_SECRET && (rest === '' || rest[0] === '…'))) return same
    }
    return 0
  }

  private wordLengthAt(text: string, at: number): number {
    if (IN_WORD.test(text.charAt(at - 1))) return 0
    for (let end = Math.min(at + LONG_SECRET - 1, text.length); end >= at + MIN_WORD; end--) {
      const word = text.slice(at, end)
      if (!this.values.has(word) || IN_WORD.test(text.charAt(end))) continue
      const isInName =
        /[A-Za-z\d][._-]$/.test(text.slice(Math.max(0, at - 2), at)) ||
        /^(?:=|[._-][A-Za-z\d])/.test(text.slice(end, end + 2))
      if (!isInName || !COMMON.test(word)) return word.length
    }
    return 0
  }
}

function hashAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 961 + text.charCodeAt(at + 2) * 31 + text.charCodeAt(at + 3) * 7919) & 0xffff
}

function spellingsOf(value: string): Set<string> {
  const inForm = new URLSearchParams({ v: value }).toString().slice(2)
  const bytes = String.fromCharCode(...new TextEncoder().encode(value))
  const inMarkup = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  const groups = /^(\d{4})(\d{6})(\d{4,5})$/.exec(value)?.slice(1) ?? value.match(/\d{1,4}/g) ?? []
  return new Set([
    value,
    ...(/^\d{13,19}$/.test(value) ? [' ', '-', '+'].map((gap) => groups.join(gap)) : []),
    inForm,
    JSON.stringify(value).slice(1, -1),
    btoa(bytes).replace(/=+$/, ''),
    inMarkup,
    inMarkup.replaceAll('"', '&quot;'),
  ])
}

/** Keys whose values, though they lie under a secret's name, are no secret elsewhere. */
const BESIDE_SECRET = /mail|name$|user$|login|type|^id$|user_?id|scope|role|expir|domain|path|site|_?at$|…/i

/** The values to look for elsewhere, of one that was seen under a secret's name. It must be a copy. */
export function secretsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === 'number' || typeof value === 'bigint') {
    if (value >= 1000) found.push(String(value))
  } else if (typeof value === 'string') {
    if (value.length >= MIN_SECRET && !/^\[(?:Cut|Circular|Function|Getter)/.test(value))
      found.push(value, ...partsOf(value))
  } else if (Array.isArray(value) || value instanceof Set) for (const item of value) secretsIn(item, found)
  else if (typeof value === 'object' && value !== null) {
    const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value)
    // A list of cookies has each one's name beside its value, and most of them are settings.
    const isNamed = entries.some(([key]) => key === 'name')
    for (const [key, item] of entries) {
      if (typeof key === 'string' && BESIDE_SECRET.test(key)) continue
      if (!isNamed || typeof item !== 'string' || isGenerated(item)) secretsIn(item, found)
    }
  }
  return found
}

/** The token of `Bearer …`, and the values of cookies. */
function partsOf(value: string): string[] {
  const token = /^(?:bearer|basic|token|jwt|api-?key) +(\S+)$/i.exec(value)
  if (token) return [token[1]]
  return Array.from(value.slice(0, MAX_LENGTH).matchAll(/=([^;\s]+)/g), ([, part]) => part).filter(
    isGenerated,
  )
}
