import { computed, type ComputedRef } from 'vue'
import { type Question, useQuestion } from './question'
import { useUrlStore } from './url'

/** The findings of the time range: at once those of the latest events, and then those of all. */
export function useFindingsReport(examples?: number): ComputedRef<Question<'findings'>> {
  const url = useUrlStore()
  const quick = useQuestion('findings', () => ({ ...url.scope, examples, quick: true }), { live: false })
  const whole = useQuestion('findings', () => ({ ...url.scope, examples }), { every: 1000 })
  return computed(() => {
    const { data, answered } = whole.loading && quick.data && !quick.loading ? quick : whole
    return { ...whole, data, answered }
  })
}
