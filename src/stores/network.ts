import { computed } from 'vue'
import type { RequestFilter } from '../analysis/network/request-list'
import { REQUEST_KINDS } from '../ui/request-kinds'
import { useLoggerStore } from './logger'
import { usePagedQuestion } from './paged-question'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlStore } from './url'

export const useNetworkStore = definePanelStore('network', () => {
  const url = useUrlStore()
  const logger = useLoggerStore()
  const filter = computed<RequestFilter>(() => {
    const [atLeast, atMost] = ['atLeast', 'atMost'].map((name) => Number(url.read(name)))
    return {
      origin: url.read('origin'),
      kind: REQUEST_KINDS.find((kind) => kind === url.read('kind')),
      phase: url.read('phase'),
      atLeast: atLeast >= 0 ? atLeast : undefined,
      atMost: atMost >= 0 ? atMost : undefined,
      order: url.read('order') === 'slowest' ? 'slowest' : 'newest',
    }
  })
  return {
    filter,
    summary: useQuestion('networkSummary', () => ({ ...url.scope, origin: filter.value.origin }), {
      every: 1000,
    }),
    open: useQuestion('openRequests', () => (logger.live ? url.scope : undefined), { every: 250 }),
    list: usePagedQuestion('requestList', () => ({ ...url.scope, ...filter.value })),
    setFilter: ({ origin, kind, phase, atLeast, atMost, order }: RequestFilter): Promise<void> =>
      url.write({
        origin,
        kind,
        phase,
        atLeast: atLeast?.toString(),
        atMost: atMost?.toString(),
        order: order === 'slowest' ? order : undefined,
      }),
  }
})
