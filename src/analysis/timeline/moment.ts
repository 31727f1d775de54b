import type { EpochMilliseconds } from '../../model/clock'
import type { Lock } from '../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { spansOf } from '../../recording/spans'
import {
  type Activity,
  MAX_TRACED,
  requestRef,
  type RequestRef,
  isWait,
  schedulingOf,
  stretchAt,
} from '../instruction/activities'
import { nameOfRow } from '../instruction/shown-bar'
import { standingAt } from '../state/places'
import { type WriteLine, writeLineOf } from '../story/refs'
import { highest } from '../../model/collections'
import { requestEnd } from '../network/request-time'
import { eventLineAt, type EventLine } from '../shared/event-line'
import { adjacentInstant, reachIn } from '../shared/instants'
import { type InstructionRef, refOf } from '../shared/instruction-bar'
import { blockersOf } from '../../recording/conflict-waits'

const MAX_ITEMS = 40

export interface Entry extends InstructionRef {
  since: EpochMilliseconds
}

/** The oldest few, and how many there are. `recorded` is false if the recording never tells of such things. */
export interface Listing<Item> {
  total: number
  items: Item[]
  recorded: boolean
}

/** The pipeline once everything at `time` has happened. */
export interface Moment {
  time: EpochMilliseconds
  events: Listing<EventLine & InstructionRef>
  queued: Listing<Entry & { activity: Activity; behind: InstructionRef | null }>
  locks: Listing<Entry & { resource: string; shared: boolean; waiters: number }>
  optimistic: Listing<Entry & { resources: readonly string[]; willRollBack: boolean }>
  network: Listing<Entry & { phase: string; request: RequestRef; attempt: number }>
  values: Listing<Entry & { write: WriteLine }>
}

const listing = <Item extends Entry>(items: Item[], recorded: boolean): Listing<Item> => ({
  total: items.length,
  items: highest(items, MAX_ITEMS, ({ since }) => -since),
  recorded,
})

/** A function of the time alone, so that every way of reaching an instant shows the same state. */
export function momentAt(data: RecordingData, { time }: { time: EpochMilliseconds }): Moment {
  const reach = reachIn(data)
  const isActive = (row: InstructionRow): boolean =>
    row.start <= time && (row.end === null ? time <= reach(row) : time < row.end)
  const active = data.rows.filter(isActive)
  const queued = active.flatMap((row) => {
    if ((row.issuedAt ?? Infinity) <= time) return []
    const { activity } = stretchAt(schedulingOf(row, reach(row)), time)
    return isWait(activity)
      ? [{ ...refOf(row), since: Math.min(time, row.scheduledAt ?? row.start), activity, row }]
      : []
  })
  const waiters = new Map<string, number>()
  for (const { activity, row } of queued) {
    for (const resource of activity.kind === 'resource' ? activity.resources : []) {
      waiters.set(lockKey(row, resource), (waiters.get(lockKey(row, resource)) ?? 0) + 1)
    }
  }
  function blockerAt(row: InstructionRow): InstructionRef | null {
    const blocker = blockersOf(row)
      .map((id) => data.row(id))
      .findLast((other) => other && isActive(other))
    return blocker ? refOf(blocker) : null
  }
  const tells = (test: (row: InstructionRow) => boolean): boolean => data.rows.some(test)
  const waiting = listing(
    queued,
    tells((row) => row.scheduledAt !== null || row.conflicts.length > 0),
  )
  const open = listing(
    active.flatMap((row, index) => phasesOf(data, row, time, index < MAX_TRACED)),
    tells((row) => row.requests.length > 0),
  )
  const standing = standingAt(data, time)
  return {
    time,
    events: eventsAt(data, currentInstant(data, time)),
    queued: {
      ...waiting,
      items: waiting.items.map(({ row, ...entry }) => ({ ...entry, behind: blockerAt(row) })),
    },
    locks: listing(
      active.flatMap((row) => locksOf(row, time, waiters)),
      tells((row) => row.resources.length > 0),
    ),
    optimistic: listing(
      active.flatMap((row) => updateOf(row, time)),
      tells((row) => row.appliedAt !== null),
    ),
    network: {
      ...open,
      items: open.items.map((item) => ({
        ...item,
        type: nameOfRow(data.row(item.id) as InstructionRow),
        request: requestRef(item.request),
      })),
    },
    values: {
      total: standing.length,
      items: highest(standing, MAX_ITEMS, (write) => write.time).map((write) => ({
        id: write.place.id,
        type: write.place.name,
        since: write.time,
        write: writeLineOf(data, write),
      })),
      recorded: data.app.places.size > 0,
    },
  }
}

