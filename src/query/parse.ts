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
  for (const raw of scan(text)) {
    const result = check(raw)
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

function check(raw: RawTerm): Term | Flaw | null {
  const { head, values } = raw
  const unclosed = values.find((value) => value.unclosed)
  if (unclosed) return fault('unclosed-quote', unclosed)
  if (!head) return checkWords(raw)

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

function checkWords({ negated, values }: RawTerm): Term | Flaw | null {
  const keyword = values.length === 1 && !negated && !values[0].quoted ? values[0].text : undefined
  if (keyword === 'OR') return fault('or-keyword', values[0])
  if (keyword === 'AND' || values.length === 0) return null
  return { field: null, negated, operator: ':', values: values.map((value) => value.text) }
}
