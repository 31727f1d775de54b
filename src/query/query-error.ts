import type { Term } from './fields'
import { MAX_QUERY_LENGTH, type Mistake, type MistakeKind, parseQuery } from './parse'

const WORDINGS: Record<MistakeKind, (mistake: Mistake) => string> = {
  'unknown-field': ({ text, suggestion }) =>
    `"${text}" is not a field. Did you mean "${suggestion}"? To search for the text itself, put it in quotes.`,
  'unknown-value': ({ text, field, suggestion }) =>
    `"${text}" is not a value of ${field}. Did you mean "${suggestion}"?`,
  'bad-duration': ({ text }) => `"${text}" is not a duration. Write it like 500us, 100ms or 1.5s.`,
  'bad-count': ({ text }) => `"${text}" is not a whole number.`,
  'bad-http': ({ text }) => `"${text}" is not an HTTP status. Write it like 404 or 5xx.`,
  'bad-time': ({ text }) => `"${text}" is not a time. Write it like 2026-03-01T14:30, 14:30:05, 30s or -30s.`,
  'bad-operator': ({ text, field }) => `${field} cannot be compared with "${text}". Use ":".`,
  'missing-value': ({ field }) => `${field} needs a value.`,
  'one-value-only': ({ text }) => `"${text}" takes one number, written without commas.`,
  'unclosed-quote': () => 'This quote is never closed.',
  'or-keyword': ({ suggestion = 'status:failed,cancelled' }) =>
    `For "or", put a comma between the values of one field, as in ${suggestion}.`,
  'not-keyword': ({ suggestion = '-status:failed' }) =>
    `For "not", put a minus before the term, as in ${suggestion}.`,
  'too-long': () => `A query may be ${MAX_QUERY_LENGTH} characters long at most.`,
}

/** The terms of a query. Throws at its first mistake, saying where it is and what to write instead. */
export function termsOf(text: string): Term[] {
  if (typeof text !== 'string') throw new TypeError('A query is a string, such as "status:failed".')
  const { terms, mistakes } = parseQuery(text)
  if (mistakes.length === 0) return terms
  const [mistake] = mistakes
  throw new SyntaxError(`Query, at character ${mistake.start + 1}: ${WORDINGS[mistake.kind](mistake)}`)
}
