import { computedAsync, useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed } from 'vue'
import address from '../demo/gallery.fcpu?url'
import { t } from '../ui/i18n'
import { readPageSettings } from '../ui/page-settings'
import { useFilesStore } from './files'
import { useLoggerStore } from './logger'
import { useOpenRecordingStore } from './open-recording'

/** The recording of the gallery's bugs that comes with the dashboard. It is imported once for each release. */
export const useGalleryStore = defineStore('gallery', () => {
  const logger = useLoggerStore()
  const recordings = useOpenRecordingStore()
  const imported = useLocalStorage('frontcpu:gallery', { address: '', id: '' }, { writeDefaults: false })
  const id = computed(() => (imported.value.address === address ? imported.value.id : undefined))
  const isOpen = computed(() => id.value !== undefined && logger.recordingId === id.value)
  let opening: Promise<void> | undefined

  async function open(): Promise<void> {
    await recordings.refresh()
    const stored = recordings.all.find((each) => each.id === id.value)
    if (stored) return recordings.pick(stored)
    const made = await useFilesStore().importUrl(address, t('story.gallery.name'))
    if (made) imported.value = { address, id: made }
  }

  return {
    offered: !readPageSettings().watch,
    isOpen,
    files: computedAsync(async () =>
      isOpen.value
        ? new Map(Object.entries((await import('../demo/gallery-files.json')).default))
        : undefined,
    ),
    open: () => (opening ??= open().finally(() => (opening = undefined))),
  }
})
