import { InstructionStatus, REASON_CLASSES, TIMED_STAGES } from '../../model/events'
import { NETWORK_PHASES, type NetworkPhase } from '../../model/trace-event'

export type FieldKind = 'text' | 'choice' | 'duration' | 'count' | 'http' | 'time'

export interface FieldDefinition {
  kind: FieldKind
  /** All that a `choice` field can be. */
  choices?: readonly string[]
}

const choice = (...choices: string[]): FieldDefinition => ({ kind: 'choice', choices })

const PLAIN_FIELDS = {
  type: { kind: 'text' },
  status: choice(...Object.values(InstructionStatus), 'inflight', 'interrupted', 'partial'),
  stage: choice(...TIMED_STAGES, 'INT'),
  event: { kind: 'text' },
  id: { kind: 'text' },
  correlation: { kind: 'text' },
  resource: { kind: 'text' },
  tag: { kind: 'text' },
  origin: choice('user', 'system', 'sse', 'test'),
  reason: choice(...REASON_CLASSES),
  rolledback: choice('true', 'false'),
  duration: { kind: 'duration' },
  wait: { kind: 'duration' },
  retries: { kind: 'count' },
  http: { kind: 'http' },
  url: { kind: 'text' },
  after: { kind: 'time' },
  before: { kind: 'time' },
} satisfies Record<string, FieldDefinition>

export type PhaseField = `phase.${Lowercase<NetworkPhase>}`
export type FieldName = keyof typeof PLAIN_FIELDS | PhaseField

export const phaseField = (phase: NetworkPhase): PhaseField => `phase.${phase.toLowerCase()}` as PhaseField

export const FIELDS = {
  ...PLAIN_FIELDS,
  ...Object.fromEntries(NETWORK_PHASES.map((phase) => [phaseField(phase), { kind: 'duration' }])),
} as Record<FieldName, FieldDefinition>

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[]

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
  /** Null for words, which search ids, types, errors and URLs. */
  field: FieldName | null
  negated: boolean
  operator: Operator
  /** Any one is enough. In text, `*` matches anything; `\*` and `\\` are those characters. */
  values: string[]
}
