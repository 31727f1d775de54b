import { defineStore } from 'pinia'
import { computed } from 'vue'
import { useQuestion } from './question'

/** From the open recording's first event to its last; `undefined` while it has none. */
export const useExtentStore = defineStore('extent', () => {
  const answer = useQuestion('extent', () => ({}), { every: 250 })
  return { extent: computed(() => answer.data ?? undefined) }
})
