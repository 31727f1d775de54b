import type { YAXisComponentOption } from 'echarts'
import type { TimeBuckets } from '../../analysis/shared/time-buckets'
import { formatTime } from '../../ui/format'
import { bucketRange } from '../../ui/time-axis'

export function typeAxis(types: string[]): YAXisComponentOption {
  return {
    type: 'category',
    data: types,
    inverse: true,
    axisLine: { show: false },
    axisLabel: { width: 120, overflow: 'truncate', interval: 0 },
  }
}

export function bucketLabel(buckets: TimeBuckets, index: number): string {
  return formatTime(bucketRange(buckets, index).start, buckets.step < 1000 ? 'ms' : 's')
}
