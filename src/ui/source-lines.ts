import { computedAsync } from '@vueuse/core'
import { computed, inject, type InjectionKey, type Ref } from 'vue'
import type { CallSource } from '../model/call-source'
import { readPageSettings } from './page-settings'

export interface SourceExcerpt {
  firstLine: number
  lines: string[]
}

/** The built demo is minified, so its lines help nobody. */
export const isInDemoBundle = ({ file }: CallSource): boolean => /\bassets\/demo-[\w-]{8}\.js$/.test(file)

/** Gives the app's files by name, where they come with the open recording. */
export const sourceFilesKey: InjectionKey<Ref<Map<string, string> | undefined>> = Symbol('sourceFiles')

/** The lines around one, as they were at a time. A dev server has them only for the modules that it has served. */
export function useSourceLines(source: () => CallSource, time: () => number): Ref<SourceExcerpt | undefined> {
  const endpoint = readPageSettings().source
  const files = inject(sourceFilesKey, undefined)
  // The query is computed as text, so that a live refresh of the same line sends no request.
  const query = computed(() =>
    String(new URLSearchParams({ file: source().file, line: String(source().line), at: String(time()) })),
  )
  return computedAsync(async () => {
    const text = files?.value?.get(source().file)
    if (text !== undefined) return { firstLine: 1, lines: text.split('\n') }
    if (!endpoint) return undefined
    const response = await fetch(`${endpoint}?${query.value}`).catch(() => undefined)
    return response?.ok ? ((await response.json()) as SourceExcerpt) : undefined
  }, undefined)
}
