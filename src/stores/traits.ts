import { defineStore } from 'pinia'
import { computed } from 'vue'
import { useQuestion } from './question'

/** What the open recording has. Until that is known, it has nothing. */
export const useTraitsStore = defineStore('traits', () => {
  const traits = useQuestion('traits', () => ({}), { every: 1000 })
  return {
    all: computed(() => traits.data),
    pipeline: computed(() => traits.data?.pipeline ?? false),
  }
})
