import type { Task } from './tasks'

/** What the user added to the board and deleted from it, which outlasts a reload and a change of settings. */
export interface BoardEdits {
  readonly added: readonly Task[]
  readonly deleted: readonly number[]
}

export const NO_EDITS: BoardEdits = { added: [], deleted: [] }

/** The added tasks are numbered anew, since a busier board has more stock tasks. */
export function withEdits(stock: Map<number, Task>, { added, deleted }: BoardEdits): Map<number, Task> {
  const kept = [...stock.values()].filter(({ id }) => !deleted.includes(id))
  const own = added.map((task, index) => ({ ...task, id: stock.size + 1 + index }))
  return new Map([...kept, ...own].map((task) => [task.id, task]))
}
