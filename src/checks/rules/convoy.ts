import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { ResourceWait, InstructionRow } from '../../recording/row'
import { overlap, type TimeRange } from '../../recording/scope'
import { percentile, sorted } from '../../model/statistics'
import { entryOf, firstIndex } from '../../model/collections'
import { acquiredAt, ByResource } from '../access'
import type { Fault } from '../fault'
import { provokedTimeIn } from '../held-time'
import { once, type Rule, type Scene } from '../rule'
import { slotQueues } from './slot-queue'

/** A slow holder keeps its resource this long at least, and this many times as long as is usual there. */
const SHORTEST_HOLD: Milliseconds = 200
const TIMES_THE_USUAL = 5
/** For a resource that nothing else has held yet. */
const SHORTEST_HOLD_WITH_NO_USUAL: Milliseconds = 1_000
const FEWEST_WAITERS = 3
/** Counting stops here, so that one endless queue does not make the check quadratic. */
const MAX_WAITERS = 1_000
/** Counting stops sooner in a queue with more slow holders than this, since each has the same waiters behind it. */
const MANY_HOLDERS = 100

interface Wait extends TimeRange {
  row: InstructionRow
  resources: readonly string[]
}

interface Queue {
  waits: Wait[]
  /** The latest end among the waits up to each. */
  reach: EpochMilliseconds[]
  /** How long those that waited then held it themselves, ascending. */
  holds: Float64Array
}

/** One slow holder made many wait. Equally quick instructions that queue for one resource are load, not a convoy. */
export const convoy: Rule = {
  kind: 'convoy',
  severity: 'warning',
  // An app that was watched whole and took no lock has had no convoy.
  lacks: ({ locks, roots }) => (locks || roots ? undefined : { missing: 'waits' }),
  overall: slotQueues,
  inspect(scene) {
    const judge = once(() => judgeOf(scene))
    const inspect = (row: InstructionRow): Fault | undefined =>
      scene.data.endOf(row) - row.start < SHORTEST_HOLD ? undefined : judge()(row)
    return { row: (row) => (row.end === null ? undefined : inspect(row)), unfinished: inspect }
  },
}

function judgeOf({ data, rows }: Scene): (row: InstructionRow) => Fault | undefined {
  const byResource = new ByResource<Wait>()
  const byBlocker = new Map<string, Wait[]>()
  for (const row of rows) {
    for (const conflict of row.conflicts) {
      const wait = waitOf(data, row, conflict)
      for (const resource of conflict.resources) byResource.add(row, resource, wait)
      for (const blocker of conflict.blockers) entryOf(byBlocker, blocker, () => []).push(wait)
    }
  }
  byResource.sort((a, b) => a.start - b.start)

  const queues = new Map<Wait[], Queue>()
  function queueFor(holder: InstructionRow, resource: string): Queue | undefined {
    const waits = byResource.get(holder, resource)
    return waits && entryOf(queues, waits, () => queueOf(data, waits))
  }

  /** Those that queued for what it held, and whoever they blocked in turn, while it held it. */
  function waitsBehind(holder: InstructionRow, hold: TimeRange, held: Queue[], most: number): Set<Wait> {
    const found = new Set<Wait>()
    const consider = (wait: Wait): void => {
      if (found.size <= most && wait.row !== holder && overlap(hold, wait.start, wait.end) > 0)
        found.add(wait)
    }
    for (const { waits, reach } of held) {
      const first = firstIndex(reach, (end) => end > hold.start)
      const last = Math.min(
        firstIndex(waits, ({ start }) => start >= hold.end),
        first + 10 * most,
      )
      for (let index = first; index < last && found.size <= most; index++) consider(waits[index])
    }
    byBlocker.get(holder.id)?.forEach(consider)
    for (const { row } of found) if (found.size <= most) byBlocker.get(row.id)?.forEach(consider)
    return found
  }

  return (row) => {
    const hold = holdOf(data, row)
    if (!hold || hold.end - hold.start < SHORTEST_HOLD) return undefined
    // Where only the waiters' events name the resource, the holder is known from them.
    const resources = row.resources.length > 0 ? row.resources : (byBlocker.get(row.id)?.[0].resources ?? [])
    const held = resources.flatMap((resource) => queueFor(row, resource) ?? [])
    // Provoking may be all that made it slow.
    const own = { start: hold.start + provokedTimeIn(data, hold), end: hold.end }
    if (own.end - own.start < SHORTEST_HOLD) return undefined
    const isSlow =
      held.length > 0 ? held.some((queue) => isSlowFor(own, queue)) : byBlocker.has(row.id) && isSlowFor(own)
    if (!isSlow) return undefined
    const isCrowded = held.some(({ holds }) => holds[holds.length - MANY_HOLDERS] >= SHORTEST_HOLD)
    const most = isCrowded ? MANY_HOLDERS : MAX_WAITERS
    return describe(row, hold, [...waitsBehind(row, hold, held, most)], resources, most)
  }
}

