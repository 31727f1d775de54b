import { Heap } from './heap'

/** The `limit` items that score highest, highest first; of equals, the earlier. A null score is left out. */
export function highest<Item>(
  items: Iterable<Item>,
  limit: number,
  score: (item: Item) => number | null,
): Item[] {
  if (!(limit >= 1)) return []
  type Entry = { item: Item; score: number; order: number }
  const best = new Heap<Entry>((a, b) => a.score < b.score || (a.score === b.score && a.order > b.order))
  let threshold = -Infinity
  let order = 0
  for (const item of items) {
    const value = score(item)
    if (value === null || value <= threshold) continue
    best.push({ item, score: value, order: order++ })
    if (best.size > limit) best.pop()
    if (best.size + 1 > limit) threshold = best.peek()?.score ?? threshold
  }
  const ascending: Item[] = []
  for (let entry = best.pop(); entry; entry = best.pop()) ascending.push(entry.item)
  return ascending.reverse()
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item)
  return groups
}

export function countBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, number> {
  const counts = new Map<Key, number>()
  for (const item of items) {
    const key = keyOf(item)
    counts.set(key, (counts.get(key) ?? 0) + 1)
  }
  return counts
}

/** The map's value for a key, made on first use. */
export function entryOf<Key, Value>(
  map: Pick<Map<Key, Value>, 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  let value = map.get(key)
  if (value === undefined) map.set(key, (value = create()))
  return value
}

/** The index of the first item that passes, in a list where all that fail come first. */
export function firstIndex<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (passes(items[middle])) high = middle
    else low = middle + 1
  }
  return low
}

/** Sets an own property, also one named `__proto__`. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}
