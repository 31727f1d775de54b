import type { Milliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import {
  describeWait,
  lastBlocker,
  resourcesOf,
  type ConflictWait,
  type WaitRow,
  waitsIn,
  waitTimeOf,
} from './conflict-waits'
import { blockerChain } from './resource-conflicts'
import { leaders } from '../performance/leaders'
import { countBy, entryOf, highest } from '../../model/collections'
import type { InstructionRef } from '../shared/instruction-bar'
import { bucketOf, bucketsOver, type TimeBuckets } from '../shared/time-buckets'

const RANKED_RESOURCES = 50
const HEATMAP_RESOURCES = 10
const HEATMAP_BUCKETS = 60
const NODES_PER_COLUMN = 6

export interface WaitTotals {
  count: number
  /** These three cover the waits that have ended, and are null if none has. */
  total: Milliseconds | null
  average: Milliseconds | null
  longest: Milliseconds | null
}

export interface RankedResource extends WaitTotals {
  resource: string
}

/** One band of the graph: between a resource and a type that waited for it, or one that was waited for. */
export interface ConflictFlow extends WaitTotals {
  side: 'waiter' | 'blocker'
  /** Null stands for all those that have no node of their own. */
  type: string | null
  resource: string | null
}

export interface ConflictSummary {
  /** Whether any instruction names a resource. If none does, there is no telling that there was no conflict. */
  recorded: boolean
  conflicts: number
  inferred: number
  resources: number
  ranking: RankedResource[]
  /** The pair of types that meets most often on the first resource of the ranking. */
  usualPair: { waiter: string; blocker: string } | null
  longest: (WaitRow & { root: InstructionRef | null }) | null
  flows: ConflictFlow[]
  heatmap: TimeBuckets & { rows: { resource: string; counts: number[] }[] }
}

interface Meeting extends ConflictWait {
  resource: string
  blocker: string
}

function totalsOf(waits: readonly ConflictWait[]): WaitTotals {
  let [over, total, longest] = [0, 0, 0]
  for (const { conflict } of waits) {
    if (conflict.waitTime === null) continue
    over++
    total += conflict.waitTime
    longest = Math.max(longest, conflict.waitTime)
  }
  const count = waits.length
  return over > 0
    ? { count, total, average: total / over, longest }
    : { count, total: null, average: null, longest: null }
}

function commonest(
  meetings: readonly Meeting[],
  nameOf: (meeting: Meeting) => string,
  limit: number,
): string[] {
  return highest(countBy(meetings, nameOf), limit, ([, count]) => count).map(([name]) => name)
}

/** However many conflicts there are, the graph keeps a few nodes a column, and one more for the rest. */
function flowsOf(meetings: readonly Meeting[], resources: readonly string[]): ConflictFlow[] {
  const sides = { waiter: ({ row }: Meeting) => row.type, blocker: ({ blocker }: Meeting) => blocker }
  return (['waiter', 'blocker'] as const).flatMap((side) => {
    const typeOf = sides[side]
    const types = commonest(meetings, typeOf, NODES_PER_COLUMN)
    const bands = new Map<number, Meeting[]>()
    for (const meeting of meetings) {
      const key = (types.indexOf(typeOf(meeting)) + 1) * 100 + resources.indexOf(meeting.resource) + 1
      entryOf(bands, key, () => []).push(meeting)
    }
    return [...bands].map(([key, band]) => ({
      side,
      type: types[Math.floor(key / 100) - 1] ?? null,
      resource: resources[(key % 100) - 1] ?? null,
      ...totalsOf(band),
    }))
  })
}

function usualPairOf(meetings: readonly Meeting[]): ConflictSummary['usualPair'] {
  const pairOf = ({ row, blocker }: Meeting): string => `${row.type}\0${blocker}`
  const [pair] = commonest(meetings, pairOf, 1)
  const example = meetings.find((meeting) => pairOf(meeting) === pair)
  return example?.blocker ? { waiter: example.row.type, blocker: example.blocker } : null
}

function longestOf(data: RecordingData, waits: readonly ConflictWait[]): ConflictSummary['longest'] {
  const wait = highest(waits, 1, (candidate) => waitTimeOf(data, candidate)).at(0)
  if (!wait) return null
  const root = blockerChain(data, wait.row).slice(1).at(-1)
  return { ...describeWait(data, wait), root: root ? { id: root.id, type: root.type } : null }
}

export function conflictSummary(data: RecordingData, scope: Scope): ConflictSummary {
  const waits = waitsIn(data, scope)
  const meetings: Meeting[] = []
  const byResource = new Map<string, Meeting[]>()
  for (const { row, conflict } of waits) {
    for (const resource of resourcesOf(conflict)) {
      const meeting = { row, conflict, resource, blocker: lastBlocker(data, conflict, resource)?.type ?? '' }
      meetings.push(meeting)
      entryOf(byResource, resource, () => []).push(meeting)
    }
  }
  const ranked = leaders(
    [...byResource],
    RANKED_RESOURCES,
    ([, group]) => group.length,
    ([, group]) => totalsOf(group).total ?? 0,
  )
  const buckets = bucketsOver(scope.range ?? data.table.bounds ?? { start: 0, end: 0 }, HEATMAP_BUCKETS)
  const rows = ranked.slice(0, HEATMAP_RESOURCES).map(([resource, group]) => {
    const counts = new Array<number>(buckets.count).fill(0)
    for (const { conflict } of group)
      if (conflict.start >= buckets.start) counts[bucketOf(buckets, conflict.start)]++
    return { resource, counts }
  })
  return {
    recorded: waits.length > 0 || data.rows.some(({ resources, locks }) => resources.length > 0 || locks),
    conflicts: waits.length,
    inferred: waits.filter(({ conflict }) => conflict.inferred).length,
    resources: byResource.size,
    ranking: ranked.map(([resource, group]) => ({ resource, ...totalsOf(group) })),
    usualPair: usualPairOf(ranked.at(0)?.[1] ?? []),
    longest: longestOf(data, waits),
    flows: flowsOf(
      meetings,
      ranked.slice(0, NODES_PER_COLUMN).map(([resource]) => resource),
    ),
    heatmap: { ...buckets, rows },
  }
}
