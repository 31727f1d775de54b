import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { InstructionStatus } from '../model/events'
import type { RecordingData } from '../recording/recording-data'
import { durationOf, type InstructionRow, retriesOf, stagesOf, type StageTimes } from '../recording/row'
import type { Scope } from '../recording/scope'
import { type Paging, pageOf } from './event-filter'
import { termsOf } from './query-error'
import { queryWait, rowTest } from './row-test'

const SORT_KEYS = {
  start: (row) => row.start,
  duration: durationOf,
  wait: (row, data) => queryWait(data, row),
  retries: retriesOf,
  type: (row) => row.type,
  status: (row) => row.status,
  id: (row) => row.id,
} satisfies Record<string, (row: InstructionRow, data: RecordingData) => number | string | null>

export type SortKey = keyof typeof SORT_KEYS
/** A leading minus means descending. Unknown values come last either way. */
export type Sort = SortKey | `-${SortKey}`

export interface InstructionSelection extends Scope {
  query?: string
  sort?: Sort
}

export interface InstructionResult {
  instructionId: string
  instructionType: string
  status: InstructionStatus
  start: EpochMilliseconds
  duration: Milliseconds | null
  stages: StageTimes | null
}

function sortRows(data: RecordingData, rows: readonly InstructionRow[], sort: Sort): InstructionRow[] {
  const name = String(sort).replace(/^-/, '')
  if (!Object.hasOwn(SORT_KEYS, name)) {
    const names = Object.keys(SORT_KEYS).join(', ')
    throw new RangeError(
      `Cannot sort by ${JSON.stringify(sort)}. Use one of ${names}, with a "-" before it to descend.`,
    )
  }
  const keys = rows.map((row) => SORT_KEYS[name as SortKey](row, data))
  const direction = sort.startsWith('-') ? -1 : 1
  const compare = (a: number, b: number): number => {
    const left = keys[a]
    const right = keys[b]
    if (left === right) return direction * (a - b)
    if (left === null || right === null) return left === null ? 1 : -1
    return left < right ? -direction : direction
  }
  return rows
    .map((_, index) => index)
    .sort(compare)
    .map((index) => rows[index])
}

export function selectInstructions(data: RecordingData, selection: InstructionSelection): InstructionRow[] {
  const { query = '', sort = 'start' } = selection
  let rows = data.rowsIn(selection)
  for (const term of termsOf(query)) {
    const test = rowTest(data, term)
    rows = rows.filter((row) => test(row) !== term.negated)
  }
  return sortRows(data, rows, sort)
}

export function resultOf(row: InstructionRow): InstructionResult {
  const { id, type, status, start } = row
  return {
    instructionId: id,
    instructionType: type,
    status,
    start,
    duration: durationOf(row),
    stages: stagesOf(row),
  }
}

export function queryInstructions(
  data: RecordingData,
  selection: InstructionSelection & Paging,
): { total: number; rows: InstructionResult[] } {
  const rows = selectInstructions(data, selection)
  return { total: rows.length, rows: pageOf(rows, selection).map(resultOf) }
}
