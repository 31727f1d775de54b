import type { LocaleMessageDictionary, VueMessageType } from 'vue-i18n'

// A module of its own, so that all the Chinese messages load as one chunk and only when chosen.
export const files = import.meta.glob<LocaleMessageDictionary<VueMessageType>>('./zh-CN/*.ts', {
  eager: true,
  import: 'default',
})
