import { entryOf } from '../model/collections'
import type { RecordingData } from './recording-data'
import type { Segment } from './segment/segment'

const countsOfSegment = new WeakMap<Segment, Uint32Array>()

function countKinds({ kinds, columns }: Segment): Uint32Array {
  const counts = new Uint32Array(kinds.length)
  for (const kind of columns.kinds) counts[kind]++
  return counts
}

export function eventCountsOf(data: RecordingData): Map<string, number> {
  const counts = new Map<string, number>()
  for (const segment of data.table.segments) {
    const byKind = entryOf(countsOfSegment, segment, () => countKinds(segment))
    segment.kinds.forEach(({ type }, kind) => counts.set(type, (counts.get(type) ?? 0) + byKind[kind]))
  }
  return counts
}
