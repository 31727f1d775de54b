import type { Milliseconds } from '../../model/clock'
import { distributionOf } from '../../model/statistics'
import { survivors, type TestResult, testShare, testShift, testShiftOrTail, testTail } from './significance'

/** With fewer values on a side, nothing is tested. */
export const FEWEST_VALUES = 8
/** With enough instructions any change is beyond noise. One below these is still not worth a mark. */
const SMALLEST_RATIO = 0.05
const SMALLEST_DURATION: Milliseconds = 1

/** A change in a median is worth telling untested if it at least doubles or halves it, and by this much. */
const NOTABLE_DURATION: Milliseconds = 50
const NOTABLE_RATE = 0.5
/** Below this many values a side, even sides that do not overlap may fail the corrected test. */
const FEW_VALUES = 30

/** One figure on both sides. Lower is better for all of them. */
export interface FigureDifference {
  before: number | null
  after: number | null
  verdict: 'better' | 'worse' | 'noise' | 'untested'
  /** Before the correction for many comparisons. Null if untested. */
  p: number | null
  /** A large change among values too few for a test to confirm it. */
  rare?: true
}

export type Sides = readonly [before: number[], after: number[]]

/** Differences that are tested together, so that the chance of any false mark among them is bounded. */
export class Family {
  private readonly tests: (TestResult & { difference: FigureDifference; smallest: number })[] = []

  get size(): number {
    return this.tests.length
  }

  median(sides: Sides): FigureDifference {
    const difference = this.add(sides, (values) => distributionOf(values)?.p50, SMALLEST_DURATION, testShift)
    return markedIfRare(difference, sides, (low, high) => high >= 2 * low && high - low >= NOTABLE_DURATION)
  }

  p95(sides: Sides): FigureDifference {
    return this.add(sides, (values) => distributionOf(values)?.p95, SMALLEST_DURATION, testTail)
  }

  average(sides: Sides): FigureDifference {
    return this.add(sides, (values) => distributionOf(values)?.average, SMALLEST_DURATION, testShiftOrTail)
  }

  rate(sides: Sides): FigureDifference {
    const difference = this.add(sides, (values) => distributionOf(values)?.average, 0, testShare)
    return markedIfRare(difference, sides, (low, high) => high - low > NOTABLE_RATE)
  }

  /** Marks the differences that are beyond noise, with at most `level` as the chance that any is not. */
  decide(level: number): void {
    for (const { difference, direction, smallest } of survivors(this.tests, level)) {
      const [before, after] = [difference.before ?? 0, difference.after ?? 0]
      const change = after - before
      const matters = Math.abs(change) >= Math.max(smallest, SMALLEST_RATIO * before)
      if (matters && Math.sign(change) === direction) difference.verdict = change < 0 ? 'better' : 'worse'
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

function markedIfRare(
  difference: FigureDifference,
  sides: Sides,
  isLarge: (low: number, high: number) => boolean,
): FigureDifference {
  const { before, after, verdict } = difference
  if (before === null || after === null || !isLarge(Math.min(before, after), Math.max(before, after)))
    return difference
  const [lower, higher] = before < after ? sides : [sides[1], sides[0]]
  const isApart = (): boolean =>
    (distributionOf(lower)?.max ?? 0) < higher.reduce((least, one) => Math.min(least, one))
  const areFew = Math.min(lower.length, higher.length) < FEW_VALUES
  if (verdict === 'untested' || (areFew && isApart())) difference.rare = true
  return difference
}
