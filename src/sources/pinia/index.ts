import type { PiniaPluginContext } from 'pinia'
import { watchStore } from './watch-store'
import { Patches } from '../../capture/patches'

export interface FrontcpuPiniaOptions {
  /** Actions to leave out, by their type: `storeId.actionName`. */
  ignore?: (type: string) => boolean
}

export interface FrontcpuPiniaPlugin {
  (context: PiniaPluginContext): void
  /** Gives every store its own actions back. Pinia has no way to take a plugin out. */
  remove(): void
}

const watchedStores = /* @__PURE__ */ new WeakSet<object>()

/** For `pinia.use`: records each action as an instruction, while a recorder runs. */
export function frontcpuPinia({ ignore }: FrontcpuPiniaOptions = {}): FrontcpuPiniaPlugin {
  const watched = new Set<Patches>()
  let removed = false

  function plugin(context: PiniaPluginContext): void {
    // A hot update builds a second store, only to copy from it.
    if (removed || context.store.$id.startsWith('__hot:')) return
    // The plugin may have been added twice.
    if (watchedStores.has(context.store)) return
    watchedStores.add(context.store)
    const patches = new Patches()
    watched.add(patches)
    patches.onRemove(() => watched.delete(patches))
    watchStore(context, patches, ignore)
  }

  function remove(): void {
    removed = true
    for (const patches of watched) patches.remove()
  }

  return Object.assign(plugin, { remove })
}
