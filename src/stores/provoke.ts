import { defineStore } from 'pinia'
import { computed, onScopeDispose, ref, shallowRef } from 'vue'
import { onProvokeChange, provokeScope, readProvoke, writeProvoke } from '../capture/provoke/settings'
import type { ProvokeSettings } from '../model/app-events'
import { readPageSettings } from '../ui/page-settings'
import { useLoggerStore } from './logger'
import { useTraitsStore } from './traits'

/** What the app is being provoked with. It can be set only from the app's own browser, and elsewhere only seen. */
export const useProvokeStore = defineStore('provoke', () => {
  provokeScope().project = readPageSettings().project
  const offered = readPageSettings().source !== undefined
  const settings = shallowRef(offered ? readProvoke() : null)
  const editing = ref(false)
  const refused = ref(false)
  if (offered) onScopeDispose(onProvokeChange(() => (settings.value = readProvoke())))
  const [logger, traits] = [useLoggerStore(), useTraitsStore()]
  const device = computed(() => logger.recording?.device)
  return {
    offered,
    /** The other browser that the followed app runs in. */
    device,
    settings: computed(() =>
      device.value ? (logger.live && traits.all?.provoking) || null : settings.value,
    ),
    editing,
    refused,
    set(next: ProvokeSettings | null): void {
      refused.value = !writeProvoke(next)
      editing.value &&= refused.value
    },
  }
})
