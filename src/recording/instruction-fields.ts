// Each field of an instruction, declared once. Queries, the detail pane, CSV and the exported spans all read this.
import { INSTRUCTION_KINDS } from '../model/app-events'
import { REASON_CLASSES, TIMED_STAGES } from '../model/events'
import { NETWORK_PHASES } from '../model/trace-event'
import { totalPhaseTime } from './request-row'
import { durationOf, type InstructionRow, retriesOf, stagesOf } from './row'

export type FieldValue = string | number | boolean | readonly string[] | null | undefined

export interface InstructionField {
  read(row: InstructionRow): FieldValue
  format: 'text' | 'choice' | 'duration' | 'count' | 'time'
  choices?: readonly string[]
  inQueries?: true
  inDetail?: true
  /** Its column in a CSV file. Columns come in the order of this table, so a new field goes last. */
  column: string
  attribute?: string
}

const durations = <Name extends string>(
  names: readonly Name[],
  read: (row: InstructionRow, name: Name) => FieldValue,
): Record<Name, InstructionField> =>
  Object.fromEntries(
    names.map((name) => [
      name,
      { read: (row) => read(row, name), format: 'duration', column: name } satisfies InstructionField,
    ]),
  ) as Record<string, InstructionField>

const FIELDS = {
  id: {
    read: (row) => row.id,
    format: 'text',
    inQueries: true,
    column: 'instructionId',
    attribute: 'frontcpu.instruction.id',
  },
  type: {
    read: (row) => row.type,
    format: 'text',
    inQueries: true,
    column: 'instructionType',
    attribute: 'frontcpu.instruction.type',
  },
  correlation: {
    read: (row) => row.correlationId || null,
    format: 'text',
    inQueries: true,
    column: 'correlationId',
    attribute: 'frontcpu.correlation.id',
  },
  status: {
    read: (row) => row.status,
    format: 'text',
    column: 'status',
    attribute: 'frontcpu.instruction.status',
  },
  start: { read: (row) => row.start, format: 'time', column: 'start' },
  duration: { read: durationOf, format: 'duration', inQueries: true, column: 'duration' },
  ...durations(TIMED_STAGES, (row, stage) => stagesOf(row)?.[stage]),
  resourceWait: {
    read: (row) => row.resourceWait,
    format: 'duration',
    column: 'resourceWait',
    attribute: 'frontcpu.wait.resource_ms',
  },
  slotWait: {
    read: (row) => row.slotWait,
    format: 'duration',
    column: 'slotWait',
    attribute: 'frontcpu.wait.slot_ms',
  },
  rolledback: {
    read: (row) => row.rolledBackAt !== null,
    format: 'choice',
    choices: ['true', 'false'],
    inQueries: true,
    column: 'rolledBack',
  },
  reason: {
    read: (row) => row.reasonClass,
    format: 'choice',
    choices: REASON_CLASSES,
    inQueries: true,
    column: 'reason',
    attribute: 'frontcpu.reason',
  },
  error: { read: (row) => row.error, format: 'text', column: 'error' },
  retries: {
    read: retriesOf,
    format: 'count',
    inQueries: true,
    column: 'retries',
    attribute: 'frontcpu.retries',
  },
  priority: {
    read: (row) => row.priority,
    format: 'count',
    inDetail: true,
    column: 'priority',
    attribute: 'frontcpu.priority',
  },
  origin: {
    read: (row) => row.origin,
    format: 'choice',
    choices: ['user', 'system', 'sse', 'test'],
    inQueries: true,
    inDetail: true,
    column: 'origin',
    attribute: 'frontcpu.origin',
  },
  resource: {
    read: (row) => row.resources,
    format: 'text',
    inQueries: true,
    inDetail: true,
    column: 'resources',
    attribute: 'frontcpu.resources',
  },
  tag: {
    read: (row) => row.tags,
    format: 'text',
    inQueries: true,
    inDetail: true,
    column: 'tags',
    attribute: 'frontcpu.tags',
  },
  method: { read: (row) => row.requests.at(-1)?.method, format: 'text', column: 'method' },
  url: { read: (row) => row.requests.at(-1)?.url, format: 'text', column: 'url' },
  http: { read: (row) => row.requests.at(-1)?.status, format: 'count', column: 'httpStatus' },
  ...durations(NETWORK_PHASES, (row, phase) => totalPhaseTime(row.requests, phase)),
  kind: {
    read: (row) => row.kind,
    format: 'choice',
    choices: INSTRUCTION_KINDS,
    inQueries: true,
    inDetail: true,
    column: 'kind',
    attribute: 'frontcpu.instruction.kind',
  },
  parent: {
    read: (row) => row.parentId,
    format: 'text',
    column: 'parentId',
    attribute: 'frontcpu.parent.id',
  },
  root: { read: (row) => row.rootId, format: 'text', column: 'rootId', attribute: 'frontcpu.root.id' },
} satisfies Record<string, InstructionField>

export type InstructionFieldName = keyof typeof FIELDS
type NameWith<Flag> = {
  [Name in InstructionFieldName]: (typeof FIELDS)[Name] extends Flag ? Name : never
}[InstructionFieldName]
export type QueriedFieldName = NameWith<{ inQueries: true }>
export type DetailFieldName = NameWith<{ inDetail: true }>

export const INSTRUCTION_FIELDS: Record<InstructionFieldName, InstructionField> = FIELDS

export function fieldsWith(flag: 'inQueries'): [QueriedFieldName, InstructionField][]
export function fieldsWith(flag: 'inDetail'): [DetailFieldName, InstructionField][]
export function fieldsWith(flag: 'inQueries' | 'inDetail'): [string, InstructionField][] {
  return Object.entries(INSTRUCTION_FIELDS).filter(([, field]) => field[flag])
}

export function textsOf(value: FieldValue): readonly string[] {
  if (value === null || value === undefined) return []
  return typeof value === 'object' ? value : [String(value)]
}
