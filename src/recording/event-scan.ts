import type { Position } from './event-table'
import type { RecordingData } from './recording-data'
import type { TimeRange } from './scope'
import type { Kind } from './segment/kind'
import type { Segment } from './segment/segment'

/** Positions by time; equal times keep their order of arrival. */
export function inTimeOrder({ table }: RecordingData, positions: Position[]): Position[] {
  const times = positions.map((position) => table.time(position))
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
  const wanted = segment.kinds.map(isWanted)
  if (!wanted.includes(true)) return
  const { kinds } = segment.columns
  for (let index = 0; index < kinds.length; index++)
    if (wanted[kinds[index]] && test(index)) found.push(first + index)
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
