import { type Milliseconds, pageTime } from '../../model/clock'
import { ownTimeout } from '../../model/own-timeout'
import { pageWide } from '../../model/page-wide'

export interface PageState {
  /** Recorded roots that have not gone idle, ticks and messages aside. */
  busyRoots: Set<object>
  /** Roots with a request or a timeout pending, and since when. A tick's timeout only brings the next tick. */
  waitingRoots: Map<object, Milliseconds>
  /** Called when a root begins, or begins to wait, while another is waiting. */
  onOverlap: ((root: object) => void) | undefined
  afterTask: (() => void)[]
  /** Whether the app's code is transformed, so that causes are seen and need no guessing. */
  traced: boolean
}

export const pageState = /* @__PURE__ */ pageWide<PageState>('tasks', () => ({
  busyRoots: new Set(),
  waitingRoots: new Map(),
  onOverlap: undefined,
  afterTask: [],
  traced: false,
}))

/** One timer serves all that comes in this time, since waking the thread costs more than the work. */
const SHARED_DELAY: Milliseconds = 50
const NEARLY_DUE: Milliseconds = 35

const sharedTimer = /* @__PURE__ */ pageWide('after-task-timer', () => ({
  id: undefined as ReturnType<typeof setTimeout> | undefined,
  setAt: 0,
}))

export function afterThisTask(callback: () => void): void {
  if (pageState().afterTask.push(callback) > 1) return
  const timer = sharedTimer()
  timer.id = ownTimeout(runDue, SHARED_DELAY)
  timer.setAt = pageTime()
}

/** Call at the start of a task. The thread is awake anyway, so what is nearly due is done now. */
export function taskBegins(): void {
  const timer = sharedTimer()
  if (pageState().afterTask.length === 0 || pageTime() - timer.setAt < NEARLY_DUE) return
  clearTimeout(timer.id)
  runDue()
}

function runDue(): void {
  for (const due of pageState().afterTask.splice(0)) due()
}
