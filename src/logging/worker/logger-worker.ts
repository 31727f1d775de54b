import type { Endpoint } from 'comlink'
import { DexieStorage } from '../storage/dexie-storage'
import { browserPresence } from './presence'
import { serve } from './serve'

async function quota(): Promise<number | undefined> {
  try {
    return (await navigator.storage.estimate()).quota
  } catch {
    return undefined
  }
}

serve(self as Endpoint, ({ page }) => ({
  disk: new DexieStorage(),
  presence: browserPresence(page.id),
  channel: new BroadcastChannel('frontcpu.peers'),
  quota,
}))
