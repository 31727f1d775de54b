import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { Job } from '../../job'
import type { RecordingData } from '../../recording/recording-data'
import { hasLatency, type StageTimes, stagesOf } from '../../recording/row'
import { contains, type TimeRange } from '../../recording/scope'
import { byAge } from '../findings/access'
import type { FindingKind } from '../findings/finding'
import { scanInSlices } from '../findings/scan'

export type NamedPart = 'all' | 'first-half' | 'second-half' | 'before-reload' | 'since-reload'

/** Which instructions of a recording a side holds, by when they started. */
export type RecordingPart = NamedPart | TimeRange

/** What is compared of one instruction. It outlives its recording, which may be let go once it is read. */
export interface Observation {
  type: string
  /** Null, as `failed` is, unless it committed or failed. */
  latency: Milliseconds | null
  failed: boolean | null
  stages: StageTimes | null
  /** Null without an optimistic update. */
  rolledBack: boolean | null
  faults: readonly FindingKind[]
}

export interface ComparedSample {
  /** Null if the recording has no such part. */
  range: TimeRange | null
  /** In order of dispatch. */
  observations: Observation[]
  /** The kinds of finding that the recording has the data for. */
  checked: FindingKind[]
}

/** Far below the clock's resolution, and still told apart at the size of epoch times. */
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

export function sampleOf(data: RecordingData, part: RecordingPart, job: Job): Promise<ComparedSample> {
  const range = rangeOf(data, part)
  if (!range) return Promise.resolve({ range, observations: [], checked: [] })
  return scanInSlices(data, { range }, job, (results) => {
    const kindsOf = new Map<string, FindingKind[]>()
    for (const { kind, faults } of results) {
      for (const { rows } of faults) kindsOf.set(rows[0].id, [...(kindsOf.get(rows[0].id) ?? []), kind])
    }
    const rows = data.rows.filter((row) => !row.partial && contains(range, row.start)).sort(byAge)
    const observations = rows.map((row): Observation => {
      const isTimed = hasLatency(row)
      return {
        type: row.type,
        latency: isTimed ? row.end - row.start : null,
        failed: isTimed ? row.status === 'failed' : null,
        stages: isTimed ? stagesOf(row) : null,
        rolledBack: row.appliedAt === null ? null : row.rolledBackAt !== null,
        faults: kindsOf.get(row.id) ?? [],
      }
    })
    const checked = results.filter(({ missing }) => missing === null || missing === 'someResources')
    return { range, observations, checked: checked.map(({ kind }) => kind) }
  })
}
