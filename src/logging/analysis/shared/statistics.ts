import type { Milliseconds } from '../../../model/clock'
import { Heap } from '../../../model/heap'

export interface Distribution {
  count: number
  average: Milliseconds
  p50: Milliseconds
  p95: Milliseconds
  p99: Milliseconds
  max: Milliseconds
}

export function sorted(values: ArrayLike<number>): Float64Array {
  return new Float64Array(values).sort()
}

/** `fraction` has at most three decimals, so that 0.07 × 100 does not round up to 8. */
function nearestRank(count: number, fraction: number): number {
  return Math.max(0, Math.ceil((count * Math.round(fraction * 1000)) / 1000) - 1)
}

export function percentile(ascending: ArrayLike<number>, fraction: number): number {
  return ascending[nearestRank(ascending.length, fraction)]
}

/**
 * The value that sorting would put at `index`, found several times as fast. It moves the smaller values before
 * that place and the larger after it, so the search for a later place can start `from` there.
 */
export function select(values: Float64Array, index: number, from = 0): number {
  let [low, high] = [from, values.length - 1]
  // After this many rounds the pivots have been unlucky, and sorting what is left is quicker.
  for (let rounds = 48; high - low > 32 && rounds > 0; rounds--) {
    const pivot = values[(low + high) >>> 1]
    let left = low
    let right = high
    while (left <= right) {
      while (values[left] < pivot) left++
      while (values[right] > pivot) right--
      if (left > right) break
      const value = values[left]
      values[left++] = values[right]
      values[right--] = value
    }
    if (index <= right) high = right
    else if (index >= left) low = left
    else return values[index]
  }
  values.subarray(low, high + 1).sort()
  return values[index]
}

function sumOf(values: Float64Array): number {
  let sum = 0
  for (let index = 0; index < values.length; index++) sum += values[index]
  return sum
}

/** Null for no values. */
export function distributionOf(values: ArrayLike<number>): Distribution | null {
  const count = values.length
  if (count === 0) return null
  const copy = new Float64Array(values)
  const sum = sumOf(copy)
  const ranks = [0.5, 0.95, 0.99, 1].map((fraction) => nearestRank(count, fraction))
  const [p50, p95, p99, max] = ranks.map((rank, turn) => select(copy, rank, ranks[turn - 1]))
  return { count, average: sum / count, p50, p95, p99, max }
}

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

export { firstIndex } from '../../recording/short-lists'
