import { FIELDS, fieldNamed } from './fields'

export interface Token {
  text: string
  start: number
  end: number
}

export interface ValueToken extends Token {
  quoted: boolean
  unclosed: boolean
}

export interface RawTerm {
  start: number
  end: number
  negated: boolean
  head: { name: Token; operator: Token } | null
  values: ValueToken[]
}

/** Input methods and word processors type these for our punctuation. Each is one character, so offsets hold. */
const LOOKALIKES = new Map(
  Object.entries({
    ':': '：',
    ',': '，、',
    '>': '＞》',
    '<': '＜《',
    '=': '＝',
    '!': '！',
    '*': '＊',
    '.': '．。',
  })
    .concat([
      ['-', '－−–—'],
      ['"', '＂“”„「」『』'],
      ["'", '＇‘’'],
    ])
    .flatMap(([plain, others]) => [...others].map((other) => [other, plain] as const)),
)

export const withPlainPunctuation = (text: string): string =>
  text.replace(/[^ -~]/g, (character) => LOOKALIKES.get(character) ?? character)

const HEAD = /([a-zａ-ｚ][\w.ａ-ｚ-]{0,40})(\s*)(:\s*(?:[<>]=?|[≥≤])|[<>!=]=|=[<>]|[:=<>≥≤])(?!\/\/)/iy
const SPACE = /\s*/y
const COMMA = /\s*,\s*/y
const BARE_VALUE = /[^\s,]*/y
const DETACHED_UNIT = /\s+(?:us|[µμ]s|ms|s)(?=[\s,]|$)/iy

/** Cuts a query into terms. It accepts any text, and never looks at a character more than a few times. */
export function scan(text: string): RawTerm[] {
  const plain = withPlainPunctuation(text)
  let at = 0

  function peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at
    return pattern.exec(plain)
  }

  function take(pattern: RegExp): string {
    const taken = peek(pattern)?.[0] ?? ''
    at += taken.length
    return taken
  }

  function startsKnownField(): boolean {
    const sign = plain[at] === '-' ? 1 : 0
    at += sign
    const name = peek(HEAD)?.[1]
    at -= sign
    return name !== undefined && fieldNamed(name) !== undefined
  }

  function scanHead(): RawTerm['head'] {
    const match = peek(HEAD)
    if (!match) return null
    const [whole, name, , operator] = match
    const start = at
    at += whole.length
    return {
      name: { text: name, start, end: start + name.length },
      operator: { text: operator.replace(/\s/g, ''), start: at - operator.length, end: at },
    }
  }

  function scanQuoted(): ValueToken {
    const start = at
    // Inside straight quotes a curly one is text, unless nothing else closes them.
    const quotes = text[start] === plain[start] && text.includes(text[start], start + 1) ? text : plain
    let value = ''
    for (at++; at < text.length && quotes[at] !== plain[start]; at++) {
      if (text[at] === '\\' && quotes[at + 1] === plain[start]) at++
      else if (text[at] === '\\' && text[at + 1] === '\\') value += text[at++]
      value += text[at]
    }
    const unclosed = at >= text.length
    if (!unclosed) at++
    return { text: value, start, end: at, quoted: true, unclosed }
  }

  function scanValue(takesUnit: boolean): ValueToken {
    if (plain[at] === '"' || plain[at] === "'") return scanQuoted()
    const start = at
    let value = take(BARE_VALUE)
    if (takesUnit && /\d$/.test(value.normalize('NFKC'))) value += take(DETACHED_UNIT).trim()
    return { text: value, start, end: at, quoted: false, unclosed: false }
  }

  /** Steps over a separator, unless that would take the next term for a value. */
  function stepToValue(separator: RegExp): boolean {
    const before = at
    const taken = take(separator)
    if (!/\s$/.test(taken) || (at < text.length && !startsKnownField())) return true
    at = before + taken.trimEnd().length
    return false
  }

  function scanTerm(): RawTerm {
    const start = at
    const negated = plain[at] === '-' && /\S/.test(plain[at + 1] ?? '')
    if (negated) at++
    const head = scanHead()
    const field = head && fieldNamed(head.name.text)
    const takesUnit = !!field && ['duration', 'time'].includes(FIELDS[field].kind)
    const values: ValueToken[] = []
    for (let separator = SPACE; stepToValue(separator); separator = COMMA) {
      const value = scanValue(takesUnit)
      if (value.end > value.start) values.push(value)
      if (!peek(COMMA)) break
    }
    return { start, end: at, negated, head, values }
  }

  const terms: RawTerm[] = []
  for (take(SPACE); at < text.length; take(SPACE)) terms.push(scanTerm())
  return terms
}
