import type { Job } from '../../job'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import { clobberedUpdates } from './clobbered-update'
import { convoys } from './convoy'
import { duplicateExecutions } from './duplicate-execution'
import { type Fault, FINDING_KINDS, type FindingKind, type Missing, type PrepareCheck } from './finding'
import { lateSuccesses } from './late-success'
import { summaryOf } from './sentences'
import { staleWrites } from './stale-write'
import { stuckInstructions } from './stuck'
import { unsafeRetries } from './unsafe-retry'

const CHECKS: Record<FindingKind, PrepareCheck> = {
  'stale-write': staleWrites,
  'clobbered-update': clobberedUpdates,
  'late-success': lateSuccesses,
  'duplicate-execution': duplicateExecutions,
  'unsafe-retry': unsafeRetries,
  stuck: stuckInstructions,
  convoy: convoys,
}

const ROWS_PER_STEP = 256

export interface CheckResult {
  kind: FindingKind
  missing: Missing | null
  /** In the order of the rows. */
  faults: Fault[]
}

/** Runs every check, the most harmful kind first, and yields its progress from 0 to 1. */
function* scan(data: RecordingData, scope: Scope): Generator<number, CheckResult[]> {
  // A copy, as the list of a live recording grows between steps.
  const rows = [...data.rowsIn(scope)]
  const results: CheckResult[] = []
  for (const kind of FINDING_KINDS) {
    const { missing, inspect } = CHECKS[kind](data)
    const faults: Fault[] = []
    for (let index = 0; index < rows.length; index++) {
      if (index % ROWS_PER_STEP === 0) yield (results.length + index / rows.length) / FINDING_KINDS.length
      const fault = inspect(rows[index])
      if (fault) faults.push(fault)
    }
    results.push({ kind, missing, faults })
  }
  return results
}

/** Scans in slices, and hands the results to `use` while their rows are still valid. */
export function scanInSlices<Result>(
  data: RecordingData,
  scope: Scope,
  job: Job,
  use: (results: CheckResult[]) => Result,
): Promise<Result> {
  return data.withoutEviction(async () => {
    let { table } = data
    for (let steps = scan(data, scope); ;) {
      const step = steps.next()
      if (step.done) return use(step.value)
      await job.pause(step.value)
      // It was cleared meanwhile.
      if (data.table !== table) [table, steps] = [data.table, scan(data, scope)]
    }
  })
}

export interface Finding {
  kind: FindingKind
  /** The instruction at fault, then those it harmed. */
  instructionIds: string[]
  resource?: string
  summary: string
}

/** The most harmful kind first; within a kind the costliest, then the earliest. */
export function findingsOf(data: RecordingData): Finding[] {
  const steps = scan(data, {})
  let step = steps.next()
  while (!step.done) step = steps.next()
  return step.value.flatMap(({ kind, faults }) =>
    faults
      .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || a.rows[0].start - b.rows[0].start)
      .map((fault) => ({
        kind,
        instructionIds: fault.rows.map(({ id }) => id),
        ...(fault.resource !== undefined && { resource: fault.resource }),
        summary: summaryOf(fault),
      })),
  )
}
