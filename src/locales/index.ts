import { createI18n, type LocaleMessageDictionary, type VueMessageType } from 'vue-i18n'

export const LANGUAGES = ['en', 'zh-CN'] as const
export type Language = (typeof LANGUAGES)[number]
type Messages = LocaleMessageDictionary<VueMessageType>

/** Each file's messages go under its name: `en/query.ts` holds `query.*`. */
export function byArea(files: Record<string, Messages>): Messages {
  return Object.fromEntries(
    Object.entries(files).map(([path, messages]) => [path.replace(/^.*\/|\.ts$/g, ''), messages]),
  )
}

const english = byArea(import.meta.glob<Messages>('./en/*.ts', { eager: true, import: 'default' }))

export const i18n = createI18n<Messages, string, false>({
  legacy: false,
  locale: 'en',
  fallbackLocale: 'en',
  messages: { en: english },
})

export async function setLanguage(language: Language): Promise<void> {
  if (language === 'zh-CN') i18n.global.setLocaleMessage(language, byArea((await import('./chinese')).files))
  i18n.global.locale.value = language
  document.documentElement.lang = language
}
