import { computed } from 'vue'
import { usePagedQuestion } from './paged-question'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlParameter, useUrlStore } from './url'

export const useStoriesStore = definePanelStore('stories', () => {
  const url = useUrlStore()
  const which = useUrlParameter('which', 'user')
  const order = useUrlParameter('order', 'newest')
  const chosen = computed(() => url.read('root'))
  const about = (): { id: string } | undefined =>
    chosen.value === undefined ? undefined : { id: chosen.value }
  return {
    which,
    order,
    chosen,
    choose: (root: string | undefined, history?: 'replace') => url.write({ root }, history),
    list: usePagedQuestion('storyList', () => ({
      ...url.scope,
      byUser: which.value !== 'all',
      order: order.value === 'longest' ? ('longest' as const) : ('newest' as const),
    })),
    first: useQuestion('mostTellingStory', () => (chosen.value === undefined ? url.scope : undefined)),
    blamed: useQuestion('blamedRoots', () => url.scope, { every: 1000 }),
    story: useQuestion('story', about),
    findings: useQuestion('findingsAbout', about, { every: 1000 }),
  }
})
