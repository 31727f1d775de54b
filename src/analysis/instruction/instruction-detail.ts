import type { CallSource, TimedStage } from '../../model/events'
import { type DetailFieldName, fieldsWith, textsOf } from '../../recording/instruction-fields'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { Field } from '../../recording/segment/format'
import { type Activity, layersOf, stagesSeen, stretchAt } from './activities'
import { diagnose, type Diagnosis } from './diagnosis'
import { eventLineAt, type EventLine } from '../shared/event-line'
import { reachIn } from '../shared/instants'
import type { InstructionRef } from '../shared/instruction-bar'
import { type OptimisticChange, optimisticChangeOf } from '../rollbacks/optimistic-change'
import { type RequestTrace, requestTraces } from '../network/request-trace'
import { possibleOwnersIn, type StateChanges, stateChangesOf } from './state-changes'
import { causeOf, type RootRef, type WriteLine, writeLineOf } from '../story/refs'
import { findingsAbout, type ShownFinding } from '../story/shown-findings'
import { nameOfRow, type ShownBar, shownBarOf } from './shown-bar'
import { valueTree, type ValueNode } from './value-tree'

const MAX_EVENTS = 400
const MAX_CORRELATED = 12
const MAX_LABELS = 20
const MAX_LISTED = 30

export interface ReplayStep extends EventLine {
  index: number
  /** What the instruction was doing after it; null once it has ended. */
  activity: Activity | null
}

export interface InstructionDetail {
  diagnosis: Diagnosis
  findings: ShownFinding[]
  root: RootRef | null
  parent: InstructionRef | null
  /** These are the first of the instructions that it started. */
  children: { total: number; bars: ShownBar[] }
  writes: { total: number; lines: WriteLine[] }
  stagesSeen: TimedStage[]
  correlationId: string
  fields: { name: DetailFieldName; values: readonly string[]; isQueried: boolean }[]
  source: CallSource | null
  /** If there are very many requests, these are the slowest. */
  requests: RequestTrace[]
  requestCount: number
  change: OptimisticChange | null
  /** This is null if there is an optimistic update, since `change` then shows the changes. */
  stateChanges: StateChanges | null
  /** For a request that is an instruction only because its owner could not be told. */
  possibleOwners: InstructionRef[]
  values: ValueNode[]
  /** If there are very many events, these are the first and the last. */
  steps: ReplayStep[]
  eventCount: number
  correlated: { total: number; bars: ShownBar[] }
}

export function instructionDetail(data: RecordingData, { id }: { id: string }): InstructionDetail | null {
  const row = data.row(id)
  if (!row) return null
  const reach = reachIn(data)
  const layers = layersOf(data, row, reach(row))
  const positions = data.positionsOf(row)
  const shown = [...positions.keys()].toSpliced(MAX_EVENTS / 2, Math.max(0, positions.length - MAX_EVENTS))
  const { correlationId } = row
  // A correlation id that is a root's own would only list the root's story again.
  const correlated =
    correlationId && correlationId !== row.rootId
      ? data.rows.filter((other) => other.correlationId === correlationId)
      : []
  const first = Math.max(
    0,
    Math.min(correlated.indexOf(row) - MAX_CORRELATED / 2, correlated.length - MAX_CORRELATED),
  )
  const change = optimisticChangeOf(data, row)
  const parent = data.row(row.parentId ?? '')
  const children = data.app.childrenOf(row)
  const writes = data.app.writes.filter(
    (write) => write.within === null && (write.instruction === row || write.afterRequest === row.id),
  )
  return {
    diagnosis: diagnose(data, row, reach, layers),
    findings: findingsAbout(data, { id }),
    root: causeOf(data, row),
    parent: parent ? { id: parent.id, type: nameOfRow(parent) } : null,
    children: {
      total: children.length,
      bars: children.slice(0, MAX_LISTED).map((child) => shownBarOf(data, child, reach(child))),
    },
    writes: {
      total: writes.length,
      lines: writes.slice(0, MAX_LISTED).map((write) => writeLineOf(data, write)),
    },
    stagesSeen: stagesSeen(row),
    correlationId,
    fields: fieldsWith('inDetail').flatMap(([name, { read, inQueries = false }]) => {
      // A priority of 0 is the default, and says nothing.
      const values = textsOf(read(row) || null).slice(0, MAX_LABELS)
      return values.length > 0 ? [{ name, values, isQueried: inQueries }] : []
    }),
    source:
      shown.map((index) => data.table.field(positions[index], Field.CallSource)).find(isCallSource) ?? null,
    requests: requestTraces(data, row),
    requestCount: row.requests.length,
    change,
    stateChanges: change ? null : stateChangesOf(data, row),
    possibleOwners: possibleOwnersIn(data, data.payloadOf(row, 'instruction.created')),
    values: [
      ...valueOf(data, row, 'instruction.created', 'payload'),
      ...valueOf(data, row, 'instruction.committed', 'result'),
    ],
    steps: shown.map((index) => {
      const line = eventLineAt(data, positions[index])
      const over = row.end !== null && line.time >= row.end
      return { ...line, index, activity: over ? null : stretchAt(layers, line.time).activity }
    }),
    eventCount: positions.length,
    correlated: {
      total: correlated.length,
      bars: correlated
        .slice(first, first + MAX_CORRELATED)
        .map((other) => shownBarOf(data, other, reach(other))),
    },
  }
}

export function instructionEvent(
  data: RecordingData,
  { id, index }: { id: string; index: number },
): ValueNode[] {
  const row = data.row(id)
  const position = row && data.positionsOf(row).at(index)
  if (position === undefined) return []
  const { payload, ...fields } = data.event(position)
  return [valueTree(payload, 'payload'), valueTree(fields, 'event')]
}

function valueOf(data: RecordingData, row: InstructionRow, eventType: string, key: string): ValueNode[] {
  const value = (data.payloadOf(row, eventType) as Record<string, unknown> | null | undefined)?.[key]
  return value === undefined ? [] : [valueTree(value, key)]
}

function isCallSource(value: unknown): value is CallSource {
  const { file, line } = (value ?? {}) as Partial<CallSource>
  return typeof file === 'string' && typeof line === 'number'
}
