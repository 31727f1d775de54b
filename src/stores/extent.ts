import { defineStore } from 'pinia'
import { computed } from 'vue'
import { useQuestion } from './question'

export const useExtentStore = defineStore('extent', () => {
  const answer = useQuestion('extent', () => ({}), { every: 250 })
  return { extent: computed(() => answer.data ?? undefined) }
})
