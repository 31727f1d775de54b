import type { Position } from './event-table'
import type { RecordingData } from './recording-data'
import type { TimeRange } from './scope'
import type { Kind } from './segment/kind'
import type { Segment } from './segment/segment'

/** Positions by time; equal times keep their order of arrival. */
export function inTimeOrder({ table }: RecordingData, positions: Position[]): Position[] {
  const times = new Float64Array(positions.length)
  let isSorted = true
  for (let index = 0; index < positions.length; index++) {
    times[index] = table.time(positions[index])
    if (index > 0 && (times[index] - times[index - 1] || positions[index] - positions[index - 1]) < 0)
      isSorted = false
  }
  if (isSorted) return positions
  const order = positions
    .map((_, index) => index)
    .sort((a, b) => times[a] - times[b] || positions[a] - positions[b])
  return order.map((index) => positions[index])
}

export function scanSegment(
  segment: Segment,
  first: Position,
  isWanted: (kind: Kind) => boolean,
  test: (index: number) => boolean,
  found: Position[],
): void {
  if (!segment.kinds.some(isWanted)) return
  const wanted = Uint8Array.from(segment.kinds, (kind) => Number(isWanted(kind)))
  const { kinds } = segment.columns
  for (let index = nextWanted(kinds, 0, wanted); index >= 0; index = nextWanted(kinds, index + 1, wanted)) {
    if (test(index)) found.push(first + index)
  }
}

function nextWanted(kinds: Uint16Array, from: number, wanted: Uint8Array): number {
  for (let index = from; index < kinds.length; index++) if (wanted[kinds[index]] === 1) return index
  return -1
}

/** The positions of the events whose type and stage are wanted, in order of arrival. `around` skips whole segments. */
export function filterByKind(
  data: RecordingData,
  isWanted: (eventType: string, stage: string) => boolean,
  around?: TimeRange,
): Position[] {
  const found: Position[] = []
  const isKind = ({ type, stage }: Kind): boolean => isWanted(type, stage)
  data.table.forEachSegment(around, (segment, first) =>
    scanSegment(segment, first, isKind, () => true, found),
  )
  return found
}
