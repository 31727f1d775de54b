// Reads names and their values out of text: queries, forms, headers, GraphQL, markup, code and JSON that is cut off.
import { closingQuote, pastBrackets, percentDecoded, QUOTE, quoteAt, until } from './extents'
import {
  isGenerated,
  isSecretHere,
  PAIR_NAME,
  PAIR_VALUE,
  REDACTED,
  revealsNothing,
  type Secrecy,
  stepsOf,
} from './names'

export interface Judge {
  secrecyOf(name: string): Secrecy
  isKnown(value: string): boolean
  found(secret: string): void
}

interface Extent {
  start: number
  end: number
  value: string
  mark: string
  /** It may be a word of a sentence. */
  isBare?: boolean
}

const NAME_CHARACTER = String.raw`[\p{L}\d_$.%[\]-]`
const NAMED = new RegExp(
  String.raw`<([\w:.-]{1,80})(?=(?:\s[^<>]{0,500})?>)|(?<!${NAME_CHARACTER})(${NAME_CHARACTER}{1,80})((?:${QUOTE})\]?)?([ \t]{0,8}(?:=>|[:=：])\s{0,40})`,
  'gu',
)
const FORM = /^[\w.%[\]-]{1,80}=/
const END_OF_FIELD = /[&\r\n]/g
const END_OF_PARAMETER = /[&#\s"<>]/g
const END_OF_WORD = /[\s,;)}]/g
const END_OF_LINE = /[\r\n]/g
const END_OF_PART = /\r?\n--/g
const END_OF_TEXT_NODE = /</g
const NAME_THEN_ELEMENT = />([\w.-]{1,80})<\/\w+>\s{0,80}<(\w+)(?=>)/y
const PART_HEADERS = /(?:\r?\n[\w-]{1,40}:.{0,200}){0,3}\r?\n\r?\n/y
/** A sentence about the secret goes on, or a GraphQL variable stands for it. */
const NOT_A_VALUE =
  /^(?:is|must|can(?:not|'t)?|should|required|invalid|expired|missing|too|not?|has|was|does|incorrect|wrong|field|the|this|an?|please|\$[a-z]\w*|String!?)\.?$/i
/** `token:1` names a resource, `password:change` an action, and `token.ts:3:9` a line. */
const NUMBERS = /^[\d:]+$/
const WHOLE_NAME = /^[\w./-]+:[a-z][A-Za-z:/_-]*$/

export function withoutNamedValues(text: string, judge: Judge): string {
  const isForm = FORM.test(text)
  const unclosed = new Set<string>()
  let result = ''
  let done = 0
  /** Where a pair's name, as in `name="password"`, ended, while its value may still follow. */
  let pairedAt = -1
  const names = new RegExp(NAMED)
  for (let match; (match = names.exec(text));) {
    const [, element, written, closesName, separator] = match
    const from = names.lastIndex
    let extent: Extent | undefined
    if (element) {
      if (judge.secrecyOf(element) === 'secret') extent = contentOf(text, element, from, unclosed)
      else if (PAIR_NAME.test(element)) extent = pairedElement(text, from, judge)
    } else {
      const name = written.includes('%') ? percentDecoded(written) : written
      const before = text[match.index - 1] ?? ''
      const isParameter = separator === '=' && !closesName && '?&#;'.includes(before)
      const startsLine = !closesName && '\n'.includes(before)
      const isPaired =
        pairedAt >= 0 && PAIR_VALUE.test(name) && !/[}>]/.test(text.slice(pairedAt, match.index))
      if (match.index - pairedAt > 200) pairedAt = -1
      const secrecy = isPaired ? 'secret' : name[0] === '$' ? 'harmless' : judge.secrecyOf(name)
      const quote = quoteAt(text, from)
      // Only as much is read as a short value takes, since a harmless value's content is read later in its turn.
      const glance = text.slice(from, from + 100)
      const short = valueAt(glance, 0, quote, isParameter ? END_OF_PARAMETER : END_OF_WORD)
      if (
        quote &&
        PAIR_NAME.test(name) &&
        stepsOf(short.value).some((step) => !step.includes(' ') && judge.secrecyOf(step) === 'secret')
      ) {
        pairedAt = from + short.end + quote.length
        extent = bodyAfter(text, pairedAt)
      } else if (
        secrecy === 'secret' ||
        ((quote || isParameter) && judge.isKnown(short.value)) ||
        (secrecy === 'doubtful' &&
          (quote || separator === '=' || (startsLine && /-/.test(name))) &&
          isSecretHere(name, short.value, {
            isParameter,
            neighbours: text.slice(Math.max(0, from - 300), from + 1000),
          }))
      ) {
        const stop = isParameter
          ? isForm && before !== ';'
            ? END_OF_FIELD
            : END_OF_PARAMETER
          : startsLine || /cookie|authorization/i.test(name)
            ? END_OF_LINE
            : END_OF_WORD
        const isProse = !quote && separator !== '=' && NOT_A_VALUE.test(short.value)
        const isName =
          !quote &&
          !closesName &&
          separator === ':' &&
          (NUMBERS.test(short.value) || (text.length < 200 && WHOLE_NAME.test(text)))
        if (!isProse && !isName) extent = valueAt(text, from, isParameter && isForm ? '' : quote, stop)
        if (extent && secrecy === 'doubtful') extent.isBare = true
      }
    }
    if (!extent) continue
    names.lastIndex = Math.max(from, extent.end)
    if (revealsNothing(extent.value)) continue
    if (!extent.isBare || isGenerated(extent.value)) judge.found(extent.value)
    result += text.slice(done, extent.start) + extent.mark
    done = extent.end
  }
  return done === 0 ? text : result + text.slice(done)
}

function valueAt(text: string, start: number, quote: string, stop: RegExp): Extent {
  const isParameter = stop === END_OF_PARAMETER || stop === END_OF_FIELD
  if (quote) {
    const end = closingQuote(text, (start += quote.length), quote)
    return { start, end, value: unescaped(text.slice(start, end)), mark: REDACTED }
  }
  const isNested = stop !== END_OF_FIELD && (text[start] === '[' || text[start] === '{')
  const end = until(text, isNested ? pastBrackets(text, start) : start, stop)
  const value = text.slice(start, end)
  // The mark has no brackets here, since a URL may not hold them.
  if (isParameter) return { start, end, value: percentDecoded(value), mark: 'redacted' }
  return { start, end, value, mark: REDACTED, isBare: true }
}

function unescaped(content: string): string {
  try {
    return JSON.parse(`"${content}"`) as string
  } catch {
    return content
  }
}

function between(text: string, start: number, end: number): Extent {
  return { start, end, value: text.slice(start, end), mark: REDACTED }
}

function contentOf(text: string, element: string, from: number, unclosed: Set<string>): Extent | undefined {
  const start = text.indexOf('>', from) + 1
  if (text[start - 2] === '/') return undefined
  const end = unclosed.has(element) ? -1 : text.indexOf(`</${element}`, start)
  if (end >= 0) return between(text, start, end)
  // Either the text is cut off, or it is a sentence: "expected <token> here".
  unclosed.add(element)
  return unclosed.size > 8 || /\S/.test(text[start] ?? '') ? between(text, start, text.length) : undefined
}

/** The value of `<name>password</name><value>…</value>`, from within its first tag. */
function pairedElement(text: string, from: number, judge: Judge): Extent | undefined {
  NAME_THEN_ELEMENT.lastIndex = from
  const [, name, element] = NAME_THEN_ELEMENT.exec(text) ?? []
  if (!element || !PAIR_VALUE.test(element) || judge.secrecyOf(name) !== 'secret') return undefined
  return contentOf(text, element, NAME_THEN_ELEMENT.lastIndex, new Set())
}

/** What follows `name="password"` in a multipart body, or in an element. */
function bodyAfter(text: string, at: number): Extent | undefined {
  PART_HEADERS.lastIndex = at
  if (PART_HEADERS.test(text))
    return between(text, PART_HEADERS.lastIndex, until(text, PART_HEADERS.lastIndex, END_OF_PART))
  if (text[at] !== '>' || !/[^\s<]/.test(text[at + 1] ?? '')) return undefined
  return between(text, at + 1, until(text, at, END_OF_TEXT_NODE))
}
