import { computed } from 'vue'
import { usePagedQuestion } from './paged-question'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlParameter, useUrlStore } from './url'

export const usePlacesStore = definePanelStore('places', () => {
  const url = useUrlStore()
  const text = useUrlParameter('name')
  const chosen = computed(() => url.read('place'))
  const number = computed(() =>
    /^\d+$/.test(url.read('write') ?? '') ? Number(url.read('write')) : undefined,
  )
  return {
    text,
    chosen,
    choose: (place: string | undefined, history?: 'replace') =>
      url.write({ place, write: undefined }, history),
    chooseWrite: (write: number) => url.write({ write: String(write) }, 'replace'),
    list: usePagedQuestion('placeList', () => ({ ...url.scope, text: text.value })),
    history: usePagedQuestion('placeHistory', () =>
      chosen.value === undefined ? undefined : { ...url.scope, id: chosen.value },
    ),
    findings: useQuestion(
      'findingsAbout',
      () => (chosen.value === undefined ? undefined : { id: chosen.value }),
      { every: 1000 },
    ),
    write: useQuestion('write', () =>
      chosen.value === undefined ? undefined : { id: chosen.value, number: number.value },
    ),
  }
})
