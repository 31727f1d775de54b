/** A binary heap that hands out first the item for which `before` holds against all others. */
export class Heap<T> {
  private readonly items: T[] = []

  constructor(private readonly before: (a: T, b: T) => boolean) {}

  get size(): number {
    return this.items.length
  }

  peek(): T | undefined {
    return this.items[0]
  }

  push(item: T): void {
    const { items } = this
    let hole = items.length
    while (hole > 0) {
      const parent = (hole - 1) >> 1
      if (!this.before(item, items[parent])) break
      items[hole] = items[parent]
      hole = parent
    }
    items[hole] = item
  }

  pop(): T | undefined {
    const { items } = this
    const first = items[0]
    const last = items.pop()
    if (last === undefined || items.length === 0) return last
    let hole = 0
    for (let child = 1; child < items.length; child = hole * 2 + 1) {
      if (child + 1 < items.length && this.before(items[child + 1], items[child])) child++
      if (!this.before(items[child], last)) break
      items[hole] = items[child]
      hole = child
    }
    items[hole] = last
    return first
  }
}
