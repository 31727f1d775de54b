import type { Cause } from '../../capture/causes/cause'
import { adoptCause, context, currentCause, detached, resuming } from '../../capture/causes/context'
import { runtime } from '../../capture/causes/runtime'
import type { Source } from '../../capture/source'
import { watchRenderers } from './renderer'
import { declared, reducer, reducerState, state } from './state'

/** An effect runs under the cause of the render that made it, whenever React gets round to it. */
function effect(_: unknown, run: unknown): unknown {
  if (typeof run !== 'function') return run
  const rendered = currentCause()
  // Asking the browser for its event costs too much to do for each row of a list.
  if (!context().cause) adoptCause(rendered)
  let runs = 0
  return () => {
    const cause: Cause = {
      ...rendered,
      instruction: undefined,
      inEffect: true,
      replay: ++runs > 1 || undefined,
    }
    return resuming(detached(cause), run as () => unknown)()
  }
}

export const react: Source = {
  name: 'react',
  library: { packages: ['react'], majors: [16, 17, 18, 19] },
  needsTransform: true,
  start(version) {
    Object.assign(runtime(), { state, reducerState, reducer, declared, effect })
    watchRenderers(version !== undefined)
    return true
  },
}
