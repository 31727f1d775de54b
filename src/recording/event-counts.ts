import type { RecordingData } from './recording-data'
import type { Segment } from './segment/segment'

const countsOfSegment = new WeakMap<Segment, [string, number][]>()

function countEventTypes(segment: Segment): [string, number][] {
  let counts = countsOfSegment.get(segment)
  if (!counts) {
    const byKind = tally(segment.columns.kinds, segment.kinds.length)
    counts = segment.kinds.map(({ type }, kind): [string, number] => [type, byKind[kind]])
    countsOfSegment.set(segment, counts)
  }
  return counts
}

function tally(numbers: Uint16Array, limit: number): Uint32Array {
  const counts = new Uint32Array(limit)
  for (let index = 0; index < numbers.length; index++) counts[numbers[index]]++
  return counts
}

export function eventCountsOf(data: RecordingData): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [type, count] of data.table.segments.flatMap(countEventTypes)) {
    counts.set(type, (counts.get(type) ?? 0) + count)
  }
  return counts
}
