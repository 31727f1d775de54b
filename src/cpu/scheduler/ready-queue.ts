import { Heap } from '../../model/heap'

/** After this many issues in a row have passed over the oldest waiter, it goes next. */
export const MAX_OVERTAKES = 16

interface Waiter {
  readonly priority: number
  readonly arrival: number
  readonly gone: boolean
}

/** Holds the jobs that lack only a slot. They leave by priority and then by arrival, and none starves. */
export class ReadyQueue<Item extends Waiter> {
  /** Priorities belong to definitions, so there are few. */
  private readonly levels = new Map<number, Heap<Item>>()
  private overtakes = 0

  push(item: Item): void {
    let level = this.levels.get(item.priority)
    if (!level) this.levels.set(item.priority, (level = new Heap((a, b) => a.arrival < b.arrival)))
    level.push(item)
  }

  pop(): Item | undefined {
    let highest: Item | undefined
    let oldest: Item | undefined
    for (const level of this.levels.values()) {
      while (level.peek()?.gone) level.pop()
      const head = level.peek()
      if (!head) continue
      if (!highest || head.priority > highest.priority) highest = head
      if (!oldest || head.arrival < oldest.arrival) oldest = head
    }
    const next = this.overtakes < MAX_OVERTAKES ? highest : oldest
    this.overtakes = next === oldest ? 0 : this.overtakes + 1
    return next && this.levels.get(next.priority)?.pop()
  }
}
