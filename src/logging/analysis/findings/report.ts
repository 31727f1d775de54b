import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { Job } from '../../job'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { Scope, TimeRange } from '../../recording/scope'
import { groupBy, highest } from '../shared/statistics'
import type { Facts, Fault, FindingKind, Missing, Step, Variant } from './finding'
import { scanInSlices } from './scan'
import { factsOf } from './sentences'

const MAX_GROUPS_OF_A_KIND = 12
const MAX_EXAMPLES = 20
const MAX_LANES = 6
const MAX_LINKED_IDS = 100

/** One instruction in the evidence. It waited from `start` to `acquired`. */
export interface Lane extends TimeRange {
  id: string
  type: string
  acquired: EpochMilliseconds
  ended: boolean
}

export interface Example {
  /** Of the instruction at fault. */
  id: string
  time: EpochMilliseconds
  facts: Facts
  inferred: boolean
  lanes: Lane[]
  omittedLanes: number
  /** In time order. */
  moments: { lane: number; time: EpochMilliseconds; step: Step; fault: boolean }[]
}

/** Faults that one change would fix: the same form, in the same type of instruction. */
export interface FindingGroup {
  key: string
  kind: FindingKind
  variant: Variant
  type: string
  count: number
  cost: Milliseconds | null
  /** Of the examples' instructions and then of others, up to a limit. */
  instructionIds: string[]
  /** The costliest first, else the latest. */
  examples: Example[]
}

export interface FindingsReport {
  instructions: number
  total: number
  checks: { kind: FindingKind; count: number; missing: Missing | null }[]
  /** The most harmful first. */
  groups: FindingGroup[]
  /** Findings in groups beyond the limit. */
  omitted: number
}

export function reportFindings(
  data: RecordingData,
  { examples = MAX_EXAMPLES, ...scope }: Scope & { examples?: number },
  job: Job,
): Promise<FindingsReport> {
  return scanInSlices(data, scope, job, (results) => {
    const groups = results.flatMap(({ kind, faults }) => {
      const alike = groupBy(faults, ({ variant, rows }) => `${variant}:${rows[0].type}`)
      return highest(alike, MAX_GROUPS_OF_A_KIND, ([, same]) => costOf(same) ?? same.length).map(
        ([key, same]) => groupOf(data, { key, kind }, same, Math.min(examples, MAX_EXAMPLES)),
      )
    })
    const checks = results.map(({ kind, missing, faults }) => ({ kind, missing, count: faults.length }))
    const total = sumOfCounts(checks)
    return {
      instructions: data.rowsIn(scope).length,
      total,
      checks,
      groups,
      omitted: total - sumOfCounts(groups),
    }
  })
}

const sumOfCounts = (items: { count: number }[]): number => items.reduce((sum, { count }) => sum + count, 0)

const costOf = (faults: Fault[]): Milliseconds | null =>
  faults[0].cost === undefined ? null : faults.reduce((sum, { cost = 0 }) => sum + cost, 0)

function groupOf(
  data: RecordingData,
  name: Pick<FindingGroup, 'key' | 'kind'>,
  faults: Fault[],
  examples: number,
): FindingGroup {
  const ranked = highest(faults, MAX_LINKED_IDS, ({ cost, rows }) => cost ?? rows[0].start)
  const ids = new Set(ranked.flatMap(({ rows }) => rows.slice(0, MAX_LINKED_IDS).map(({ id }) => id)))
  return {
    ...name,
    variant: faults[0].variant,
    type: faults[0].rows[0].type,
    count: faults.length,
    cost: costOf(faults),
    instructionIds: [...ids].slice(0, MAX_LINKED_IDS),
    examples: ranked.slice(0, examples).map((fault) => exampleOf(data, fault)),
  }
}

function exampleOf(data: RecordingData, fault: Fault): Example {
  const rows = fault.rows.slice(0, MAX_LANES)
  return {
    id: rows[0].id,
    time: rows[0].start,
    facts: factsOf(fault),
    inferred: fault.inferred ?? false,
    lanes: rows.map((row) => laneOf(data, row, fault)),
    omittedLanes: fault.rows.length - rows.length,
    moments: fault.moments
      .map(({ row, time, step, fault = false }) => ({ lane: rows.indexOf(row), time, step, fault }))
      .sort((a, b) => a.time - b.time),
  }
}

function laneOf(data: RecordingData, row: InstructionRow, { moments }: Fault): Lane {
  const lastSeen = moments.find(({ step }) => step === 'unfinished')?.time ?? -Infinity
  const end = row.end ?? Math.max(data.endOf(row), lastSeen)
  const conflict = row.conflicts.at(-1)
  const waitedUntil = row.waiting
    ? end
    : conflict
      ? conflict.start + (conflict.waitTime ?? Infinity)
      : row.start
  const acquired = Math.max(row.start, Math.min(end, row.issuedAt ?? row.executingAt ?? waitedUntil))
  return { id: row.id, type: row.type, start: row.start, acquired, end, ended: row.end !== null }
}
