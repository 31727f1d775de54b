import { median } from './harness.js'

/** FRONTCPU_BENCH_ROUNDS trades time for narrower intervals. */
export const roundsOr = (usual) => Number(process.env.FRONTCPU_BENCH_ROUNDS ?? usual)

/** One result of each side for each round. The order alternates, so that a drift of the machine favours none. */
export async function inTurn(rounds, sides) {
  const results = []
  for (let round = 0; round < rounds; round++) {
    const order = round % 2 === 0 ? Object.keys(sides) : Object.keys(sides).reverse()
    const result = {}
    for (const name of order) result[name] = await sides[name](round)
    results.push(result)
  }
  return results
}

/** The median, and the order statistics that hold the true one with at least 90% confidence (the sign test). */
export function medianWithInterval(values) {
  const sorted = values.toSorted((a, b) => a - b)
  const { length } = sorted
  let outside = 0
  for (let term = 0.5 ** length, tail = term; ; outside++) {
    term *= (length - outside) / (outside + 1)
    if ((tail += term) > 0.05) break
  }
  return { value: median(sorted), low: sorted[outside], high: sorted[length - 1 - outside] }
}

export function withInterval({ value, low, high }, unit, digits = 0) {
  return `${value.toFixed(digits)}${unit} (${low.toFixed(digits)} to ${high.toFixed(digits)})`
}