function isSlowFor({ start, end }: TimeRange, queue?: Queue): boolean {
  if (!queue?.holds.length) return end - start >= SHORTEST_HOLD_WITH_NO_USUAL
  return end - start >= TIMES_THE_USUAL * percentile(queue.holds, 0.5)
}

/** Some sources announce a conflict once it is over, so the wait is fitted inside the instruction. */
function waitOf(
  data: RecordingData,
  row: InstructionRow,
  { start, waitTime, resources }: ResourceWait,
): Wait {
  const limit = acquiredAt(row) ?? row.end ?? Infinity
  if (waitTime === null) return { row, resources, start, end: Math.min(limit, data.endOf(row)) }
  const end = Math.min(start + waitTime, Math.max(start, limit))
  return { row, resources, start: Math.max(row.start, end - waitTime), end }
}

function holdOf(data: RecordingData, row: InstructionRow): TimeRange | null {
  const end = data.endOf(row)
  const acquired = acquiredAt(row)
  if (acquired !== null) return { start: acquired, end }
  const conflict = row.conflicts.at(-1)
  if (row.waiting !== null || conflict?.waitTime === null) return null
  if (!conflict) return row.scheduledAt === null ? { start: row.start, end } : null
  return row.status === 'cancelled' ? null : { start: waitOf(data, row, conflict).end, end }
}

function queueOf(data: RecordingData, waits: Wait[]): Queue {
  let latest = -Infinity
  const holds = waits.flatMap(({ row }) => {
    const hold = row.end === null ? null : holdOf(data, row)
    return hold ? [hold.end - hold.start] : []
  })
  return { waits, reach: waits.map(({ end }) => (latest = Math.max(latest, end))), holds: sorted(holds) }
}

function describe(
  holder: InstructionRow,
  hold: TimeRange,
  waits: Wait[],
  held: readonly string[],
  most: number,
): Fault | undefined {
  waits.sort((a, b) => a.start - b.start)
  const waiters = [...new Set(waits.map(({ row }) => row))]
  if (waiters.length < FEWEST_WAITERS) return undefined
  const total = waits.reduce((sum, { start, end }) => sum + overlap(hold, start, end), 0)
  const resource = waits.flatMap(({ resources }) => resources).find((id) => held.includes(id)) ?? held.at(0)
  return {
    variant: waits.length > most ? 'longConvoy' : 'convoy',
    rows: [holder, ...waiters],
    resource,
    facts: {
      resource: resource ?? '?',
      held: { ms: hold.end - hold.start },
      waiters: Math.min(waiters.length, most),
      total: { ms: total },
    },
    cost: total,
    inferred: waiters.some(({ conflicts }) => conflicts.some(({ inferred }) => inferred)),
    moments: [
      { row: holder, time: hold.start, step: 'acquired' },
      { row: waits[0].row, time: Math.max(hold.start, waits[0].start), step: 'queued' },
      { row: holder, time: hold.end, step: holder.end === null ? 'unfinished' : 'released', fault: true },
    ],
  }
}
