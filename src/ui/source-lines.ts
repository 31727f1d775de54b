import { computedAsync } from '@vueuse/core'
import { computed, inject, type InjectionKey, type Ref } from 'vue'
import type { CallSource } from '../model/call-source'
import { readPageSettings } from './page-settings'

export interface SourceExcerpt {
  firstLine: number
  lines: string[]
}

/** A line of the built demo, which is minified and no help to anyone. */
export const isInDemoBundle = ({ file }: CallSource): boolean => /\bassets\/demo-[\w-]{8}\.js$/.test(file)

/** Whether the open recording is the gallery's, whose files come with the dashboard. */
export const isGalleryKey: InjectionKey<Ref<boolean>> = Symbol('isGallery')

async function galleryFile(file: string): Promise<SourceExcerpt | undefined> {
  const files = new Map(Object.entries((await import('../demo/gallery-files.json')).default))
  const lines = files.get(file)?.split('\n')
  return lines && { firstLine: 1, lines }
}

/** The lines around one. A dev server has them as they are on disk, and only for its own modules. */
export function useSourceLines(source: () => CallSource): Ref<SourceExcerpt | undefined> {
  const endpoint = readPageSettings().source
  const isGallery = inject(isGalleryKey, undefined)
  // As text, so that a live refresh of the same line asks nothing.
  const query = computed(() =>
    String(new URLSearchParams({ file: source().file, line: String(source().line) })),
  )
  return computedAsync(async () => {
    if (isGallery?.value) return galleryFile(source().file)
    if (!endpoint) return undefined
    const response = await fetch(`${endpoint}?${query.value}`).catch(() => undefined)
    return response?.ok ? ((await response.json()) as SourceExcerpt) : undefined
  }, undefined)
}
