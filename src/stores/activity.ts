import { definePanelStore } from './panel-store'
import { useQuestion } from './question'

export const useActivityStore = definePanelStore('activity', () => ({
  activity: useQuestion('activity', () => ({}), { every: 1000 }),
}))
