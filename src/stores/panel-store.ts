import { defineStore, getActivePinia, type SetupStoreDefinition } from 'pinia'
import { onScopeDispose } from 'vue'

/**
 * A Pinia store that lives only while a component uses it. When its panel leaves the screen its
 * questions stop and their answers are freed; what must outlive the panel belongs in the URL.
 */
export function definePanelStore<Id extends string, Setup>(
  id: Id,
  setup: () => Setup,
): () => ReturnType<SetupStoreDefinition<Id, Setup>> {
  const useStore = defineStore(id, setup)
  const users = new WeakMap<object, number>()
  return () => {
    const store = useStore()
    const pinia = getActivePinia()
    users.set(store, (users.get(store) ?? 0) + 1)
    onScopeDispose(() => {
      const left = (users.get(store) ?? 1) - 1
      users.set(store, left)
      if (left > 0) return
      store.$dispose()
      if (pinia) Reflect.deleteProperty(pinia.state.value, id)
    })
    return store as ReturnType<SetupStoreDefinition<Id, Setup>>
  }
}
