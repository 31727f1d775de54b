import { replaceMethod } from '../../capture/patches'
import type { Source } from '../../capture/source'
import { onMutationEvent } from './mutations'
import { followConnection, onQueryEvent, SOURCE, watchClient } from './queries'

interface LibraryClass {
  prototype: object
}

/** Hears what a cache tells its subscribers, before they do. Returns false for a subclass, or a namesake. */
function listen({ prototype }: LibraryClass, listener: (event: never) => void): boolean {
  if (!Object.hasOwn(prototype, 'notify')) return false
  replaceMethod(
    prototype,
    'notify',
    (original) =>
      function (event) {
        try {
          listener(event as never)
        } catch {
          // A key or an event that we do not understand is no reason to break the app's query.
        }
        return original.call(this, event)
      },
  )
  return true
}

export const tanstackQuery: Source = {
  name: SOURCE,
  library: {
    packages: ['react-query', 'vue-query', 'solid-query', 'svelte-query', 'query-core'].map(
      (name) => `@tanstack/${name}`,
    ),
    majors: [5],
  },
  taps: {
    onlineManager: followConnection,
    QueryCache: (cache: LibraryClass, hooked) => void (listen(cache, onQueryEvent) && hooked()),
    MutationCache: (cache: LibraryClass) => void listen(cache, onMutationEvent),
    QueryClient: ({ prototype }: LibraryClass) =>
      void (Object.hasOwn(prototype, 'mount') && watchClient(prototype)),
  },
}
