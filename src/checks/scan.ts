import type { EpochMilliseconds } from '../model/clock'
import type { Job } from '../model/job'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import type { Scope } from '../recording/scope'
import { contentsOf } from './contents'
import type { Fault, Severity } from './fault'
import { type VerdictCache, verdictCacheOf } from './verdict-cache'
import type { FindingKind, Lack, Missing } from './rule'
import { provedFaults } from './proofs'
import { RULES } from './rules'

export interface FindingScope extends Scope {
  /** Only faults that began at this instant or later, as after a reload or a hot update. */
  since?: EpochMilliseconds
}

export interface CheckResult {
  kind: FindingKind
  severity: Severity
  ran: 'fully' | 'partly' | 'no'
  missing: Missing | null
  faults: Fault[]
  /** Conflicts that the evidence cannot settle. */
  undecided: Fault[]
}

const LATEST_BLOCKS = 2

/** Runs every check, the most harmful kind first. */
export function scan(data: RecordingData, scope: FindingScope = {}): CheckResult[] {
  const cache = verdictCacheOf(data)
  while (cache.checkNext());
  return resultsOf(data, cache, scope)
}

/**
 * Scans in slices, and hands the results to `use` while their rows are still valid. With `quick` it checks only
 * the latest events and what is unfinished, and tells `use` what share is left.
 */
export function scanInSlices<Result>(
  data: RecordingData,
  { quick, ...scope }: FindingScope & { quick?: boolean },
  job: Job,
  use: (results: CheckResult[], pending: number) => Result,
): Promise<Result> {
  return data.withoutEviction(async () => {
    await job.pause(0)
    let cache = verdictCacheOf(data)
    if (quick) {
      for (const sort of ['row', 'root'] as const)
        for (let turn = 0; turn < LATEST_BLOCKS; turn++) cache.checkNext(sort)
    }
    while (!quick && cache.checkNext()) {
      await job.pause(1 - cache.pending)
      if (!cache.isValid()) cache = verdictCacheOf(data)
    }
    return use(resultsOf(data, cache, scope), cache.pending)
  })
}

function resultsOf(data: RecordingData, cache: VerdictCache, scope: FindingScope): CheckResult[] {
  // One that is due again still has its last verdicts, which a quick answer keeps.
  const blocks = cache.all
  const contents = contentsOf(data, new Set(blocks.flatMap(({ traits }) => traits)))
  const unfinished = cache.faultsOfUnfinished()
  const { range, since = -Infinity } = scope
  const isRowInScope = (row: InstructionRow): boolean =>
    row.start >= since && (!range || (row.start <= range.end && data.endOf(row) >= range.start))
  const isInScope = ({ rows, actors, moments }: Fault): boolean => {
    if (!actors) return isRowInScope(rows[0])
    const times = moments.map(({ time }) => time)
    const [start, end] = [Math.min(...times), Math.max(...times)]
    return start >= since && (!range || (start <= range.end && end >= range.start))
  }

  const results = RULES.map(({ kind, severity, lacks, overall }, number): CheckResult => {
    const found = [...blocks.flatMap(({ faults }) => faults[number] ?? []), ...unfinished[number]]
    const suspects = overall ? blocks.flatMap((block) => block.suspects[number] ?? []) : []
    const all = found.filter(isInScope).concat(overall?.judge(suspects.filter(isRowInScope), data) ?? [])
    const [faults, undecided] = [all.filter((one) => !one.isUndecided), all.filter((one) => one.isUndecided)]
    const doubt = undecided.length > 0 ? UNDECIDED : lossIn(data, since)
    const lack = data.table.length === 0 ? NOTHING : (lacks(contents) ?? doubt)
    const ran = !lack ? 'fully' : lack.partly || faults.length > 0 ? 'partly' : 'no'
    return { kind, severity, ran, missing: lack?.missing ?? null, faults, undecided }
  })
  // The kinds that only a hunt finds are listed only where it found them, and first.
  for (const fault of provedFaults(data).filter(isInScope)) {
    const { kind, severity } = fault.proof
    const result = results.find((one) => one.kind === kind)
    if (!result)
      results.unshift({ kind, severity, ran: 'fully', missing: null, faults: [fault], undecided: [] })
    else
      Object.assign(result, { faults: [fault, ...result.faults], ran: result.missing ? 'partly' : 'fully' })
  }
  return results
}

const NOTHING: Lack = { missing: 'events' }
const UNDECIDED: Lack = { missing: 'undecided', partly: true }

function lossIn({ state: { marks } }: RecordingData, since: EpochMilliseconds): Lack | undefined {
  const hasGap = marks.some(({ kind, time }) => kind === 'gap' && time >= since)
  return hasGap ? { missing: 'lostEvents', partly: true } : undefined
}
