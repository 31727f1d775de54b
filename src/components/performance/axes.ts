import type { YAXisComponentOption } from 'echarts'
import type { TimeBuckets } from '../../logging/analysis/time-buckets'
import type { TimeRange } from '../../logging/recording/scope'
import { formatTime } from '../../ui/format'

/** Instruction types down the side, the first on top. */
export function typeAxis(types: string[]): YAXisComponentOption {
  return {
    type: 'category',
    data: types,
    inverse: true,
    axisLine: { show: false },
    axisLabel: { width: 120, overflow: 'truncate', interval: 0 },
  }
}

export function bucketRange({ start, step }: TimeBuckets, index: number): TimeRange {
  return { start: start + index * step, end: start + (index + 1) * step }
}

export function bucketLabel(buckets: TimeBuckets, index: number): string {
  return formatTime(bucketRange(buckets, index).start, buckets.step < 1000 ? 'ms' : 's')
}
