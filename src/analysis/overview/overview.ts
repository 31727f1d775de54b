import type { Milliseconds } from '../../model/clock'
import type { InstructionStatus } from '../../model/events'
import { isProvokedFailure } from '../../recording/provoked-failure'
import type { RecordingData } from '../../recording/recording-data'
import { durationOf, type InstructionRow, isOptimistic, stagesOf, type StageTimes } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { conflictsByResource } from '../conflicts/resource-conflicts'
import { rollbackRateOf } from '../rollbacks/rollback-rate'
import { nameOfRow, type OrdinaryKind, ordinaryKindOf } from '../instruction/shown-bar'
import { averageStages } from '../shared/stage-averages'
import { highest } from '../../model/collections'

const TOP = 5

export interface Totals {
  events: number
  instructions: number
  committed: number
  failed: number
  cancelled: number
  unfinished: number
  rolledBack: number
  /** Their start is missing, so they are in none of the other counts. */
  partial: number
}

export interface SlowInstruction {
  id: string
  type: string
  name: string
  kind: OrdinaryKind | null
  status: InstructionStatus
  rolledBack: boolean
  duration: Milliseconds | null
  stages: StageTimes | null
}

export type RecordedTopic = 'stages' | 'slots' | 'conflicts' | 'optimistic' | 'requests' | 'phases'

export interface Overview {
  totals: Totals
  /** How many of the failures provoking caused. */
  provokedFailures: number
  kinds: { kind: OrdinaryKind; count: number }[]
  averageStages: StageTimes | null
  slowest: SlowInstruction[]
  types: { type: string; count: number }[]
  resources: { resource: string; conflicts: number; averageWait: Milliseconds }[]
  rollbacks: {
    rate: number | null
    types: { type: string; total: number; rollbacks: number; rate: number }[]
  }
  /** This covers the whole recording, whatever the range. */
  missing: RecordedTopic[]
}

const EVIDENCE: [RecordedTopic, (row: InstructionRow) => boolean][] = [
  ['stages', (row) => row.hasStages],
  ['slots', (row) => row.slots !== null],
  ['conflicts', (row) => row.resources.length > 0 || row.conflicts.length > 0],
  ['optimistic', (row) => row.appliedAt !== null || row.rolledBackAt !== null],
  ['requests', (row) => row.requests.length > 0],
  ['phases', (row) => row.requests.some(({ attempts }) => attempts.length > 0)],
]

interface Tally {
  totals: Totals
  types: Map<string, number>
  kinds: Map<OrdinaryKind, number>
  optimistic: InstructionRow[]
  conflicted: InstructionRow[]
}

/** Everything is counted in one pass, because on a large recording reaching each row is most of the cost. */
function tally(rows: readonly InstructionRow[], events: number): Tally {
  const totals = {
    events,
    instructions: 0,
    committed: 0,
    failed: 0,
    cancelled: 0,
    unfinished: 0,
    rolledBack: 0,
    partial: 0,
  }
  const found: Tally = { totals, types: new Map(), kinds: new Map(), optimistic: [], conflicted: [] }
  for (const row of rows) {
    if (row.conflicts.length > 0) found.conflicted.push(row)
    if (row.partial) {
      totals.partial++
      continue
    }
    totals.instructions++
    if (row.status === 'committed') totals.committed++
    else if (row.status === 'failed') totals.failed++
    else if (row.status === 'cancelled') totals.cancelled++
    else totals.unfinished++
    if (row.rolledBackAt !== null) totals.rolledBack++
    if (isOptimistic(row)) found.optimistic.push(row)
    const kind = ordinaryKindOf(row)
    if (kind) found.kinds.set(kind, (found.kinds.get(kind) ?? 0) + 1)
    found.types.set(row.type, (found.types.get(row.type) ?? 0) + 1)
  }
  return found
}

export function overviewOf(data: RecordingData, scope: Scope): Overview {
  const rows = data.rowsIn(scope)
  const events = scope.range ? data.table.countIn(scope.range) : data.table.length
  const { totals, types, kinds, optimistic, conflicted } = tally(rows, events)
  const { totalOptimistic, rollbackRate, byInstructionType } = rollbackRateOf(optimistic)
  const optimisticTypes = Object.entries(byInstructionType).map(([type, rates]) => ({ type, ...rates }))
  return {
    totals,
    provokedFailures:
      data.app.provoked.size > 0
        ? rows.filter((row) => !row.partial && isProvokedFailure(data, row)).length
        : 0,
    kinds: highest(kinds, TOP, ([, count]) => count).map(([kind, count]) => ({ kind, count })),
    averageStages: averageStages(kinds.size > 0 ? rows.filter((row) => !ordinaryKindOf(row)) : rows),
    slowest: highest(rows, TOP, durationOf).map((row) => ({
      id: row.id,
      type: row.type,
      name: nameOfRow(row),
      kind: ordinaryKindOf(row),
      status: row.status,
      rolledBack: row.rolledBackAt !== null,
      duration: durationOf(row),
      stages: ordinaryKindOf(row) ? null : stagesOf(row),
    })),
    types: highest(types, TOP, ([, count]) => count).map(([type, count]) => ({ type, count })),
    resources: conflictsByResource(conflicted)
      .slice(0, TOP)
      .map((hot) => ({ resource: hot.resource, conflicts: hot.conflictCount, averageWait: hot.avgWaitTime })),
    rollbacks: {
      rate: totalOptimistic > 0 ? rollbackRate : null,
      types: highest(optimisticTypes, TOP, ({ rate }) => rate),
    },
    missing: EVIDENCE.filter(([, shows]) => !data.rows.some(shows)).map(([subject]) => subject),
  }
}
