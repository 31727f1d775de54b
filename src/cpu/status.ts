import { guarded } from '../model/errors'

export interface PipelineStatus {
  schPendingSize: number
  schActiveSize: number
  totalCompleted: number
  totalFailed: number
  totalCancelled: number
}

export interface IReactiveState<Value> {
  value: Value
  setValue(value: Value): void
  subscribe(callback: (value: Value) => void): () => void
}

export function plainState<Value>(initial: Value): IReactiveState<Value> {
  const subscribers = new Set<(value: Value) => void>()
  const state: IReactiveState<Value> = {
    value: initial,
    setValue(value) {
      state.value = value
      for (const subscriber of subscribers) guarded('A status subscriber', () => subscriber(state.value))
    },
    subscribe(callback) {
      subscribers.add(callback)
      return () => void subscribers.delete(callback)
    },
  }
  return state
}
