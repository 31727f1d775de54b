import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlParameter, useUrlStore } from './url'

export const usePerformanceStore = definePanelStore('performance', () => {
  const url = useUrlStore()
  const type = useUrlParameter('type')
  const report = useQuestion('performance', () => ({ ...url.scope, type: type.value || undefined }), {
    every: 1000,
  })
  return { type, report }
})
