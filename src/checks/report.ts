import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Job } from '../model/job'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import { groupBy, highest } from '../model/collections'
import { type Example, exampleOf, groupKeyOf, rootIdsOf, typeOf } from './example'
import { actorsOf, type Fault, type Severity, timeOf, type Variant } from './fault'
import type { FindingKind } from './rule'
import { type CheckResult, type FindingScope, scan, scanInSlices } from './scan'
import { doubtsOf, type Verdict, verdictOf } from './verdict'

export type { Example }

const MAX_GROUPS_OF_A_KIND = 12
const MAX_EXAMPLES = 20
const MAX_LINKED_IDS = 100

/** Faults that one change would fix: the same form, in the same type and at the same line. */
export interface FindingGroup {
  key: string
  kind: FindingKind
  severity: Severity
  variant: Variant
  /** An instruction's or request's type, a place's name, or a root in words. */
  type: string
  callSource: CallSource | null
  count: number
  cost: Milliseconds | null
  latest: EpochMilliseconds
  /** Of the examples' instructions and then of others, up to a limit. */
  instructionIds: string[]
  /** The costliest first, else the latest. */
  examples: Example[]
}

export interface FindingsReport {
  /** On screen a warning counts as a fault. */
  verdict: Verdict
  instructions: number
  total: number
  errors: number
  checks: (Omit<CheckResult, 'faults' | 'undecided'> & { count: number })[]
  groups: FindingGroup[]
  /** Findings in groups beyond the limit. */
  omitted: number
  /** The share of the recording that a quick answer has not checked. Above 0, ask again without `quick`. */
  pending: number
}

export function reportFindings(
  data: RecordingData,
  { examples = MAX_EXAMPLES, ...scope }: FindingScope & { examples?: number; quick?: boolean },
  job: Job,
): Promise<FindingsReport> {
  return scanInSlices(data, scope, job, (results, pending) => {
    const groups = results.flatMap((check) =>
      highest(
        groupBy(check.faults, groupKeyOf),
        MAX_GROUPS_OF_A_KIND,
        ([, same]) => costOf(same) ?? same.length,
      ).map(([key, same]) => groupOf(data, key, check, same, Math.min(examples, MAX_EXAMPLES))),
    )
    const checks = results.map(({ kind, severity, ran, missing, faults }) => ({
      kind,
      severity,
      ran,
      missing,
      count: faults.length,
    }))
    const total = sumOfCounts(checks)
    const errors = results.flatMap(({ severity, faults }) =>
      severity === 'error' ? faults.filter((fault) => !fault.severity) : [],
    )
    return {
      verdict: verdictOf(total, doubtsOf(data, results, scope)),
      instructions: countWhole(data.rowsIn(scope)),
      total,
      errors: errors.length,
      checks,
      groups: groups.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error')),
      omitted: total - sumOfCounts(groups),
      pending,
    }
  })
}

export type Involvement = Pick<FindingGroup, 'key' | 'kind' | 'severity'> & { example: Example }

/** The findings that name an instruction, a root or a place, the most harmful first. `key` is that of their group. */
export function findingsInvolving(data: RecordingData, id: string, limit = MAX_EXAMPLES): Involvement[] {
  const isRoot = data.app.root(id) !== undefined
  const involves = (fault: Fault): boolean =>
    isRoot
      ? rootIdsOf(fault).includes(id)
      : fault.place?.id === id || fault.rows.some((row) => row.id === id || row.parentId === id)
  return scan(data)
    .flatMap((check) => check.faults.filter(involves).map((fault) => ({ check, fault })))
    .slice(0, limit)
    .map(({ check: { kind, severity }, fault }) => ({
      key: groupKeyOf(fault),
      kind,
      severity: fault.severity ?? severity,
      example: exampleOf(data, kind, fault),
    }))
}

const countWhole = (rows: readonly InstructionRow[]): number =>
  rows.reduce((count, row) => count + Number(!row.partial), 0)

const sumOfCounts = (items: { count: number }[]): number => items.reduce((sum, { count }) => sum + count, 0)

const costOf = (faults: Fault[]): Milliseconds | null =>
  faults[0].cost === undefined ? null : faults.reduce((sum, { cost = 0 }) => sum + cost, 0)

function groupOf(
  data: RecordingData,
  key: string,
  { kind, severity }: CheckResult,
  faults: Fault[],
  examples: number,
): FindingGroup {
  const ranked = highest(faults, MAX_LINKED_IDS, (fault) => fault.cost ?? actorsOf(fault)[0].start)
  const ids = new Set(ranked.flatMap(({ rows }) => rows.slice(0, MAX_LINKED_IDS).map(({ id }) => id)))
  const shown = ranked.slice(0, Math.max(1, examples)).map((fault) => exampleOf(data, kind, fault))
  return {
    key,
    kind,
    severity: faults.every((fault) => fault.severity) ? 'warning' : severity,
    variant: faults[0].variant,
    type: typeOf(faults[0]),
    callSource: shown[0].callSource,
    count: faults.length,
    cost: costOf(faults),
    latest: faults.reduce((latest, fault) => Math.max(latest, timeOf(fault)), -Infinity),
    instructionIds: [...ids].slice(0, MAX_LINKED_IDS),
    examples: shown.slice(0, examples),
  }
}
