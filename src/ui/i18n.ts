import { createI18n } from 'vue-i18n'
import { formatCount } from '../phrasing/figures'
import { speakAs } from '../phrasing/voice'
import type { Messages } from '../words/messages'
import { type Noun, withNoun } from '../words/nouns'

export type Language = 'en' | 'zh-CN'

/** Each file's messages go under its name: `query.ts` holds `query.*`. */
function byArea(files: Record<string, Messages>): Messages {
  return Object.fromEntries(
    Object.entries(files).map(([path, messages]) => [path.replace(/^.*\/|\.ts$/g, ''), messages]),
  )
}

const english = import.meta.glob<Messages>('../words/en/dashboard/*.ts', { eager: true, import: 'default' })
const chinese = import.meta.glob<Messages>('../words/zh-CN/dashboard/*.ts', {
  eager: true,
  import: 'default',
})
const MESSAGES: Record<string, Messages> = { en: byArea(english), 'zh-CN': byArea(chinese) }
let noun: Noun = 'instruction'

export const i18n = createI18n({
  legacy: false,
  locale: 'en',
  fallbackLocale: 'en',
  messages: { ...MESSAGES },
})

export const { t } = i18n.global

/** A message with a `{count}`, in the form that suits it. */
export const counted = (key: string, count: number, more?: Record<string, string>): string =>
  t(key, { count: formatCount(count), ...more }, count)

/** The options of a select or a switch, each named by the message `<area>.<value>`. */
export const optionsOf = <Value extends string>(
  area: string,
  values: readonly Value[],
): { value: Value; label: string }[] => values.map((value) => ({ value, label: t(`${area}.${value}`) }))

speakAs(() => {
  const language = i18n.global.locale.value
  return { language, messages: i18n.global.getLocaleMessage(language) }
})

export function setNoun(next: Noun): void {
  if (noun === next) return
  noun = next
  for (const [language, messages] of Object.entries(MESSAGES))
    i18n.global.setLocaleMessage(language, withNoun(messages, noun))
}

export function setLanguage(language: Language): void {
  i18n.global.locale.value = language
  document.documentElement.lang = language
}
