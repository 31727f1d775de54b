import type { Milliseconds } from '../../model/clock'
import { PipelineStage, type TimedStage, type WaitKind } from '../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import { openSpanOf } from '../../recording/request-row'
import { currentStage, type InstructionRow, openPauseOf } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { requestsUnder } from '../instruction/family'
import { nameOfRow, ordinaryKindOf } from '../instruction/shown-bar'
import { type Reach, reachIn } from '../shared/instants'
import { countBy, highest } from '../../model/collections'

const MAX_ROWS = 5

export interface UnfinishedInstruction {
  id: string
  type: string
  name: string
  /** For an interrupted instruction, this runs only until its page went. */
  age: Milliseconds
  interrupted: boolean
  stage: TimedStage | null
  /** The network phase that it has been in longest, and for how long. */
  phase: { name: string; length: Milliseconds } | null
  /** What holds it back on purpose: a pause, as when offline, or provoking. */
  held: { by: 'pause'; reason: string } | { by: 'provoking' } | null
  /** For how long it has waited for a response of which no phase is known. */
  unanswered: Milliseconds | null
  waitingFor: WaitKind | null
  resources: readonly string[]
}

export interface InFlight {
  total: number
  interrupted: number
  rows: UnfinishedInstruction[]
  /** INT holds those that wait for their echo, which are in another stage too. */
  stages: { stage: PipelineStage; count: number; commonestType: string | null }[]
}

function describe(data: RecordingData, row: InstructionRow, reach: Reach): UnfinishedInstruction {
  const until = reach(row)
  const requests = requestsUnder(data, row).flatMap((sent) => (sent.row.end === null ? sent.request : []))
  const open = requests.filter(({ end }) => end === null)
  const pause = openPauseOf(row)
  const isProvoked = open.some(({ provoked }) => provoked?.delay === null)
  const spans = requests.flatMap((request) => openSpanOf(request) ?? [])
  const [span] = highest(spans, 1, ({ phaseSince }) => -phaseSince)
  return {
    id: row.id,
    type: row.type,
    name: nameOfRow(row),
    age: until - row.start,
    interrupted: data.isInterrupted(row),
    stage: ordinaryKindOf(row) ? null : currentStage(row),
    phase: span ? { name: span.phase, length: Math.max(0, until - span.phaseSince) } : null,
    held: pause ? { by: 'pause', reason: pause.reason } : isProvoked ? { by: 'provoking' } : null,
    unanswered: !span && open.length > 0 ? until - open[0].start : null,
    waitingFor: row.waiting?.kind ?? null,
    resources: (row.conflicts.at(-1)?.resources ?? row.resources).slice(0, 3),
  }
}

function isIn(data: RecordingData, row: InstructionRow, stage: PipelineStage): boolean {
  if (stage !== 'INT') return currentStage(row) === stage
  const isRegistration = (position: number): boolean =>
    data.table.eventType(position) === 'interrupt.registered'
  return row.executingAt !== null && data.positionsOf(row).some(isRegistration)
}

export function inFlightOf(data: RecordingData, scope: Scope): InFlight {
  const unfinished = data.rowsIn(scope).filter((row) => row.end === null && !row.partial)
  const running = unfinished.filter((row) => data.isInFlight(row))
  const interrupted = unfinished.filter((row) => !data.isInFlight(row))
  const oldest = (rows: InstructionRow[]): InstructionRow[] => highest(rows, MAX_ROWS, (row) => -row.start)
  // A live recording lists only what still runs, or what an earlier page left unfinished would stay for ever.
  const listed = oldest(data.state.live ? running : unfinished)
  return {
    total: running.length,
    interrupted: interrupted.length,
    rows: listed.map((row) => describe(data, row, reachIn(data))),
    stages: Object.values(PipelineStage).map((stage) => {
      const rows = running.filter((row) => !ordinaryKindOf(row) && isIn(data, row, stage))
      const types = countBy(rows, (row) => row.type)
      const commonestType = highest(types, 1, ([, count]) => count).at(0)?.[0] ?? null
      return { stage, count: rows.length, commonestType }
    }),
  }
}
