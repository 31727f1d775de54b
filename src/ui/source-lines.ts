import { computedAsync } from '@vueuse/core'
import { computed, type Ref } from 'vue'
import type { CallSource } from '../model/call-source'
import { readPageSettings } from './page-settings'

export interface SourceExcerpt {
  firstLine: number
  lines: string[]
}

/** The lines around one, as they are on disk now. Only a dev server has them, and only for its own modules. */
export function useSourceLines(source: () => CallSource): Ref<SourceExcerpt | undefined> {
  const endpoint = readPageSettings().source
  // As text, so that a live refresh of the same line asks nothing.
  const query = computed(() =>
    String(new URLSearchParams({ file: source().file, line: String(source().line) })),
  )
  return computedAsync(async () => {
    if (!endpoint) return undefined
    const response = await fetch(`${endpoint}?${query.value}`).catch(() => undefined)
    return response?.ok ? ((await response.json()) as SourceExcerpt) : undefined
  }, undefined)
}
