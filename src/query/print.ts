import type { FieldName, Term } from './fields'
import { literal } from '../model/glob'
import { isKeyword } from './parse'
import { withPlainPunctuation } from './scan'

export function printValue(value: string, isWord = false): string {
  const looksLikeSyntax = isWord && (/^-|[:=<>≥≤]/.test(value) || isKeyword(value))
  const isPlain =
    /^[^\s,"'!<>=≥≤][^\s,]*$/.test(value) && !value.startsWith('//') && withPlainPunctuation(value) === value
  if (isPlain && !looksLikeSyntax) return value
  // A lone backslash is doubled only where it would swallow a quote.
  return `"${value.replace(/\\\\|\\(?="|$)|"/g, (match) => (match === '"' ? '\\"' : '\\\\'))}"`
}

/** The text that parses back to these terms. A term with no value, such as a new row of the form, is left out. */
export function printQuery(terms: readonly Term[]): string {
  return terms
    .filter(({ values }) => values.length > 0)
    .map(({ field, negated, operator, values }) => {
      const head = field === null ? '' : field + operator
      return (negated ? '-' : '') + head + values.map((value) => printValue(value, field === null)).join(',')
    })
    .join(' ')
}

/** The query for a field being exactly one of these texts, whatever characters they hold. */
export function exactly(field: FieldName, ...texts: readonly string[]): string {
  return printQuery([{ field, negated: false, operator: ':', values: texts.map(literal) }])
}
