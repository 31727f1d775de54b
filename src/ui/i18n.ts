import { createI18n } from 'vue-i18n'
import { speakAs } from '../phrasing/voice'
import type { Messages } from '../words/messages'
import { type Noun, withNoun } from '../words/nouns'

export type Language = 'en' | 'zh-CN'

/** Each file's messages go under its name: `query.ts` holds `query.*`. */
export function byArea(files: Record<string, Messages>): Messages {
  return Object.fromEntries(
    Object.entries(files).map(([path, messages]) => [path.replace(/^.*\/|\.ts$/g, ''), messages]),
  )
}

const english = byArea(
  import.meta.glob<Messages>('../words/en/dashboard/*.ts', { eager: true, import: 'default' }),
)
const loaded: Record<string, Messages> = { en: english }
let noun: Noun = 'instruction'

export const i18n = createI18n({ legacy: false, locale: 'en', fallbackLocale: 'en', messages: { ...loaded } })

speakAs(() => {
  const language = i18n.global.locale.value
  return { language, messages: i18n.global.getLocaleMessage(language) }
})

function install(): void {
  for (const [language, messages] of Object.entries(loaded))
    i18n.global.setLocaleMessage(language, withNoun(messages, noun))
}

export function setNoun(next: Noun): void {
  if (noun === next) return
  noun = next
  install()
}

export async function setLanguage(language: Language): Promise<void> {
  if (language === 'zh-CN') loaded[language] = byArea((await import('../words/chinese')).files)
  install()
  i18n.global.locale.value = language
  document.documentElement.lang = language
}
