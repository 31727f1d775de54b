import { useIntervalFn } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'
import type { RecordingInfo, ServerCopy } from '../logging/client/types'
import { messageOf } from '../model/errors'
import { useLoggerStore } from './logger'
import { useOpenRecordingStore } from './open-recording'
import { definePanelStore } from './panel-store'

/** Other tabs write, rename and close without this one hearing of it. */
const REFRESH_MS = 2000

export const useRecordingsStore = definePanelStore('recordings', () => {
  const logger = useLoggerStore()
  const opened = useOpenRecordingStore()
  const { recordings } = logger.client

  const usage = shallowRef<{ bytes: number; limit: number }>()
  const error = ref<string>()
  const deleted = shallowRef<{ name: string; serverCopy: ServerCopy }>()
  /** The order is by a time that never changes, so that live recordings do not swap places under the pointer. */
  const all = computed(() => opened.all.toSorted((a, b) => b.createdAt - a.createdAt))

  async function attempt(change?: () => Promise<unknown>): Promise<void> {
    try {
      if (change) error.value = deleted.value = undefined
      await change?.()
      ;[usage.value] = await Promise.all([recordings.usage(), opened.refresh()])
    } catch (failure) {
      error.value = messageOf(failure)
    }
  }

  /** When watching, new events come from the app's tab: the one on screen, or else the newest. */
  const appTab = computed(() => {
    const tabs = all.value.filter(({ live, own, device, events }) => live && !own && !device && events > 0)
    return (
      all.value.find(({ id, live, own, device }) => id === logger.recordingId && live && !own && !device) ??
      tabs.at(0)
    )
  })

  async function create(): Promise<void> {
    if (!opened.watching) await recordings.create()
    else if (appTab.value) await opened.pick({ id: await logger.client.renew(appTab.value.id), own: false })
  }

  useIntervalFn(() => void attempt(), REFRESH_MS)
  watch(
    () => logger.recordingId,
    () => void attempt(),
    { immediate: true },
  )

  return {
    all,
    usage,
    error,
    deleted,
    canCreate: computed(() => !opened.watching || appTab.value !== undefined),
    create: () => attempt(create),
    rename: ({ id }: RecordingInfo, name: string) => attempt(() => recordings.update(id, { name })),
    togglePin: ({ id, pinned }: RecordingInfo) => attempt(() => recordings.update(id, { pinned: !pinned })),
    remove: ({ id, name }: RecordingInfo) =>
      attempt(async () => (deleted.value = { name, serverCopy: await recordings.remove(id) })),
  }
})
