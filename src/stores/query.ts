import { useTimeoutFn } from '@vueuse/core'
import { computed, ref, watch } from 'vue'
import { parseQuery } from '../logging/client/query-language'
import type { ExportSelection } from '../formats/export/selected'
import type { InstructionSelection, Sort } from '../query/select-instructions'
import { NEWEST_FIRST, resultsViewOf } from '../ui/locations'
import { definePanelStore } from './panel-store'
import { usePagedQuestion } from './paged-question'
import { useQuestion } from './question'
import type { SavedQuery } from './saved-queries'
import { useUrlParameter, useUrlStore } from './url'

const TYPING_PAUSE_MS = 200

type Results = NonNullable<ExportSelection['results']>

/** One query in three views: the form and the text edit `text`, which goes to the URL, which is what runs. */
export const useQueryStore = definePanelStore('query', () => {
  const url = useUrlStore()
  const resultsParameter = useUrlParameter('results', 'instructions')
  const sortParameter = useUrlParameter('sort', NEWEST_FIRST)
  const results = computed<Results>({
    get: () => resultsViewOf(url.read).results,
    set: (value) => (resultsParameter.value = value),
  })
  const sort = computed<Sort>({
    get: () => resultsViewOf(url.read).sort,
    set: (value) => (sortParameter.value = value),
  })

  const text = ref(url.query)
  const mistakes = computed(() => parseQuery(text.value).mistakes)

  // One stretch of typing is one entry in the history.
  let typing = false
  let written = url.query
  function run(): void {
    pause.stop()
    written = text.value.trim()
    if (written === url.query) return
    void url.write({ q: written || undefined }, typing ? 'replace' : 'push')
    typing = true
  }
  const pause = useTimeoutFn(() => mistakes.value.length === 0 && run(), TYPING_PAUSE_MS, {
    immediate: false,
  })
  watch(
    () => url.query,
    (query) => {
      if (query === written) return
      pause.stop()
      text.value = written = query
      typing = false
    },
  )

  const runnable = computed(() => parseQuery(url.query).mistakes.length === 0)
  const selectionOf = (kind: Results) => (): InstructionSelection | undefined =>
    runnable.value && results.value === kind
      ? { ...url.scope, query: url.query, sort: sort.value }
      : undefined

  return {
    text,
    mistakes,
    runnable,
    results,
    sort,
    instructions: usePagedQuestion('instructionResults', selectionOf('instructions')),
    events: usePagedQuestion('eventResults', selectionOf('events')),
    vocabulary: useQuestion('vocabulary', () => ({}), { every: 3000 }),
    edit(next: string): void {
      text.value = next
      pause.start()
    },
    submit(): void {
      run()
      typing = false
    },
    load(query: Omit<SavedQuery, 'name'>): void {
      pause.stop()
      text.value = written = query.text
      typing = false
      void url.write({ q: query.text || undefined, sort: query.sort, results: query.results })
    },
  }
})
