import type { Milliseconds } from '../../model/clock'
import type { ReasonClass } from '../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, retriesOf } from '../../recording/row'
import { Picker } from '../../recording/segment/picker'
import {
  type Activity,
  requestRef,
  type RequestRef,
  MAX_TRACED,
  type Share,
  sharesOf,
  type Stretch,
  stretchAt,
} from './activities'
import { type Blocking, blockingOf } from './blocking'
import { type Crowd, crowding, crowdOf } from './crowd'
import { requestsUnder } from './family'
import { ordinaryKindOf, type ShownBar, shownBarOf } from './shown-bar'
import type { Reach } from '../shared/instants'
import type { InstructionBar, InstructionRef } from '../shared/instruction-bar'
import { performanceOf } from '../shared/latency'
import { wrongValueTime } from '../rollbacks/optimistic-change'

/** A further cause is worth a sentence from this share of the time on. */
const NOTABLE_SHARE = 0.2
const MAX_NAMED = 5
const PROVENANCE = new Picker(['inferred', 'supersededBy', 'reapplied'])

export type Caveat =
  | 'partial'
  | 'no-stages'
  | 'no-phases'
  | 'timing-hidden'
  | 'inferred'
  | 'update-inferred'
  | 'gap'
  | 'ended-twice'

export interface Failure {
  reasonClass: ReasonClass
  message: string | null
  request: (RequestRef & { status: number | null; phase: string | null }) | null
  supersededBy: InstructionRef | null
}

/** Facts only: the page puts them into words, in either language. */
export interface Diagnosis {
  instruction: ShownBar
  median: Milliseconds | null
  /** How many runs the median is of. */
  runs: number
  causes: Share[]
  /** Who had the connections, where a wait for one is among the causes. */
  crowd: Crowd
  retries: number
  /** What it is doing now, or was when its page went away, and for how long. */
  stuck: { activity: Activity; time: Milliseconds } | null
  failure: Failure | null
  rollback: { onScreen: Milliseconds | null; reapplied: InstructionRef[] } | null
  /** Its source tells who waits for whom, so no blocker means that there was none. */
  knowsWaits: boolean
  blocking: Blocking
  caveats: Caveat[]
}

export function diagnose(
  data: RecordingData,
  row: InstructionRow,
  reach: Reach,
  layers: readonly Stretch[],
): Diagnosis {
  const instruction = shownBarOf(data, row, reach(row))
  const { start, end } = instruction
  const last = stretchAt(layers, end)
  const { count, p50 } = performanceOf(data.timed.ofType(row.type))
  const { inferred, supersededBy, reapplied } = provenanceOf(data, row)
  const causes = sharesOf(layers, instruction).filter(
    ({ activity, time }, rank) =>
      activity.kind !== 'unknown' && (rank === 0 || time >= (end - start) * NOTABLE_SHARE),
  )
  const queued = causes.some(({ activity }) => activity.kind === 'phase' && activity.phase === 'QUEUE')
  return {
    instruction,
    median: count > 1 ? p50 : null,
    runs: count,
    causes,
    crowd: queued ? crowdOf(crowding(data, row, layers)) : [],
    retries: retriesOf(row) ?? 0,
    stuck: row.end === null ? { activity: last.activity, time: end - last.start } : null,
    failure: failureOf(data, row, supersededBy),
    rollback: row.rolledBackAt === null ? null : { onScreen: wrongValueTime(row), reapplied },
    knowsWaits: row.resourceWait !== null || row.waiting !== null || row.conflicts.length > 0,
    blocking: blockingOf(data, row, reach),
    caveats: caveatsOf(data, row, instruction, inferred),
  }
}

function failureOf(
  data: RecordingData,
  row: InstructionRow,
  supersededBy: InstructionRef | null,
): Failure | null {
  if (row.status !== 'failed' && row.status !== 'cancelled' && row.rolledBackAt === null) return null
  const failed = requestsUnder(data, row).findLast(
    ({ request }) => request.error !== null || (request.status ?? 0) >= 400,
  )
  const request = failed?.request
  return {
    reasonClass: row.reasonClass ?? failed?.row.reasonClass ?? 'other',
    // An action that catches the error has none of its own.
    message: row.error ?? (row.updateInferred ? request?.error : null) ?? row.rollbackReason,
    request: request
      ? {
          ...requestRef(request),
          status: request.status,
          phase: request.attempts.at(-1)?.failedPhase ?? null,
        }
      : null,
    supersededBy,
  }
}

function provenanceOf(
  data: RecordingData,
  row: InstructionRow,
): { inferred: boolean; supersededBy: InstructionRef | null; reapplied: InstructionRef[] } {
  const refer = (id: unknown): InstructionRef[] =>
    typeof id === 'string' ? [{ id, type: data.row(id)?.type ?? '' }] : []
  const fields = data
    .positionsOf(row)
    .filter(
      (position) =>
        row.requests.length <= MAX_TRACED || !data.table.eventType(position).startsWith('network.'),
    )
    .map((position) => [...data.cursorAt(position).payload(PROVENANCE)])
  return {
    inferred: fields.some(([inferred]) => inferred === true),
    supersededBy: fields.flatMap(([, winner]) => refer(winner)).at(0) ?? null,
    reapplied: fields.flatMap(([, , later]) =>
      Array.isArray(later) ? later.slice(0, MAX_NAMED).flatMap(refer) : [],
    ),
  }
}

function caveatsOf(
  data: RecordingData,
  row: InstructionRow,
  bar: InstructionBar,
  inferred: boolean,
): Caveat[] {
  const attempts = row.requests.flatMap((request) => request.attempts)
  const applies: Record<Caveat, boolean> = {
    partial: row.partial,
    'no-stages': !row.partial && !row.hasStages && !ordinaryKindOf(row),
    'no-phases': row.requests.length > 0 && attempts.length === 0,
    'timing-hidden': attempts.some(({ timingHidden }) => timingHidden),
    inferred,
    'update-inferred': row.updateInferred,
    gap: data.state.marks.some(({ kind, time }) => kind === 'gap' && time >= bar.start && time <= bar.end),
    'ended-twice': row.endings > 1,
  }
  return (Object.keys(applies) as Caveat[]).filter((caveat) => applies[caveat])
}
