import type { Milliseconds } from './clock'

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

export function distributionOf(values: ArrayLike<number>): Distribution | null {
  const count = values.length
  if (count === 0) return null
  const copy = new Float64Array(values)
  const sum = copy.reduce((total, value) => total + value, 0)
  const ranks = [0.5, 0.95, 0.99, 1].map((fraction) => nearestRank(count, fraction))
  const [p50, p95, p99, max] = ranks.map((rank, turn) => select(copy, rank, ranks[turn - 1]))
  return { count, average: sum / count, p50, p95, p99, max }
}

/** A percentile of fewer values says little, and is shown only with their count. */
export const FEWEST_FOR_PERCENTILES = 10
