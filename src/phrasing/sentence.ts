import { language, word } from './voice'

/** A run of a sentence: plain, a figure, recorded text, or a link to an instruction, a query, a root or a place. */
export interface Part {
  text: string
  style?: 'figure' | 'code'
  instruction?: string
  query?: string
  root?: string
  place?: string
}

export type Sentence = Part[]

export type Slots = Record<string, Part | Sentence>

/** A template with its placeholders filled. `{'x'}` stands for `x`. */
export function fill(template: string, slots: Slots): Sentence {
  return template.split(/\{(\w+|'[^']*')\}/).flatMap((text, index) => {
    if (index % 2 === 0) return text ? { text } : []
    return text.startsWith("'") ? { text: text.slice(1, -1) } : (slots[text] ?? [])
  })
}

/** A message, filled. Of `one | many`, `count` chooses. */
export function say(key: string, slots: Slots = {}, count = 1): Sentence {
  const forms = word(key).split(' | ')
  return fill(forms[count === 1 ? 0 : forms.length - 1], slots)
}

export const sayIn =
  (area: string): typeof say =>
  (key, ...rest) =>
    say(`${area}.${key}`, ...rest)

export const figure = (text: string): Part => ({ text, style: 'figure' })
export const code = (text: string): Part => ({ text, style: 'code' })

/** "a, b and c", as the language joins them. */
export function listOf(parts: readonly Part[]): Sentence {
  return new Intl.ListFormat(language())
    .formatToParts(parts.map((_, index) => String(index)))
    .map(({ type, value }) => (type === 'element' ? parts[Number(value)] : { text: value }))
}

export function paragraph(sentences: readonly Sentence[]): Sentence {
  const gap = language() === 'en' ? [{ text: ' ' }] : []
  return sentences.flatMap((sentence, index) => (index === 0 ? sentence : [...gap, ...sentence]))
}

export const textOf = (sentence: Sentence): string => sentence.map(({ text }) => text).join('')
