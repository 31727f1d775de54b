import { InstructionStatus, TIMED_STAGES } from '../model/events'
import { NETWORK_PHASES, type NetworkPhase } from '../model/trace-event'
import words from '../words/en/checks'
import { fieldsWith, type QueriedFieldName } from '../recording/instruction-fields'

export type FieldKind = 'text' | 'choice' | 'duration' | 'count' | 'http' | 'time'

export interface FieldDefinition {
  kind: FieldKind
  choices?: readonly string[]
}

const choice = (...choices: string[]): FieldDefinition => ({ kind: 'choice', choices })

/** These fields test more than one value of an instruction, so each has a test of its own. */
const COMPOUND_FIELDS = {
  status: choice(...Object.values(InstructionStatus), 'inflight', 'interrupted', 'partial'),
  root: { kind: 'text' },
  place: { kind: 'text' },
  finding: choice(...Object.keys(words.kind), 'error', 'warning'),
  optimistic: choice('true', 'false'),
  provoked: choice('true', 'false'),
  stage: choice(...TIMED_STAGES, 'INT'),
  event: { kind: 'text' },
  wait: { kind: 'duration' },
  http: { kind: 'http' },
  url: { kind: 'text' },
  after: { kind: 'time' },
  before: { kind: 'time' },
} satisfies Record<string, FieldDefinition>

export type PhaseField = `phase.${Lowercase<NetworkPhase>}`
export type FieldName = QueriedFieldName | keyof typeof COMPOUND_FIELDS | PhaseField

export const phaseField = (phase: NetworkPhase): PhaseField => `phase.${phase.toLowerCase()}` as PhaseField

export const FIELDS = {
  ...Object.fromEntries(
    fieldsWith('inQueries').map(([name, { format, choices }]) => [name, { kind: format, choices }]),
  ),
  ...COMPOUND_FIELDS,
  ...Object.fromEntries(NETWORK_PHASES.map((phase) => [phaseField(phase), { kind: 'duration' }])),
} as Record<FieldName, FieldDefinition>

export const FIELD_NAMES = [...new Set(['type', 'status', ...Object.keys(FIELDS)])] as FieldName[]

export function fieldNamed(name: string): FieldName | undefined {
  const lowered = name.normalize('NFKC').toLowerCase()
  return FIELD_NAMES.find((field) => field === lowered)
}

export type Operator = ':' | '>' | '>=' | '<' | '<='

export function operatorsOf(field: FieldName | null): readonly Operator[] {
  const isNumber = field !== null && ['duration', 'count', 'http'].includes(FIELDS[field].kind)
  return isNumber ? ['>', '>=', '<', '<=', ':'] : [':']
}

/** One condition; a query is a list of them, all of which must hold. It is also one row of the form. */
export interface Term {
  field: FieldName | null
  negated: boolean
  operator: Operator
  /** Any one is enough. In text, `*` matches anything; `\*` and `\\` are those characters. */
  values: string[]
}
