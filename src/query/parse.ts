import {
  FIELD_NAMES,
  FIELDS,
  type FieldName,
  fieldNamed,
  type Operator,
  operatorsOf,
  type Term,
} from './fields'
import { nearest } from './nearest'
import { type RawTerm, scan, type Token } from './scan'
import { canonicalValue } from './values'

export const MAX_QUERY_LENGTH = 20_000

export type MistakeKind =
  | 'unknown-field'
  | 'unknown-value'
  | 'bad-duration'
  | 'bad-count'
  | 'bad-http'
  | 'bad-time'
  | 'bad-operator'
  | 'missing-value'
  | 'one-value-only'
  | 'unclosed-quote'
  | 'or-keyword'
  | 'not-keyword'
  | 'too-long'

/** `text` is the part of the query at fault, from `start` up to `end`. */
export interface Mistake extends Token {
  kind: MistakeKind
  /** The whole term that it is in, as typed. */
  term?: string
  field?: FieldName
  suggestion?: string
}

export interface ParsedQuery {
  terms: Term[]
  mistakes: Mistake[]
}

const OPERATORS: Record<string, Operator> = {
  '=': ':',
  '==': ':',
  '!=': ':',
  '≥': '>=',
  '=>': '>=',
  '≤': '<=',
  '=<': '<=',
}

export function parseQuery(text: string): ParsedQuery {
  if (text.length > MAX_QUERY_LENGTH) {
    return {
      terms: [],
      mistakes: [{ kind: 'too-long', text: '', start: MAX_QUERY_LENGTH, end: text.length }],
    }
  }
  const parsed: ParsedQuery = { terms: [], mistakes: [] }
  const raws = scan(text)
  for (let at = 0; at < raws.length; at++) {
    const spelled = checkKeywords(text, raws, at)
    const result = spelled ?? check(raws[at], at > 0)
    const raw = spelled ?? raws[at]
    while (spelled && raws[at + 1]?.end <= spelled.end) at++
    if (result && 'kind' in result)
      parsed.mistakes.push({
        ...result,
        text: text.slice(result.start, result.end),
        term: text.slice(raw.start, raw.end),
      })
    else if (result) parsed.terms.push(result)
  }
  return parsed
}

type Flaw = Omit<Mistake, 'text'>

const fault = (
  kind: MistakeKind,
  { start, end }: Pick<Token, 'start' | 'end'>,
  more?: Partial<Flaw>,
): Flaw => ({
  kind,
  start,
  end,
  ...more,
})

const OR = /^(?:or|\|\|?|或者?)$/i
const AND = /^(?:and|&&?)$/i

export const isKeyword = (word: string): boolean => OR.test(word) || AND.test(word) || /^not$/i.test(word)

const keywordOf = (raw: RawTerm | undefined): string =>
  raw && !raw.head && !raw.negated && raw.values.length === 1 && !raw.values[0].quoted
    ? raw.values[0].text
    : ''

/** "Or" and "not" as other languages spell them, with the terms that they join. As words, they would find the wrong rows. */
function checkKeywords(text: string, raws: RawTerm[], at: number): Flaw | undefined {
  const [first, next] = [raws[at], raws.at(at + 1)]
  const word = keywordOf(first)
  // "Not found" is a text to search for.
  if (next && (/^(?:NOT|!)$/.test(word) || (/^not$/i.test(word) && next.head)))
    return fault(
      'not-keyword',
      { ...first, end: next.end },
      { suggestion: next.negated ? undefined : `-${text.slice(next.start, next.end)}` },
    )
  const [, field, value] = /^(?:!(?=\w+[:<>=])|([\w.]+:)!)(.+)/.exec(text.slice(first.start, first.end)) ?? []
  if (value) return fault('not-keyword', first, { suggestion: `-${field ?? ''}${value}` })

  const parts = [first]
  for (; OR.test(keywordOf(raws[at + 1])) && raws[at + 2]; at += 2) parts.push(raws[at + 2])
  if (parts.length === 1) return undefined
  const isAlike = ({ head, negated, values }: RawTerm): boolean =>
    !negated &&
    values.length > 0 &&
    (!head || (head.operator.text === ':' && head.name.text === first.head?.name.text))
  const joined = (): string =>
    parts.map(({ start, values, end }, index) => text.slice(index ? values[0].start : start, end)).join()
  return fault(
    'or-keyword',
    { ...first, end: raws[at].end },
    { suggestion: parts.every(isAlike) ? joined() : undefined },
  )
}

function check(raw: RawTerm, hasEarlier: boolean): Term | Flaw | null {
  const { head, values } = raw
  const unclosed = values.find((value) => value.unclosed)
  if (unclosed) return fault('unclosed-quote', unclosed)
  if (!head) return checkWords(raw, hasEarlier)

  const field = fieldNamed(head.name.text)
  if (!field) return fault('unknown-field', head.name, { suggestion: nearest(head.name.text, FIELD_NAMES) })
  const typedOperator = head.operator.text.replace(/^:(?=.)/, '')
  const operator = OPERATORS[typedOperator] ?? (typedOperator as Operator)
  if (!operatorsOf(field).includes(operator))
    return fault('bad-operator', head.operator, { field, suggestion: ':' })
  if (values.length === 0) return fault('missing-value', raw, { field })

  const { kind, choices } = FIELDS[field]
  // `duration>1,000` must not quietly mean "over 1 or over 0".
  const isGrouped = kind === 'duration' && values.slice(1).some((value) => /^0\d\d/.test(value.text))
  if (values.length > 1 && (operator !== ':' || isGrouped)) return fault('one-value-only', raw, { field })

  const term: Term = { field, negated: raw.negated !== (typedOperator === '!='), operator, values: [] }
  for (const value of values) {
    const canonical = canonicalValue(field, operator, value.text)
    if (canonical !== null) term.values.push(canonical)
    else if (choices)
      return fault('unknown-value', value, { field, suggestion: nearest(value.text, choices) })
    else return fault(`bad-${kind}` as MistakeKind, value, { field })
  }
  return term
}

function checkWords(raw: RawTerm, hasEarlier: boolean): Term | Flaw | null {
  const { negated, values } = raw
  if (hasEarlier && OR.test(keywordOf(raw))) return fault('or-keyword', raw)
  if (values.length === 0 || (hasEarlier && AND.test(keywordOf(raw)))) return null
  return { field: null, negated, operator: ':', values: values.map((value) => value.text) }
}
