import { FIELD_NAMES, FIELDS, type FieldKind, type FieldName, fieldNamed, operatorsOf } from './fields'
import { literal } from '../model/glob'
import { printValue } from './print'
import { scan } from './scan'

export type Vocabulary = Partial<Record<FieldName, readonly string[]>>

export interface Completions {
  /** An option's `insert` replaces the text from `start` up to `end`. */
  start: number
  end: number
  field: FieldName | null
  options: { label: string; insert: string }[]
}

const MAX_OPTIONS = 30

const EXAMPLES: Partial<Record<FieldKind, string[]>> = {
  duration: ['50ms', '100ms', '500ms', '1s'],
  count: ['0', '1', '2'],
  time: ['-30s', '-300s'],
}

export function valuesFor(field: FieldName, vocabulary: Vocabulary): readonly string[] {
  const { kind, choices } = FIELDS[field]
  return choices ?? vocabulary[field] ?? EXAMPLES[kind] ?? []
}

/** Gives the words that begin with the typed text, and then those that contain it. */
function matching<Word extends string>(words: readonly Word[], typed: string): Word[] {
  const place = (word: string): number => word.toLowerCase().indexOf(typed.toLowerCase())
  return [...words.filter((word) => place(word) === 0), ...words.filter((word) => place(word) > 0)].slice(
    0,
    MAX_OPTIONS,
  )
}

export function completeQuery(text: string, caret: number, vocabulary: Vocabulary): Completions {
  const term = scan(text).find(({ start, end }) => start <= caret && caret <= end)
  const value = term?.values.find(({ start, end }) => start <= caret && caret <= end)
  const { start, end } = value ?? { start: caret, end: caret }

  if (!term?.head || caret <= term.head.name.end) {
    const span = term?.head ? { start: term.head.name.start, end: term.head.operator.end } : { start, end }
    const fields = value?.quoted ? [] : matching(FIELD_NAMES, text.slice(span.start, caret))
    const options = fields.map((name) => ({ label: name, insert: name + operatorsOf(name)[0] }))
    return { ...span, field: null, options }
  }

  const field = fieldNamed(term.head.name.text)
  if (!field) return { start, end, field: null, options: [] }
  const others = term.values.filter((other) => other !== value).map((other) => other.text)
  const options = matching(valuesFor(field, vocabulary), value?.text ?? '')
    .filter((word) => !others.includes(literal(word)))
    .map((word) => ({ label: word, insert: printValue(literal(word)) }))
  return { start, end, field, options }
}
