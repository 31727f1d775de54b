import { i18n } from '../../locales'

/** A run of a sentence: plain, a figure, recorded text, or a link to an instruction or to a query. */
export interface Part {
  text: string
  style?: 'figure' | 'code'
  instruction?: string
  query?: string
}

export type Sentence = Part[]

const SLOT = '\u{e000}'

/** A message with its placeholders filled. What fills them never passes through the message compiler. */
export function say(key: string, slots: Record<string, Part | Sentence> = {}, count = 1): Sentence {
  const markers = Object.fromEntries(Object.keys(slots).map((name) => [name, `${SLOT}${name}${SLOT}`]))
  return i18n.global
    .t(`instruction.${key}`, markers, count)
    .split(SLOT)
    .flatMap((text, index) => (index % 2 === 1 ? slots[text] : text ? { text } : []))
}

export const figure = (text: string): Part => ({ text, style: 'figure' })
export const code = (text: string): Part => ({ text, style: 'code' })

/** "a, b and c", as the language joins them. */
export function listOf(parts: readonly Part[]): Sentence {
  return new Intl.ListFormat(i18n.global.locale.value)
    .formatToParts(parts.map((_, index) => String(index)))
    .map(({ type, value }) => (type === 'element' ? parts[Number(value)] : { text: value }))
}

export function paragraph(sentences: readonly Sentence[]): Sentence {
  const gap = i18n.global.locale.value === 'en' ? [{ text: ' ' }] : []
  return sentences.flatMap((sentence, index) => (index === 0 ? sentence : [...gap, ...sentence]))
}

export const textOf = (sentence: Sentence): string => sentence.map(({ text }) => text).join('')
