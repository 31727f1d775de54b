import { defineStore } from 'pinia'
import { computed, watch } from 'vue'
import { setNoun } from '../ui/i18n'
import { useQuestion } from './question'

export const useTraitsStore = defineStore('traits', () => {
  const traits = useQuestion('traits', () => ({}), { every: 1000 })
  watch(
    () => traits.data,
    (known) => {
      if (!known) return
      const { pipeline, kinds, roots } = known
      if (pipeline || (kinds.length === 0 && !roots)) setNoun('instruction')
      else setNoun(kinds.every((kind) => kind === 'request') ? 'request' : 'operation')
    },
  )
  return {
    all: computed(() => traits.data),
    pipeline: computed(() => traits.data?.pipeline ?? false),
  }
})
