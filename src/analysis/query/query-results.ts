import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { type Paging, pageOf } from '../../query/event-filter'
import { queryWait } from '../../query/row-test'
import { selectEvents } from '../../query/select-events'
import {
  type InstructionResult,
  type InstructionSelection,
  resultOf,
  selectInstructions,
} from '../../query/select-instructions'
import type { RecordingData } from '../../recording/recording-data'
import { durationOf } from '../../recording/row'
import { nameOfRow, type OrdinaryKind, ordinaryKindOf } from '../instruction/shown-bar'
import { causeOf, type RootRef } from '../story/refs'
import { keepResult } from './kept-results'
import { percentile, sorted } from '../../model/statistics'
import { isPlainObject, previewOf } from '../../model/value-text'

export interface InstructionListRow extends InstructionResult {
  name: string
  kind: OrdinaryKind | null
  root: RootRef | null
  interrupted: boolean
  rolledBack: boolean
  wait: Milliseconds | null
  /** Its error, else its resources, else its first URL. */
  detail: string
}

export interface EventListRow {
  time: EpochMilliseconds
  eventType: string
  stage: string
  instructionId: string
  instructionType: string
  payload: string
}

export interface InstructionResults {
  /** Names all of this result, for an export. */
  resultId: number
  total: number
  rows: InstructionListRow[]
  /** Of the whole result; null if none has one. */
  p50: Milliseconds | null
  p95: Milliseconds | null
  /** The duration that a full stage bar stands for. */
  scale: Milliseconds | null
}

const MAX_DETAIL = 300

export function instructionResults(
  data: RecordingData,
  args: InstructionSelection & Paging,
): InstructionResults {
  const found = selectInstructions(data, args)
  // As on every other panel, what was cancelled is no part of latency, unless nothing else is listed.
  const ended = found.filter(({ status }) => status === 'committed' || status === 'failed')
  const measured = ended.length > 0 ? ended : found
  const durations = sorted(measured.map(durationOf).filter((duration) => duration !== null))
  const at = (fraction: number): Milliseconds | null =>
    durations.length > 0 ? percentile(durations, fraction) : null
  return {
    resultId: keepResult(data, found),
    total: found.length,
    p50: at(0.5),
    p95: at(0.95),
    scale: at(args.sort === '-duration' ? 1 : 0.99),
    rows: pageOf(found, args).map((row) => ({
      ...resultOf(row),
      name: nameOfRow(row),
      kind: ordinaryKindOf(row),
      root: causeOf(data, row),
      interrupted: data.isInterrupted(row),
      rolledBack: row.rolledBackAt !== null,
      wait: queryWait(data, row),
      detail: (row.error || row.resources.join(', ') || row.requests.at(0)?.url || '').slice(0, MAX_DETAIL),
    })),
  }
}

/** A trace event begins with its ids, which would fill the line, so its phase is moved to the front. */
function phaseFirst(payload: unknown): unknown {
  return isPlainObject(payload) ? { phase: payload.phase, edge: payload.edge, ...payload } : payload
}

export function eventResults(
  data: RecordingData,
  args: InstructionSelection & Paging,
): { total: number; rows: EventListRow[] } {
  const found = selectEvents(data, args)
  if (args.sort === '-start') found.reverse()
  return {
    total: found.length,
    rows: pageOf(found, args).map((position) => {
      const { timestamp, eventType, pipelineStage, instructionId, instructionType, payload } =
        data.event(position)
      return {
        time: timestamp,
        eventType,
        stage: pipelineStage,
        instructionId,
        instructionType,
        payload: previewOf(eventType === 'network.phase' ? phaseFirst(payload) : payload),
      }
    }),
  }
}