/**
 * Where one step leads from `time`. Events with one timestamp are one step. A step back from between two
 * events undoes the earlier one, so that a step forward restores the same state.
 */
export function stepFrom(
  data: RecordingData,
  { time, direction }: { time: EpochMilliseconds; direction: 1 | -1 },
): EpochMilliseconds {
  const from = direction < 0 ? (currentInstant(data, time) ?? time) : time
  return adjacentInstant(data, from, direction) ?? from
}

function currentInstant(data: RecordingData, time: EpochMilliseconds): EpochMilliseconds | null {
  return data.table.countIn({ start: time, end: time }) > 0 ? time : adjacentInstant(data, time, -1)
}

function eventsAt(data: RecordingData, time: EpochMilliseconds | null): Moment['events'] {
  const positions: number[] = []
  if (time !== null) {
    data.table.forEachSegment({ start: time, end: time }, ({ columns }, first) =>
      columns.times.forEach((each, index) => each === time && positions.push(first + index)),
    )
  }
  const items = positions.slice(0, MAX_ITEMS).map((position) => ({
    ...refOf(data.rowAt(position) ?? { id: '', type: '' }),
    ...eventLineAt(data, position),
  }))
  return { total: positions.length, items, recorded: true }
}

const isShared = ({ mode, strategy }: Lock): boolean =>
  strategy === 'out-of-order' || (strategy === 'read-write' && mode === 'read')

const lockKey = ({ pipeline }: InstructionRow, resource: string): string => `${pipeline} ${resource}`

function locksOf(
  row: InstructionRow,
  time: EpochMilliseconds,
  waiters: Map<string, number>,
): Moment['locks']['items'] {
  const since = row.issuedAt ?? row.executingAt
  if (since === null || since > time) return []
  return row.resources.map((resource) => ({
    ...refOf(row),
    since,
    resource,
    shared: row.locks?.some((lock) => lock.id === resource && isShared(lock)) ?? false,
    waiters: waiters.get(lockKey(row, resource)) ?? 0,
  }))
}

function updateOf(row: InstructionRow, time: EpochMilliseconds): Moment['optimistic']['items'] {
  const { appliedAt, rolledBackAt, resources } = row
  if (appliedAt === null || appliedAt > time || (rolledBackAt ?? Infinity) <= time) return []
  return [
    {
      ...refOf(row),
      since: appliedAt,
      resources: resources.slice(0, MAX_ITEMS),
      willRollBack: rolledBackAt !== null,
    },
  ]
}

function phasesOf(
  data: RecordingData,
  row: InstructionRow,
  time: EpochMilliseconds,
  isTraced: boolean,
): Moment['network']['items'] {
  if (!row.requests.some(({ start }) => start <= time)) return []
  const spans = isTraced && row.requests.length <= MAX_TRACED ? spansOf(data, row) : undefined
  return row.requests.flatMap((request) => {
    const entry = (phase: string, since: EpochMilliseconds, attempt = 1): Moment['network']['items'] => [
      { id: row.id, type: row.type, since, phase, request, attempt },
    ]
    const { provoked, start } = request
    const isOut = start <= time && time < (requestEnd(row, request) ?? Infinity)
    if (isOut && provoked && provoked.start <= time) return entry('PROVOKED', provoked.start)
    const open = request.attempts.flatMap((attempt) =>
      (spans?.get(attempt) ?? [])
        .filter((span) => span.start <= time && time < (span.end ?? Infinity))
        .flatMap((span) => entry(span.phase, span.start, attempt.number)),
    )
    // A browser tells a request's phases only once it is over.
    const isUntold = request.attempts.length === 0 || !spans
    return open.length === 0 && isOut && isUntold ? entry('UNTOLD', start) : open
  })
}
