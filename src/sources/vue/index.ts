import { runtime } from '../../capture/causes/runtime'
import type { Source } from '../../capture/source'
import { isObject, rawOf } from '../../capture/writes/differences'
import { watchEffects } from './effects'
import { knownHolder, noteList } from './holders'
import { type RefClass, watchReactivity } from './reactivity'

/** `const results = ref([])` gives the ref its name. */
function named(name: string, value: unknown): unknown {
  const { __v_isRef: isRef, __v_raw: raw } = (isObject(value) ? value : {}) as {
    __v_isRef?: true
    __v_raw?: object
  }
  if (isRef) knownHolder(value as object).name ??= name
  else if (raw) knownHolder(rawOf(raw) as object).name ??= name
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
  },
}
