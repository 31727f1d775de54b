import { currentCause, currentFrames } from '../../capture/causes/context'
import { siteOf } from '../../capture/causes/sites'
import { textField } from '../../capture/host-values'
import { type AnyMethod, replaceMethod } from '../../capture/patches'
import type { Source } from '../../capture/source'
import { isObject } from '../../capture/writes/differences'
import { Fields } from '../../capture/writes/fields'
import { originNow } from '../../capture/writes/place'

interface Store {
  getState(): unknown
  subscribe(listener: () => void): unknown
}

/** The root under which a store last changed. Its selectors then have nothing to add. */
export const lastDispatch: { root?: object } = {}

/** Below all middleware, each action that reaches the reducer passes through here. */
function watchStore(store: Store): void {
  const fields = new Fields('redux', '', undefined, 2)
  let state = store.getState()
  let action: unknown
  replaceMethod(store, 'dispatch', (original) => (given) => original((action = given)))
  store.subscribe(() => {
    const before = state
    state = store.getState()
    lastDispatch.root = currentCause().root
    // A thunk's library dispatches its result, and the app's line is then the one that started the thunk.
    const site = siteOf(currentFrames()[0])
    const traits = {
      action: isObject(action) ? textField(action, 'type') : undefined,
      drawn: site ? undefined : true,
    } as const
    fields.write(before, state, { ...originNow(site), basis: undefined, traits }, action)
  })
}

export const redux: Source = {
  name: 'redux',
  library: { packages: ['redux', '@reduxjs/toolkit'], majors: [1, 2, 4, 5] },
  needsTransform: true,
  taps: {
    createStore(createStore: AnyMethod, hooked) {
      hooked()
      return function (this: unknown, ...all: unknown[]) {
        const store = createStore.apply(this, all)
        // An enhancer calls this again for the plain store, and other libraries have a function of this name too.
        const isPlain = !all.slice(1).some((given) => typeof given === 'function')
        if (isPlain && isObject(store) && Object.hasOwn(store, 'replaceReducer')) watchStore(store as Store)
        return store
      }
    },
  },
}
