import { isGenerated, revealsNothing } from './names'

/** A secret shorter than this is removed only as a whole value. */
export const LONG_SECRET = 8
const MAX_KNOWN = 4_000
const LONGEST = 8_192

/** Values that are secret wherever they stand. They are kept in memory only. */
export class KnownSecrets {
  /** Changes whenever a value is added. */
  version = 0
  /** Whether any could also stand as a number. */
  hasNumbers = false
  private values = new Set<string>()
  /** Each way that a long value may be written, longest first, by its first characters. */
  private spellings = new Map<string, string[]>()
  private starts: Uint8Array | undefined

  constructor(values: readonly string[]) {
    for (const value of values) this.add(value)
  }

  get all(): string[] {
    return [...this.values]
  }

  add(value: string): void {
    if (
      this.values.has(value) ||
      value.length > LONGEST ||
      revealsNothing(value) ||
      '[redacted]'.includes(value)
    )
      return
    if (this.values.size >= MAX_KNOWN) this.keepOnly(this.all.slice(MAX_KNOWN / 2))
    this.values.add(value)
    this.version++
    this.hasNumbers ||= /^\d+$/.test(value)
    if (value.length < LONG_SECRET) return
    for (const spelling of spellingsOf(value)) {
      const start = spelling.slice(0, LONG_SECRET)
      const alike = [...(this.spellings.get(start) ?? []), spelling]
      this.spellings.set(
        start,
        alike.sort((a, b) => b.length - a.length),
      )
      ;(this.starts ??= new Uint8Array(1 << 16))[hashAt(spelling, 0)] = 1
    }
  }

  keepOnly(values: readonly string[]): void {
    this.values = new Set()
    this.spellings = new Map()
    this.starts = undefined
    this.hasNumbers = false
    this.version++
    for (const value of values) this.add(value)
  }

  has(value: string): boolean {
    return this.values.size > 0 && this.values.has(value)
  }

  /** Replaces the long ones, in time that does not grow with their number. */
  removeFrom(text: string): string {
    const { starts } = this
    if (!starts) return text
    let result = ''
    let done = 0
    for (let at = 0; at <= text.length - LONG_SECRET; at++) {
      if (starts[hashAt(text, at)] === 0) continue
      const length = this.lengthAt(text, at)
      if (length === 0) continue
      // One that begins inside another makes the same mark longer.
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
      // It was cut off, and its start may be most of it.
      const rest = text.slice(at + same, at + same + 7)
      if (rest === ' [Cut: ' || (same >= 2 * LONG_SECRET && (rest === '' || rest[0] === '…'))) return same
    }
    return 0
  }
}

function hashAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 961 + text.charCodeAt(at + 3) * 31 + text.charCodeAt(at + 7) * 7919) & 0xffff
}

function spellingsOf(value: string): Set<string> {
  const inForm = new URLSearchParams({ v: value }).toString().slice(2)
  const bytes = String.fromCharCode(...new TextEncoder().encode(value))
  const inMarkup = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return new Set([
    value,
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
    if (value.length >= 3 && !/^\[(?:Cut|Circular|Function|Getter)/.test(value))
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
  return Array.from(value.slice(0, LONGEST).matchAll(/=([^;\s]+)/g), ([, part]) => part).filter(isGenerated)
}
