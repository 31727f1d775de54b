import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Job } from '../../model/job'
import { isProvokedFailure } from '../../recording/provoked-failure'
import type { RecordingData } from '../../recording/recording-data'
import { hasLatency, type InstructionRow, isWhole, type StageTimes, stagesOf } from '../../recording/row'
import { contains, type TimeRange } from '../../recording/scope'
import { byAge } from '../../checks/access'
import { actorsOf, type Fault } from '../../checks/fault'
import type { FindingKind } from '../../checks/finding'
import { scanInSlices } from '../../checks/scan'
import { countBy, entryOf } from '../../model/collections'

export type NamedPart = 'all' | 'first-half' | 'second-half' | 'before-reload' | 'since-reload'

export type RecordingPart = NamedPart | TimeRange

/** What is compared of one instruction. It outlives its recording, which may be let go once it is read. */
export interface Observation {
  type: string
  latency: Milliseconds | null
  failed: boolean | null
  cancelled: boolean | null
  stages: StageTimes | null
  rolledBack: boolean | null
  faults: readonly FindingKind[]
}

export interface ComparedSample {
  range: TimeRange | null
  observations: Observation[]
  checked: FindingKind[]
  /** By type: all that began, and those that have a latency. */
  counts: Map<string, number>
  finished: Map<string, number>
  /** The observations are a sample, and no check has run. */
  isPart: boolean
  provoked: boolean
}

/** This is far below the clock's resolution, and still large enough to change an epoch time. */
const INSTANT: Milliseconds = 0.001

function rangeOf(data: RecordingData, part: RecordingPart): TimeRange | null {
  const { bounds } = data.table
  if (typeof part !== 'string') return part
  if (!bounds || part === 'all') return bounds
  const upTo = (cut: EpochMilliseconds, start = bounds.start): TimeRange => ({ start, end: cut - INSTANT })
  const from = (cut: EpochMilliseconds): TimeRange => ({ start: cut, end: Math.max(cut, bounds.end) })
  const middle = (bounds.start + bounds.end) / 2
  if (part === 'first-half') return upTo(middle)
  if (part === 'second-half') return from(middle)
  const [last, previous] = data.state.marks.filter(({ kind }) => kind === 'reload').reverse()
  if (!last) return null
  return part === 'since-reload' ? from(last.time) : upTo(last.time, previous?.time)
}

const QUICK_ROWS = 500
const GOLDEN_RATIO = 1.618033988749895

/** With `quick`, a large side gives an even sample of its instructions, and no findings. */
export async function sampleOf(
  data: RecordingData,
  part: RecordingPart,
  job: Job,
  quick = false,
): Promise<ComparedSample> {
  const range = rangeOf(data, part)
  const rowsOf = (): InstructionRow[] => (range ? data.rows.filter((row) => contains(range, row.start)) : [])
  const all = rowsOf()
  const provoked = [...data.app.provoked.values()].some(({ start }) => !!range && contains(range, start))
  if (!range || (quick && data.rows.length > 4 * QUICK_ROWS)) {
    // Types may repeat every few rows, so an even stride could sample only one. The golden ratio spreads the picks
    // instead.
    const share = QUICK_ROWS / all.length
    const rows = all.filter((_, index) => (index * GOLDEN_RATIO) % 1 < share).sort(byAge)
    return {
      range,
      ...countsOf(all),
      observations: rows.map((row) => observationOf(data, row, [])),
      checked: [],
      isPart: !!range,
      provoked,
    }
  }
  return scanInSlices(data, { range }, job, (results) => {
    const kindsOf = new Map<InstructionRow | undefined, FindingKind[]>()
    for (const { kind, faults } of results) {
      for (const fault of faults) entryOf(kindsOf, blamedIn(fault), () => []).push(kind)
    }
    const rows = rowsOf().sort(byAge)
    return {
      range,
      ...countsOf(rows),
      observations: rows.map((row) => observationOf(data, row, kindsOf.get(row) ?? [])),
      checked: results.filter(({ ran }) => ran !== 'no').map(({ kind }) => kind),
      isPart: false,
      provoked,
    }
  })
}

function countsOf(rows: InstructionRow[]): Pick<ComparedSample, 'counts' | 'finished'> {
  const typeOf = ({ type }: InstructionRow): string => type
  return { counts: countBy(rows, typeOf), finished: countBy(rows.filter(hasLatency), typeOf) }
}

function blamedIn(fault: Fault): InstructionRow | undefined {
  return (
    fault.rows.at(0) ??
    actorsOf(fault)
      .flatMap((actor) => ('instructions' in actor ? actor.instructions.slice(0, 1) : actor))
      .at(0)
  )
}

function observationOf(
  data: RecordingData,
  row: InstructionRow,
  faults: readonly FindingKind[],
): Observation {
  const isTimed = hasLatency(row)
  return {
    type: row.type,
    latency: isTimed ? row.end - row.start : null,
    failed: isTimed && !isProvokedFailure(data, row) ? row.status === 'failed' : null,
    cancelled: isWhole(row) ? row.status === 'cancelled' : null,
    stages: isTimed && (row.kind ?? 'dispatch') === 'dispatch' ? stagesOf(row) : null,
    rolledBack: row.appliedAt === null ? null : row.rolledBackAt !== null,
    faults,
  }
}
