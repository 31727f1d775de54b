import { FIELDS, fieldNamed } from './fields'
import { printValue } from './print'
import { type RawTerm, scan } from './scan'

const isOneBareValue = ({ values }: RawTerm): boolean => values.length === 1 && !values[0].quoted
const isWord = (term: RawTerm | undefined): boolean =>
  term !== undefined && !term.head && !term.negated && isOneBareValue(term)

/** `type:POST /save` is a type and a word. This gives the query that takes both as one value, if there is one. */
export function quotedReading(text: string): string | undefined {
  const terms = scan(text)
  const first = terms.findIndex((term, index) => {
    const field = fieldNamed(term.head?.name.text ?? '')
    return field && FIELDS[field].kind === 'text' && isOneBareValue(term) && isWord(terms[index + 1])
  })
  if (first < 0) return undefined
  let last = first
  while (isWord(terms[last + 1])) last++
  const value = terms
    .slice(first, last + 1)
    .map(({ values }) => values[0].text)
    .join(' ')
  const whole = printValue(value.endsWith('/') ? `${value}*` : value)
  return text.slice(0, terms[first].values[0].start) + whole + text.slice(terms[last].end)
}
