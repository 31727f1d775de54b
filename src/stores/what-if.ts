import { computed } from 'vue'
import { STRATEGIES } from '../model/events'
import type { WhatIfChange } from '../analysis/what-if/change'
import { useFirstLook } from './first-look'
import { definePanelStore } from './panel-store'
import { useUrlStore } from './url'

/** Each answer is several replays of the whole recording. */
const REFRESH = { every: 3000 }
const UNLIMITED = 'unlimited'

export const useWhatIfStore = definePanelStore('what-if', () => {
  const url = useUrlStore()

  /** Lives in the URL. A part that makes no sense there is left out. */
  const change = computed<WhatIfChange>(() => {
    const slots = url.read('slots') === UNLIMITED ? Infinity : Math.floor(Number(url.read('slots')))
    const [pattern, type, factor] = [url.read('resource'), url.read('faster'), Number(url.read('factor'))]
    const strategy = STRATEGIES.find((known) => known === url.read('strategy'))
    return {
      slots: slots >= 1 ? slots : undefined,
      resource: pattern !== undefined && strategy ? { pattern, strategy } : undefined,
      faster: type !== undefined && factor > 0 && factor < Infinity ? { type, factor } : undefined,
    }
  })

  function setChange({ slots, resource, faster }: WhatIfChange): void {
    void url.write({
      slots: slots === Infinity ? UNLIMITED : slots?.toString(),
      resource: resource?.pattern,
      strategy: resource?.strategy,
      faster: faster?.type,
      factor: faster?.factor.toString(),
    })
  }

  return {
    change,
    setChange,
    prediction: useFirstLook('whatIf', () => ({ ...url.scope, change: change.value }), REFRESH),
    choices: useFirstLook('whatIfChoices', () => url.scope, REFRESH),
  }
})
