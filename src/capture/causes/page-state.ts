import type { Milliseconds } from '../../model/clock'
import { ownTimeout } from '../../model/own-timeout'

/** What every copy of the library on a page must agree on. */
export interface PageState {
  /** Recorded roots that have not gone idle, ticks and messages aside. */
  busyRoots: Set<object>
  afterTask: (() => void)[]
  /** Whether the app's code is transformed, so that causes are seen and need no guessing. */
  traced: boolean
}

// Raise the number when the members change, to keep unlike copies apart.
const STATE = /* @__PURE__ */ Symbol.for('frontcpu.page-state.1')

/** The one value of that name on the page, whichever copy of the library asks. */
export function pageWide<Value>(name: string, create: () => Value): () => Value {
  let value: Value | undefined
  return () =>
    (value ??= (((globalThis as { [STATE]?: Record<string, unknown> })[STATE] ??= {})[name] ??=
      create()) as Value)
}

export const pageState = /* @__PURE__ */ pageWide<PageState>('tasks', () => ({
  busyRoots: new Set(),
  afterTask: [],
  traced: false,
}))

/** One timer serves all that comes in this time, since waking the thread costs more than the work. */
const SHARED_DELAY: Milliseconds = 40

export function afterThisTask(callback: () => void): void {
  const { afterTask } = pageState()
  if (afterTask.push(callback) > 1) return
  ownTimeout(() => {
    for (const due of afterTask.splice(0)) due()
  }, SHARED_DELAY)
}
