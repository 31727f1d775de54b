import type { Milliseconds } from '../../model/clock'
import { distributionOf } from '../../model/statistics'
import { survivors, type TestResult, testShare, testShift, testShiftOrTail, testTail } from './significance'

/** With fewer values on a side, nothing is tested. */
export const FEWEST_VALUES = 8
/** With enough instructions any change is beyond noise. One below these is still not worth a mark. */
const SMALLEST_RATIO = 0.05
const SMALLEST_DURATION: Milliseconds = 1

/** A duration that changes by this much, and to a multiple of itself, is told even if no test confirms it. */
const NOTABLE_DURATION: Milliseconds = 50
const NOTABLE_TIMES = { median: 2, p95: 4 }
/** So is a rate that changes by this much, if that makes for a few instructions, or by over half. */
const NOTABLE_RATE = 0.25
export const NOTABLE_COUNT = 3

/** One figure on both sides. Lower is better, but for one that is marked as only `changed`. */
export interface FigureDifference {
  before: number | null
  after: number | null
  verdict: 'better' | 'worse' | 'changed' | 'noise' | 'untested'
  /** Before the correction for many comparisons. Null if untested. */
  p: number | null
  /** A large change that rests on too few values for a test to confirm it. */
  rare?: true
}

export type Sides = readonly [before: number[], after: number[]]

/** Differences that are tested together, so that the chance of any false mark among them is bounded. */
export class Family {
  private readonly tests: (TestResult & { difference: FigureDifference; smallest: number })[] = []
  /** Cancelling more may lose work or spare it, so it is neither better nor worse. */
  private readonly neutral = new Set<FigureDifference>()

  get size(): number {
    return this.tests.length
  }

  median(sides: Sides): FigureDifference {
    const difference = this.add(sides, (values) => distributionOf(values)?.p50, SMALLEST_DURATION, testShift)
    return rareIf(difference, isLonger(NOTABLE_TIMES.median))
  }

  p95(sides: Sides): FigureDifference {
    const difference = this.add(sides, (values) => distributionOf(values)?.p95, SMALLEST_DURATION, testTail)
    return rareIf(difference, isLonger(NOTABLE_TIMES.p95))
  }

  average(sides: Sides): FigureDifference {
    return this.add(sides, (values) => distributionOf(values)?.average, SMALLEST_DURATION, testShiftOrTail)
  }

  rate(sides: Sides, isNeutral = false): FigureDifference {
    const difference = this.add(sides, (values) => distributionOf(values)?.average, 0, testShare)
    if (isNeutral) this.neutral.add(difference)
    const least = Math.min(
      0.5,
      Math.max(NOTABLE_RATE, NOTABLE_COUNT / Math.min(sides[0].length, sides[1].length)),
    )
    return rareIf(difference, (low, high) => high - low > least)
  }

  /** Marks the differences that are beyond noise, with at most `level` as the chance that any is not. */
  decide(level: number): void {
    for (const { difference, direction, smallest } of survivors(this.tests, level)) {
      const [before, after] = [difference.before ?? 0, difference.after ?? 0]
      const change = after - before
      const matters = Math.abs(change) >= Math.max(smallest, SMALLEST_RATIO * before)
      if (!matters || Math.sign(change) !== direction) continue
      difference.verdict = this.neutral.has(difference) ? 'changed' : change < 0 ? 'better' : 'worse'
      delete difference.rare
    }
  }

  private add(
    sides: Sides,
    figureOf: (values: number[]) => number | undefined,
    smallest: number,
    test: (before: number[], after: number[]) => TestResult,
  ): FigureDifference {
    const [before, after] = sides.map((values) => figureOf(values) ?? null)
    if (sides.some(({ length }) => length < FEWEST_VALUES))
      return { before, after, verdict: 'untested', p: null }
    const result = test(...sides)
    const difference: FigureDifference = { before, after, verdict: 'noise', p: result.p }
    // A figure that cannot vary, such as a stage that never takes any time, cannot be falsely marked, so it is not
    // counted as a test.
    const [first] = sides[0]
    if (sides.some((values) => values.some((value) => value !== first)))
      this.tests.push({ ...result, difference, smallest })
    return difference
  }
}

export const isLonger =
  (times: number) =>
  (low: Milliseconds, high: Milliseconds): boolean =>
    high >= times * low && high - low >= NOTABLE_DURATION

function rareIf(
  difference: FigureDifference,
  isLarge: (low: number, high: number) => boolean,
): FigureDifference {
  const { before, after } = difference
  if (before !== null && after !== null && isLarge(Math.min(before, after), Math.max(before, after)))
    difference.rare = true
  return difference
}
