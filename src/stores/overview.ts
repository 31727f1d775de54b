import { useFindingsReport } from './findings-report'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlStore } from './url'

export const useOverviewStore = definePanelStore('overview', () => {
  const url = useUrlStore()
  return {
    vitals: useQuestion('vitals', () => url.scope),
    inFlight: useQuestion('inFlight', () => url.scope),
    summary: useQuestion('overview', () => url.scope, { every: 1000 }),
    findings: useFindingsReport(1),
    blamed: useQuestion('blamedRoots', () => url.scope, { every: 1000 }),
    stories: useQuestion('storyList', () => ({ ...url.scope, byUser: true, offset: 0, limit: 5 }), {
      every: 1000,
    }),
  }
})
