import type { EpochMilliseconds } from '../../model/clock'
import type { ReasonClass } from '../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, isOptimistic } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { type OptimisticChange, optimisticChangeOf, wrongValueTime } from './optimistic-change'
import { rankedPage, type Paging } from '../shared/ranked-page'
import { type Distribution, distributionOf } from '../../model/statistics'
import { countBy, groupBy, highest } from '../../model/collections'
import { bucketsOver, sortIntoBuckets, type TimeBuckets } from '../shared/time-buckets'

const MAX_TYPES = 50
const BUCKETS = 40
const FIELDS_IN_A_LIST = 1
const FIELDS_IN_AN_EXAMPLE = 6
/** An update that changed nothing visible makes a poor example, so the next longest is tried. */
const CANDIDATE_EXAMPLES = 10
const MAX_ERROR_LENGTH = 300

export interface RollbackCounts {
  applied: number
  rollbacks: number
  reasons: { reason: ReasonClass; count: number }[]
}

export interface RollbackRow {
  instructionId: string
  instructionType: string
  rolledBackAt: EpochMilliseconds
  reason: ReasonClass
  error: string | null
  change: OptimisticChange | null
}

export interface RollbackSummary extends RollbackCounts {
  /** Whether the recording has any optimistic update, in the scope or out of it. */
  recorded: boolean
  wrongFor: Distribution | null
  types: (RollbackCounts & { type: string })[]
  overTime: TimeBuckets & { buckets: RollbackCounts[] }
  /** Of the first type's rollbacks for its commonest reason, the one that was on screen the longest. */
  example: RollbackRow | null
}

const isRolledBack = (row: InstructionRow): boolean => row.rolledBackAt !== null
const reasonOf = (row: InstructionRow): ReasonClass => row.reasonClass ?? 'other'

function countsOf(optimistic: readonly InstructionRow[]): RollbackCounts {
  const rolledBack = optimistic.filter(isRolledBack)
  const reasons = [...countBy(rolledBack, reasonOf)].map(([reason, count]) => ({ reason, count }))
  return {
    applied: optimistic.length,
    rollbacks: rolledBack.length,
    reasons: reasons.sort((a, b) => b.count - a.count),
  }
}

function describe(data: RecordingData, row: InstructionRow, fields: number): RollbackRow {
  return {
    instructionId: row.id,
    instructionType: row.type,
    rolledBackAt: row.rolledBackAt ?? NaN,
    reason: reasonOf(row),
    error:
      ((row.updateInferred ? null : row.error) ?? row.rollbackReason)?.slice(0, MAX_ERROR_LENGTH) ?? null,
    change: optimisticChangeOf(data, row, fields),
  }
}

function exampleOf(
  data: RecordingData,
  rolledBack: readonly InstructionRow[],
  top?: RollbackSummary['types'][number],
): RollbackRow | null {
  const isTypical = (row: InstructionRow): boolean =>
    row.type === top?.type && reasonOf(row) === top.reasons[0].reason
  const longest = highest(rolledBack, CANDIDATE_EXAMPLES, (row) =>
    isTypical(row) ? (wrongValueTime(row) ?? 0) : null,
  )
  const candidates = longest.map((row) => describe(data, row, FIELDS_IN_AN_EXAMPLE))
  return candidates.find(({ change }) => change?.fields.length) ?? candidates.at(0) ?? null
}

export function rollbackSummary(data: RecordingData, scope: Scope): RollbackSummary {
  const optimistic = data.rowsIn(scope).filter(isOptimistic)
  const rolledBack = optimistic.filter(isRolledBack)
  const types = [...groupBy(optimistic, (row) => row.type)]
    .map(([type, rows]) => ({ type, ...countsOf(rows) }))
    .sort((a, b) => b.rollbacks - a.rollbacks || a.applied - b.applied)
    .slice(0, MAX_TYPES)
  const buckets = bucketsOver(scope.range ?? data.table.bounds ?? { start: 0, end: 0 }, BUCKETS)
  return {
    ...countsOf(optimistic),
    recorded: optimistic.length > 0 || data.rows.some(isOptimistic),
    wrongFor: distributionOf(rolledBack.map(wrongValueTime).filter((time) => time !== null)),
    types,
    overTime: {
      ...buckets,
      buckets: sortIntoBuckets(buckets, optimistic, (row) => row.start).map(countsOf),
    },
    example: exampleOf(data, rolledBack, types.at(0)),
  }
}

export interface RollbackListOptions {
  type?: string
  reason?: string
  order?: 'newest' | 'longest'
  /** Leave out what was rolled back after the range's end, so that a held list stands still. */
  asOfRangeEnd?: boolean
}

export function rollbackList(
  data: RecordingData,
  args: Scope & Paging & RollbackListOptions,
): { total: number; rows: RollbackRow[] } {
  const { type, reason, order, range } = args
  const until = args.asOfRangeEnd && range ? range.end : Infinity
  const rows = data
    .rowsIn(args)
    .filter((row) => row.rolledBackAt !== null && row.rolledBackAt <= until && !row.partial)
    .filter((row) => (type ?? row.type) === row.type && (reason ?? reasonOf(row)) === reasonOf(row))
  return rankedPage(
    rows,
    args,
    (row) => (order === 'longest' ? wrongValueTime(row) : row.rolledBackAt) ?? -1,
    (row) => describe(data, row, FIELDS_IN_A_LIST),
  )
}
