import type { TimeRange } from '../recording/scope'

const SHORTEST_MS = 1
/** Room beyond the recording's ends, as a share of the window, so that the last bar's label can be read. */
const MARGIN = 0.1

export const lengthOf = ({ start, end }: TimeRange): number => end - start

export const shifted = ({ start, end }: TimeRange, by: number): TimeRange => ({
  start: start + by,
  end: end + by,
})

/** With a margin after it, and no shorter than the deepest zoom. */
export function padded(range: TimeRange, before = 0.01, after = MARGIN): TimeRange {
  const length = Math.max(SHORTEST_MS, lengthOf(range))
  return { start: range.start - length * before, end: range.start + length * (1 + after) }
}

/** `factor` times as long, with the instant `around` where it was on the screen. */
export function zoomed(range: TimeRange, factor: number, around: number): TimeRange {
  const scale = Math.max(factor, SHORTEST_MS / lengthOf(range))
  return { start: around - (around - range.start) * scale, end: around + (range.end - around) * scale }
}

/** Moved, and if need be shortened, so that it does not stray from the recording. */
export function keptWithin(range: TimeRange, extent: TimeRange): TimeRange {
  const whole = padded(extent)
  const length = Math.max(SHORTEST_MS, lengthOf(range))
  if (length >= lengthOf(whole)) return whole
  const start = Math.max(
    extent.start - length * MARGIN,
    Math.min(range.start, extent.end - length * (1 - 2 * MARGIN)),
  )
  return { start, end: start + length }
}

/** Where a stretch of time lies on an axis, as a style. */
export function placeIn(axis: TimeRange, start: number, end: number): { left: string; width: string } {
  const share = (time: number): number =>
    Math.min(1, Math.max(0, (time - axis.start) / (axis.end - axis.start))) * 100
  return { left: `${share(start)}%`, width: `${share(end) - share(start)}%` }
}
