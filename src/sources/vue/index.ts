import { runtime } from '../../capture/causes/runtime'
import { isRef, withoutProxies } from '../../capture/host-values'
import type { Source } from '../../capture/source'
import { isObject } from '../../capture/writes/differences'
import { watchEffects } from './effects'
import { knownHolder, noteList } from './holders'
import { type RefClass, watchReactivity } from './reactivity'

const scopes: { getCurrentScope?: () => unknown; onScopeDispose?: (cleanup: () => void) => void } = {}

/** `const results = ref([])` gives the ref its name. */
function named(name: string, value: unknown): unknown {
  if (!isObject(value)) return value
  const raw = withoutProxies(value)
  if (raw === value && !isRef(raw)) return value
  const holder = knownHolder(raw)
  // `reactive(shared)` may be called by many components.
  if (holder.name === undefined && !holder.parent && scopes.getCurrentScope?.())
    scopes.onScopeDispose?.(() => holder.unmount())
  holder.name ??= name
  noteList(raw, true)
  return value
}

export const vue: Source = {
  name: 'vue',
  library: { packages: ['vue'], majors: [3] },
  needsTransform: true,
  start: () => Boolean(Object.assign(runtime(), { named })),
  taps: {
    RefImpl: (Ref: RefClass, hooked) => void (watchReactivity(Ref) && hooked()),
    ReactiveEffect: watchEffects,
    getCurrentScope: (found: () => unknown) => void (scopes.getCurrentScope ??= found),
    onScopeDispose: (found: () => void) => void (scopes.onScopeDispose ??= found),
  },
}
