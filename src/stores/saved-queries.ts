import { useStorage } from '@vueuse/core'
import {
  array,
  type InferOutput,
  literal,
  number,
  object,
  optional,
  safeParse,
  string,
  unknown,
} from 'valibot'
import { computed } from 'vue'
import { definePanelStore } from './panel-store'

const KEY = 'frontcpu:saved-queries'
const VERSION = 1

const Stored = object({ version: number(), queries: optional(unknown()) })
const Query = object({
  name: string(),
  text: string(),
  sort: optional(string()),
  results: optional(literal('events')),
})
export type SavedQuery = InferOutput<typeof Query>

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Kept in localStorage as `{version: 1, queries: [{name, text, sort?, results?}]}`, and shared by all tabs. */
export const useSavedQueriesStore = definePanelStore('saved-queries', () => {
  const text = useStorage(KEY, '', undefined, { writeDefaults: false })
  const stored = computed(() => {
    const parsed = safeParse(Stored, parseJson(text.value))
    return parsed.success ? parsed.output : undefined
  })
  /** A newer release wrote them, so they are neither shown nor overwritten. */
  const newer = computed(() => (stored.value?.version ?? VERSION) > VERSION)

  const queries = computed(() => {
    const list = safeParse(array(unknown()), stored.value?.queries)
    if (newer.value || !list.success) return []
    return list.output
      .map((entry) => safeParse(Query, entry))
      .flatMap((entry) => (entry.success ? entry.output : []))
  })

  function write(next: SavedQuery[]): void {
    if (!newer.value) text.value = JSON.stringify({ version: VERSION, queries: next })
  }
  const without = (name: string): SavedQuery[] => queries.value.filter((query) => query.name !== name)

  return {
    queries,
    newer,
    save: (query: SavedQuery) => write([...without(query.name), query]),
    remove: (name: string) => write(without(name)),
  }
})
