import type { XAXisComponentOption } from 'echarts'
import type { TimeBuckets } from '../analysis/shared/time-buckets'
import type { TimeRange } from '../recording/scope'
import { formatDuration, formatTime } from './format'

/** A chart's x axis of clock times, which shows milliseconds only on the ticks that have them. */
export function timeAxis({ start, end }: TimeRange): XAXisComponentOption {
  const formatter = (time: number): string => formatTime(time, time % 1000 === 0 ? 's' : 'ms')
  return { type: 'time', min: start, max: end, splitNumber: 4, axisLabel: { formatter } }
}

export function bucketRange({ start, step }: TimeBuckets, first: number, last = first): TimeRange {
  return { start: start + first * step, end: start + (last + 1) * step }
}

export function formatRange({ start, end }: TimeRange): string {
  const precision = start % 1000 === 0 && end % 1000 === 0 ? 's' : 'ms'
  return `${formatTime(start, precision)} – ${formatTime(end, precision)}`
}

/** A bucket's length, which is round: 2 s rather than 2,000 ms. */
export const formatStep = (step: number): string =>
  step >= 1000 && step < 10_000 ? `${step / 1000} s` : formatDuration(step)
