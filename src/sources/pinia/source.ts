import type { Pinia, PiniaPlugin } from 'pinia'
import type { Source } from '../../capture/source'
import { watchStore } from './watch-store'

/** A `createPinia` that adds a plugin to each Pinia that it makes. */
export function withPlugin(createPinia: () => Pinia, plugin: PiniaPlugin): () => Pinia {
  return () => createPinia().use(plugin)
}

export const pinia: Source = {
  name: 'pinia',
  library: { packages: ['pinia'], majors: [2, 3, 4] },
  taps: {
    createPinia(createPinia: () => Pinia, hooked) {
      hooked()
      return withPlugin(createPinia, (plugged) => void watchStore(plugged))
    },
  },
}
