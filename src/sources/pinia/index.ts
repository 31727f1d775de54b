import type { PiniaPluginContext } from 'pinia'
import { type StoreWatch, watchStore } from './watch-store'

export interface FrontcpuPiniaOptions {
  /** Actions to leave out, by their type: `storeId.actionName`. */
  ignore?: (type: string) => boolean
}

export interface FrontcpuPiniaPlugin {
  (context: PiniaPluginContext): void
  /** Gives every store its own actions back. Pinia has no way to take a plugin out. */
  remove(): void
}

/**
 * For `pinia.use`: records each action as an instruction, while a recorder runs. The Vite plugin does so by
 * itself; under it, this only sets what to leave out.
 */
export function frontcpuPinia({ ignore }: FrontcpuPiniaOptions = {}): FrontcpuPiniaPlugin {
  const watched = new Set<StoreWatch>()
  let removed = false

  function plugin(context: PiniaPluginContext): void {
    const watch = watchStore(context)
    // The plugin may have been added twice.
    if (!watch || watch.asked) return
    watch.asked = { ignore }
    if (removed) return watch.patches.remove()
    watched.add(watch)
    watch.patches.onRemove(() => watched.delete(watch))
  }

  function remove(): void {
    removed = true
    for (const watch of watched) watch.patches.remove()
  }

  return Object.assign(plugin, { remove })
}
