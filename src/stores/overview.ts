import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlStore } from './url'

export const useOverviewStore = definePanelStore('overview', () => {
  const url = useUrlStore()
  return {
    vitals: useQuestion('vitals', () => url.scope),
    inFlight: useQuestion('inFlight', () => url.scope),
    summary: useQuestion('overview', () => url.scope, { every: 1000 }),
    findings: useQuestion('findings', () => ({ ...url.scope, examples: 1 }), { every: 2000 }),
  }
})
