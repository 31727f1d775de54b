import type { Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { Scope, TimeRange } from '../../recording/scope'
import type { InstructionRef } from '../shared/instruction-bar'
import { filterWaits, type WaitFilter, waitsIn, waitTimeOf } from './conflict-waits'
import { entryOf, highest } from '../../model/collections'

const MAX_LANES = 5
const [MAX_TRACKS, MAX_OTHER_TRACKS] = [7, 3]
const MAX_BARS = 120
const SHORTEST_WINDOW: Milliseconds = 200
const MARGIN = 0.25

/** An instruction's wait for a resource and its hold on it. Either may be missing. */
export interface LaneBar extends InstructionRef {
  wait: TimeRange | null
  hold: TimeRange | null
  /** Bars that overlap in time lie on different tracks. */
  track: number
}

export interface ResourceLanes {
  window: TimeRange
  focus: InstructionRef
  lanes: { resource: string; tracks: number; bars: LaneBar[] }[]
  omitted: number
}

type Unplaced = Omit<LaneBar, 'track'> & TimeRange

function barOf(data: RecordingData, row: InstructionRow, resource: string): Unplaced | undefined {
  const end = data.endOf(row)
  const conflict = row.conflicts.find(({ resources }) => resources.includes(resource)) ?? row.conflicts.at(0)
  const waitEnd = conflict && (conflict.waitTime === null ? end : conflict.start + conflict.waitTime)
  const wait = conflict && waitEnd !== undefined ? { start: conflict.start, end: waitEnd } : null
  // Where no stages were recorded, an instruction holds its resources from the end of its wait, or its start.
  const heldFrom = row.issuedAt ?? row.executingAt ?? (row.hasStages ? null : (waitEnd ?? row.start))
  const hold = heldFrom !== null && heldFrom <= end ? { start: heldFrom, end } : null
  const [first, last] = [wait ?? hold, hold ?? wait]
  return first && last
    ? { id: row.id, type: row.type, wait, hold, start: first.start, end: last.end }
    : undefined
}

/** Those that `matter` get their tracks first, so that a deep queue never hides the wait in question. */
function place(bars: Unplaced[], matter: ReadonlySet<string>, most: number): LaneBar[] {
  const tracks: Unplaced[][] = []
  const byStart = (a: Unplaced, b: Unplaced): number => a.start - b.start || a.end - b.end
  let placed = 0
  for (const bar of [...bars].sort(
    (a, b) => Number(matter.has(b.id)) - Number(matter.has(a.id)) || byStart(a, b),
  )) {
    const free = tracks.find((track) => track.every(({ start, end }) => end <= bar.start || start >= bar.end))
    if (free) free.push(bar)
    else if (tracks.length < most) tracks.push([bar])
    else continue
    if (++placed === MAX_BARS) break
  }
  return tracks
    .sort((a, b) => byStart(a[0], b[0]))
    .flatMap((track, number) =>
      track.map(({ id, type, wait, hold }) => ({ id, type, wait, hold, track: number })),
    )
}

/** Who held and who waited for each resource around one wait: the longest or the newest that passes the filter. */
export function resourceLanes(
  data: RecordingData,
  args: Scope & WaitFilter & { order?: 'newest' | 'longest' },
): ResourceLanes | null {
  const focus = highest(filterWaits(data, waitsIn(data, args), args), 1, (wait) =>
    args.order === 'newest' ? wait.conflict.start : (waitTimeOf(data, wait) ?? 0),
  ).at(0)
  if (!focus) return null
  const length = waitTimeOf(data, focus) ?? 0
  const margin = Math.max(length * MARGIN, (SHORTEST_WINDOW - length) / 2)
  const window = {
    start: focus.conflict.start - margin / 2,
    end: focus.conflict.start + length + margin * 1.5,
  }

  const users = new Map<string, Set<InstructionRow>>()
  const conflicts = new Map<string, number>()
  for (const row of data.rowsIn({ range: window })) {
    for (const resource of row.resources) entryOf(users, resource, () => new Set()).add(row)
    for (const { resources, blockers } of row.conflicts) {
      for (const resource of resources) {
        conflicts.set(resource, (conflicts.get(resource) ?? 0) + 1)
        // Some sources name a blocker's resources only in the events of those that waited for it.
        const unnamed = blockers
          .flatMap((id) => data.row(id) ?? [])
          .filter((other) => other.resources.length === 0)
        for (const blocker of unnamed) users.get(resource)?.add(blocker)
      }
    }
  }
  const matter = new Set([focus.row.id, ...focus.conflict.blockers])
  let omitted = 0
  const lanes = highest(conflicts, MAX_LANES, ([resource, count]) =>
    focus.conflict.resources.includes(resource) ? Infinity : count,
  ).map(([resource]) => {
    const all = [...(users.get(resource) ?? [])].flatMap((row) => barOf(data, row, resource) ?? [])
    const bars = place(
      all,
      matter,
      focus.conflict.resources.includes(resource) ? MAX_TRACKS : MAX_OTHER_TRACKS,
    )
    omitted += all.length - bars.length
    return { resource, tracks: Math.max(0, ...bars.map(({ track }) => track)) + 1, bars }
  })
  return { window, focus: { id: focus.row.id, type: focus.row.type }, lanes, omitted }
}
