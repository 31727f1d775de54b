import type { EpochMilliseconds } from '../model/clock'

/** Inclusive at both ends. */
export interface TimeRange {
  start: EpochMilliseconds
  end: EpochMilliseconds
}

export interface Scope {
  range?: TimeRange
}

export function contains(range: TimeRange, time: EpochMilliseconds): boolean {
  return time >= range.start && time <= range.end
}

export function overlap(range: TimeRange, start: EpochMilliseconds, end: EpochMilliseconds): number {
  return Math.max(0, Math.min(range.end, end) - Math.max(range.start, start))
}
