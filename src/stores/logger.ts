import { useDocumentVisibility, useIntervalFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, inject, markRaw, onScopeDispose, ref, shallowRef, watch, type InjectionKey } from 'vue'
import type { LoggerClient, LoggerStatus } from '../logging/client/types'

export const loggerKey: InjectionKey<LoggerClient> = Symbol('logger')

export const useLoggerStore = defineStore('logger', () => {
  const client = inject(loggerKey)
  if (!client) throw new Error('Provide a LoggerClient under loggerKey before using the stores.')

  const status = shallowRef<LoggerStatus>()
  onScopeDispose(client.subscribe((latest) => (status.value = latest)))

  const recording = computed(() => status.value?.open)
  const recordingId = computed(() => recording.value?.id)
  const live = computed(() => recording.value?.live ?? false)
  const imported = computed(() => recording.value?.format !== undefined)

  /** What happens now may not all be kept, or may not be reaching this screen. */
  const troubled = computed(
    () =>
      status.value?.memoryOnly ||
      status.value?.notices.some(({ kind, ofWriter }) => ofWriter || kind === 'server-lost'),
  )

  const paused = ref(false)
  watch(recordingId, () => (paused.value = false))

  // Ages and rates change with time alone, so a live recording is asked again even when it is silent.
  const seconds = ref(0)
  useIntervalFn(() => live.value && seconds.value++, 1000)
  const visibility = useDocumentVisibility()

  /** Changes whenever what is on screen should be asked again. */
  const pulse = ref(0)
  watch([() => status.value?.revision, seconds, paused, visibility], () => {
    if (!paused.value && visibility.value === 'visible') pulse.value++
  })

  return { client: markRaw(client), status, recording, recordingId, live, imported, troubled, paused, pulse }
})
