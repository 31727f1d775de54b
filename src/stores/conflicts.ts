import { computed, ref } from 'vue'
import type { NameFilter, WaitFilter } from '../analysis/conflicts/conflict-waits'
import { usePagedQuestion } from './paged-question'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlParameter, useUrlStore } from './url'

function nameFilter(value: unknown): NameFilter | undefined {
  if (typeof value === 'string') return value
  const { except } = (value ?? {}) as { except?: unknown }
  return Array.isArray(except) ? { except: except.map(String) } : undefined
}

/** The URL may have been edited or cut short: what cannot be read filters nothing. */
function parseFilter(text: string | undefined): WaitFilter {
  try {
    const { resource, waiter, blocker, began } = JSON.parse(text ?? '{}') as WaitFilter
    return {
      resource: nameFilter(resource),
      waiter: nameFilter(waiter),
      blocker: nameFilter(blocker),
      began: began && Number.isFinite(began.start) && Number.isFinite(began.end) ? began : undefined,
    }
  } catch {
    return {}
  }
}

export const useConflictsStore = definePanelStore('conflicts', () => {
  const url = useUrlStore()
  const filter = computed(() => parseFilter(url.read('waits')))
  const order = useUrlParameter('order', 'longest')
  const narrowed = computed(() => ({
    ...url.scope,
    ...filter.value,
    order: order.value === 'newest' ? ('newest' as const) : ('longest' as const),
  }))
  const lanesHeld = ref(false)
  return {
    filter,
    order,
    lanesHeld,
    summary: useQuestion('conflictSummary', () => url.scope, { every: 1000 }),
    lanes: useQuestion('resourceLanes', () => narrowed.value, { live: () => !lanesHeld.value, every: 1000 }),
    list: usePagedQuestion('conflictList', () => narrowed.value),
    setFilter(next: WaitFilter): Promise<void> {
      const text = JSON.stringify(next)
      return url.write({ waits: text === '{}' ? undefined : text })
    },
  }
})
