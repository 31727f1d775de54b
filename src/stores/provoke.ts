import { defineStore } from 'pinia'
import { onScopeDispose, ref, shallowRef } from 'vue'
import { onProvokeChange, readProvoke, writeProvoke } from '../capture/provoke/settings'
import type { ProvokeSettings } from '../model/app-events'
import { readPageSettings } from '../ui/page-settings'

/** What is being provoked in the app's tabs in this browser. Only a dashboard beside the app can tell or set it. */
export const useProvokeStore = defineStore('provoke', () => {
  const offered = readPageSettings().source !== undefined
  const settings = shallowRef(offered ? readProvoke() : null)
  const editing = ref(false)
  const refused = ref(false)
  if (offered) onScopeDispose(onProvokeChange(() => (settings.value = readProvoke())))
  return {
    offered,
    settings,
    editing,
    refused,
    set(next: ProvokeSettings | null): void {
      refused.value = !writeProvoke(next)
      editing.value &&= refused.value
    },
  }
})
