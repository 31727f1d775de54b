// Instructions that run close together share their luck: one slow holder or one bad second of network delays
// them all. So values come in time order, and noise is judged by how much stretches of time differ.

import { percentile, sorted } from '../../model/statistics'
import { fisherTwoSided, normalTwoSided, type Proportion, studentTwoSided } from './distributions'

const BATCHES = 10

export interface TestResult {
  /** The chance of a difference this large between two runs of the same thing. */
  p: number
  direction: number
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
const mean = (values: readonly number[]): number => sum(values) / values.length

function variance(values: readonly number[]): number {
  const centre = mean(values)
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1)
}

function batchesOf(values: readonly number[]): number[][] {
  const count = Math.min(BATCHES, values.length)
  const edge = (batch: number): number => Math.round((batch * values.length) / count)
  return Array.from({ length: count }, (_, batch) => values.slice(edge(batch), edge(batch + 1)))
}

/** Whether one side tends to be higher. It must pass both Mann–Whitney and Welch's t on the batches' mean ranks. */
export function testShift(before: readonly number[], after: readonly number[]): TestResult {
  const pooled = sorted(before.concat(after))
  const rankOf = new Map<number, number>()
  for (let first = 0, next = 0; first < pooled.length; first = next) {
    do next++
    while (pooled[next] === pooled[first])
    rankOf.set(pooled[first], (first + next) / 2)
  }
  const [a, b] = [before, after].map((side) => side.map((value) => rankOf.get(value) ?? 0))
  const shift = mean(b) - mean(a)
  if (shift === 0) return { p: 1, direction: 0 }
  const independent = normalTwoSided(shift / Math.sqrt(variance(a.concat(b)) * (1 / a.length + 1 / b.length)))

  const sides = [a, b].map((ranks) => {
    const means = batchesOf(ranks).map(mean)
    return { noise: variance(means) / means.length, degrees: means.length - 1 }
  })
  const noise = sum(sides.map((side) => side.noise))
  const degrees = Math.floor(noise ** 2 / sum(sides.map((side) => side.noise ** 2 / side.degrees)))
  const batched = noise === 0 ? 0 : studentTwoSided(shift / Math.sqrt(noise), Math.max(1, degrees))
  return { p: Math.max(independent, batched), direction: Math.sign(shift) }
}

/** Whether the share of ones differs: Fisher's exact test, on counts shrunk by as much as the ones cluster. */
export function testShare(before: readonly number[], after: readonly number[]): TestResult {
  let [scatter, degrees] = [0, 0]
  for (const side of [before, after]) {
    const share = mean(side)
    if (share === 0 || share === 1) continue
    const batches = batchesOf(side)
    scatter += sum(batches.map((batch) => batch.length * (mean(batch) - share) ** 2)) / (share * (1 - share))
    degrees += batches.length - 1
  }
  const clustering = Math.max(1, degrees && scatter / degrees)
  const shrunk = (side: readonly number[]): Proportion => ({
    hits: Math.round(sum(side) / clustering),
    count: Math.round(side.length / clustering),
  })
  return {
    p: fisherTwoSided(shrunk(before), shrunk(after)),
    direction: Math.sign(mean(after) - mean(before)),
  }
}

/** Whether one side has the larger share of the values beyond the p95 of both together. */
export function testTail(before: readonly number[], after: readonly number[]): TestResult {
  const limit = percentile(sorted(before.concat(after)), 0.95)
  const beyond = (values: readonly number[]): number[] => values.map((value) => Number(value > limit))
  return testShare(beyond(before), beyond(after))
}

/** An average can move with the bulk or with the tail. Both are tested, so the p-value is doubled. */
export function testShiftOrTail(before: readonly number[], after: readonly number[]): TestResult {
  const [shift, tail] = [testShift(before, after), testTail(before, after)]
  const { p, direction } = shift.p <= tail.p ? shift : tail
  return { p: Math.min(1, 2 * p), direction }
}

/** Holm's method: the tests that stand when the chance of any false one among them is held to `level`. */
export function survivors<Test extends { p: number }>(tests: readonly Test[], level: number): Test[] {
  const ascending = tests.toSorted((a, b) => a.p - b.p)
  const firstToFall = ascending.findIndex(({ p }, index) => p > level / (tests.length - index))
  return firstToFall < 0 ? ascending : ascending.slice(0, firstToFall)
}
