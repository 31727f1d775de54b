import type { Task } from './tasks'

export interface Card extends Task {
  /** An instruction that would change it has not ended. */
  readonly pending: boolean
  /** An older answer has overwritten a newer one: the board is wrong. */
  readonly stale: boolean
}

export interface SearchResult {
  readonly text: string
  readonly ids: readonly number[]
}

export interface BoardState {
  readonly tasks: readonly Card[]
  readonly search: SearchResult | undefined
}

/** What the app has on screen: the confirmed tasks with the optimistic updates on top. */
export class Board {
  /** Without the optimistic updates. */
  readonly confirmed: Map<number, Task>
  private search: SearchResult | undefined
  private readonly pending = new Map<number, number>()
  private readonly newestVersions = new Map<number, number>()

  constructor(
    private readonly tasks: Map<number, Task>,
    private readonly onChange: () => void,
  ) {
    this.confirmed = new Map(tasks)
  }

  get(id: number): Task | undefined {
    return this.tasks.get(id)
  }

  set(id: number, task: Task | undefined): void {
    if (task) {
      this.tasks.set(id, task)
      this.newestVersions.set(id, Math.max(task.version, this.newestVersions.get(id) ?? 0))
    } else {
      this.tasks.delete(id)
      this.newestVersions.delete(id)
    }
    this.onChange()
  }

  commit(id: number, task: Task | undefined): void {
    if (task) this.confirmed.set(id, task)
    else this.confirmed.delete(id)
    this.set(id, task)
  }

  /** Takes the server's copy of a task on the board, unless that copy is the older. */
  refresh(task: Task): void {
    if (task.version > (this.get(task.id)?.version ?? Infinity)) this.commit(task.id, task)
  }

  isPending(id: number): boolean {
    return this.pending.has(id)
  }

  countPending(id: number, change: 1 | -1): void {
    const count = (this.pending.get(id) ?? 0) + change
    if (count > 0) this.pending.set(id, count)
    else this.pending.delete(id)
    this.onChange()
  }

  showSearch(result: SearchResult): void {
    this.search = result
    this.onChange()
  }

  getState(): BoardState {
    const tasks = Array.from(this.tasks.values(), (task) => ({
      ...task,
      pending: this.isPending(task.id),
      stale: task.version < (this.newestVersions.get(task.id) ?? 0),
    })).sort((a, b) => a.id - b.id)
    return { tasks, search: this.search }
  }
}
