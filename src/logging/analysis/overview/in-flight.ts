import type { Milliseconds } from '../../../model/clock'
import { PipelineStage, type TimedStage, type WaitKind } from '../../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import { openSpanOf } from '../../recording/request-row'
import { currentStage, type InstructionRow } from '../../recording/row'
import type { Scope } from '../../recording/scope'
import { countBy, highest } from '../shared/statistics'

const MOST_ROWS = 5

export interface UnfinishedInstruction {
  id: string
  type: string
  /** Of an interrupted one, the time to its last event. */
  age: Milliseconds
  /** Its page is gone, so it will never end. */
  interrupted: boolean
  stage: TimedStage | null
  /** The network phase that it has been in longest, and for how long. */
  phase: { name: string; length: Milliseconds } | null
  waitingFor: WaitKind | null
  resources: readonly string[]
}

export interface InFlight {
  total: number
  interrupted: number
  /** Oldest first. */
  rows: UnfinishedInstruction[]
  /** INT holds those that wait for their echo, which are in another stage too. */
  stages: { stage: PipelineStage; count: number; commonestType: string | null }[]
}

function describe(data: RecordingData, row: InstructionRow): UnfinishedInstruction {
  const until = data.endOf(row)
  const spans = row.requests.flatMap((request) => openSpanOf(request) ?? [])
  const [span] = highest(spans, 1, ({ phaseSince }) => -phaseSince)
  return {
    id: row.id,
    type: row.type,
    age: until - row.start,
    interrupted: data.isInterrupted(row),
    stage: currentStage(row),
    phase: span ? { name: span.phase, length: Math.max(0, until - span.phaseSince) } : null,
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
  const oldest = (rows: InstructionRow[]): InstructionRow[] => highest(rows, MOST_ROWS, (row) => -row.start)
  // After a reload, what the old page left behind would otherwise sit among the living for ever.
  const listed = oldest(data.state.live ? running : unfinished)
  return {
    total: running.length,
    interrupted: interrupted.length,
    rows: listed.map((row) => describe(data, row)),
    stages: Object.values(PipelineStage).map((stage) => {
      const rows = running.filter((row) => isIn(data, row, stage))
      const types = countBy(rows, (row) => row.type)
      const commonestType = highest(types, 1, ([, count]) => count).at(0)?.[0] ?? null
      return { stage, count: rows.length, commonestType }
    }),
  }
}
