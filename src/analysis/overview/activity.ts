import type { Mark, RecordingData } from '../../recording/recording-data'
import type { Scope, TimeRange } from '../../recording/scope'
import { bucketOf, bucketsOver, type TimeBuckets } from '../shared/time-buckets'

const MAX_BUCKETS = 240
const MAX_MARKS = 200

export interface Activity {
  extent: TimeRange
  buckets: TimeBuckets
  started: number[]
  failed: number[]
  marks: Mark[]
}

export function extentOf(data: RecordingData): TimeRange | null {
  return data.table.bounds
}

/** The part of the scope's range that the recording covers; null where they do not meet. */
export function coveredRange(data: RecordingData, { range }: Scope): TimeRange | null {
  const extent = extentOf(data)
  if (!extent || !range) return extent
  const covered = { start: Math.max(extent.start, range.start), end: Math.min(extent.end, range.end) }
  return covered.start <= covered.end ? covered : null
}

export function activityOf(data: RecordingData): Activity | null {
  const extent = extentOf(data)
  if (!extent) return null
  const buckets = bucketsOver(extent, MAX_BUCKETS)
  const started = new Array<number>(buckets.count).fill(0)
  const failed = [...started]
  for (const row of data.rows) {
    const bucket = bucketOf(buckets, row.start)
    started[bucket]++
    if (row.status === 'failed') failed[bucket]++
  }
  return { extent, buckets, started, failed, marks: data.state.marks.slice(-MAX_MARKS) }
}
