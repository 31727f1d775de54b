import { createI18n } from 'vue-i18n'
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
