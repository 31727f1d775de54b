import { usePagedQuestion } from './paged-question'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlParameter, useUrlStore } from './url'

export const useRollbacksStore = definePanelStore('rollbacks', () => {
  const url = useUrlStore()
  const type = useUrlParameter('type')
  const reason = useUrlParameter('reason')
  const order = useUrlParameter('order', 'newest')
  return {
    type,
    reason,
    order,
    summary: useQuestion('rollbackSummary', () => url.scope, { every: 1000 }),
    list: usePagedQuestion('rollbackList', () => ({
      ...url.scope,
      type: type.value || undefined,
      reason: reason.value || undefined,
      order: order.value === 'longest' ? ('longest' as const) : ('newest' as const),
      asOfRangeEnd: url.range === undefined,
    })),
  }
})
