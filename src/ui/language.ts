import { createGlobalState, useStorage } from '@vueuse/core'
import { computed, watch } from 'vue'
import { setLanguage, type Language } from './i18n'

export const useLanguage = createGlobalState(() => {
  const choice = useStorage<string>('frontcpu:language', navigator.language, undefined, {
    writeDefaults: false,
  })
  const language = computed<Language>(() => (choice.value.startsWith('zh') ? 'zh-CN' : 'en'))
  watch(language, setLanguage, { immediate: true })
  return { language, toggle: () => void (choice.value = language.value === 'en' ? 'zh-CN' : 'en') }
})
