import { defineStore } from 'pinia'
import { computed, type WritableComputedRef } from 'vue'
import { useRouter, type LocationQueryRaw } from 'vue-router'
import type { Scope, TimeRange } from '../recording/scope'
import { queryLocation, rangeParameters } from '../ui/locations'

type History = 'push' | 'replace'

/** The recording, time range, query and selection. The URL is their only home, so Back and reload keep them. */
export const useUrlStore = defineStore('url', () => {
  const router = useRouter()
  const current = computed(() => router.currentRoute.value.query)

  function read(name: string): string | undefined {
    const value = current.value[name]
    return (Array.isArray(value) ? value[0] : value) || undefined
  }

  // Navigation is asynchronous: changes made before the last has landed must build on it.
  let pending: LocationQueryRaw | undefined
  async function write(
    changes: Record<string, string | undefined>,
    history: History = 'push',
  ): Promise<void> {
    const query = (pending = { ...(pending ?? current.value), ...changes })
    await router[history]({ query })
    if (pending === query) pending = undefined
  }

  const from = computed(() => Number(read('from')))
  const to = computed(() => Number(read('to')))
  const range = computed(() => (from.value <= to.value ? { start: from.value, end: to.value } : undefined))

  return {
    recording: computed(() => read('recording')),
    query: computed(() => read('q') ?? ''),
    instruction: computed(() => read('instruction')),
    range,
    scope: computed<Scope>(() => (range.value ? { range: range.value } : {})),
    read,
    write,
    setRange: (next: TimeRange | undefined, history?: History) => write(rangeParameters(next), history),
    openInstruction: (id: string | undefined) => write({ instruction: id }),
    showQuery: (text: string, within?: TimeRange) =>
      router.push(queryLocation(current.value, text, { range: within })),
  }
})

/** A panel's own URL parameter. It is left out while it has its default value. */
export function useUrlParameter(name: string, fallback = ''): WritableComputedRef<string> {
  const url = useUrlStore()
  return computed({
    get: () => url.read(name) ?? fallback,
    set: (value) => void url.write({ [name]: value === fallback ? undefined : value }, 'replace'),
  })
}
