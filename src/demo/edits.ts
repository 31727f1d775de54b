import type { DemoSettings } from './run'
import type { Task } from './tasks'

/** What outlasts a page. It holds only changes that were committed, as the recording tells of them. */
export interface BoardEdits {
  /** These two are the user's own, and outlast a change of settings too. */
  readonly added: readonly Task[]
  readonly deleted: readonly number[]
  /** Every task, for a page that goes on with the same settings in the same recording. */
  readonly whole?: { readonly settings: DemoSettings; readonly tasks: readonly Task[] }
}

export const NO_EDITS: BoardEdits = { added: [], deleted: [] }

/** On a new board the added tasks are numbered anew, since a busier one has more stock tasks. */
export function addedTo(stockCount: number, { added, whole }: BoardEdits): readonly Task[] {
  return whole ? added : added.map((task, index) => ({ ...task, id: stockCount + 1 + index }))
}

export function withEdits(stock: Map<number, Task>, edits: BoardEdits): Map<number, Task> {
  const kept = [...stock.values()].filter(({ id }) => !edits.deleted.includes(id))
  const tasks = edits.whole?.tasks ?? [...kept, ...addedTo(stock.size, edits)]
  return new Map(tasks.map((task) => [task.id, task]))
}
