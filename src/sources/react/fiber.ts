import { textField } from '../../capture/host-values'

interface HookNode {
  queue?: { dispatch?: object | null } | null
  next?: HookNode | null
}

/** As much of React's record of a mounted component as is read. */
export interface Fiber {
  tag: number
  type: unknown
  /** A class component's instance, or an element. */
  stateNode: object | null
  memoizedState?: HookNode | null
  child: Fiber | null
  sibling: Fiber | null
  alternate: Fiber | null
}

export type CurrentFiber = () => Fiber | null | undefined

export const componentName = (type: unknown): string | undefined =>
  (typeof type === 'function' && textField(type, 'name')) || undefined
