import { computed, markRaw } from 'vue'
import type { ShownReport } from '../analysis/story/shown-findings'
import type { Asked } from '../ui/asked'
import { useQuestion } from './question'
import { useUrlStore } from './url'

/** The findings of the time range: at once those of the latest events, and then those of all. */
export function useFindingsReport(examples?: number): Asked<ShownReport> & { readonly scope: string } {
  const url = useUrlStore()
  const quick = useQuestion('findings', () => ({ ...url.scope, examples, quick: true }), { live: false })
  const whole = useQuestion('findings', () => ({ ...url.scope, examples }), { every: 1000 })
  const shown = computed(() => (whole.loading && quick.data && !quick.loading ? quick : whole))
  return markRaw({
    get data() {
      return shown.value.data
    },
    get scope() {
      return JSON.stringify(shown.value.answered?.range ?? null)
    },
    get loading() {
      return whole.loading
    },
    get error() {
      return whole.error
    },
    get cancelled() {
      return whole.cancelled
    },
    get progress() {
      return whole.progress
    },
    cancel: () => whole.cancel(),
    refresh: () => whole.refresh(),
  })
}
