import type { RootRow } from '../../recording/app-rows'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import { contains, type TimeRange } from '../../recording/scope'
import { Field } from '../../recording/segment/format'
import { Picker } from '../../recording/segment/picker'

const ROOT_ID = new Picker(['rootId'])
const NEEDED = new Map<string, 'by root' | 'by time' | 'always'>([
  ['root.started', 'by root'],
  ['root.idle', 'by root'],
  ['root.timed', 'by root'],
  ['root.threw', 'by root'],
  ['state.write', 'by root'],
  ['frame.long', 'by time'],
  ['state.unmounted', 'by time'],
  ['source.skipped', 'by time'],
  ['hunt.proved', 'by time'],
  ['source.status', 'always'],
  ['provoke.changed', 'always'],
])

export const isAlwaysNeeded = (eventType: string): boolean => NEEDED.get(eventType) === 'always'

/** The events of no instruction without which a part of a recording would be judged otherwise. */
export function contextEvents(data: RecordingData, roots: readonly RootRow[], range?: TimeRange): Position[] {
  const rootIds = new Set<unknown>(roots.map(({ id }) => id))
  const positions: Position[] = []
  data.table.forEachSegment(undefined, (segment, first) => {
    const { kinds, times } = segment.columns
    const needs = segment.kinds.map(({ type }) => NEEDED.get(type))
    if (!needs.some(Boolean)) return
    for (let index = 0; index < segment.count; index++) {
      const need = needs[kinds[index]]
      if (!need || data.rowAt(first + index)) continue
      if (need === 'by time' && !(range && contains(range, times[index]))) continue
      if (need === 'by root' && !rootIds.has(segment.pick(index, Field.Payload, ROOT_ID)[0])) continue
      positions.push(first + index)
    }
  })
  return positions
}
