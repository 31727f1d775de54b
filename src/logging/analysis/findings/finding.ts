import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { SENTENCES } from './sentences'

/** The most harmful first: wrong data that stays, then work done twice, then lost time. */
export const FINDING_KINDS = [
  'stale-write',
  'clobbered-update',
  'late-success',
  'duplicate-execution',
  'unsafe-retry',
  'stuck',
  'convoy',
] as const
export type FindingKind = (typeof FINDING_KINDS)[number]

/** The form that a fault took. It chooses the sentence and the fix. */
export type Variant = keyof typeof SENTENCES

/** What fills a sentence's placeholders: a name, a count or a duration. */
export type Facts = Record<string, string | number | { ms: Milliseconds }>

export type Step =
  | 'started'
  | 'landed'
  | 'overwrote'
  | 'applied'
  | 'appliedAgain'
  | 'ranAgain'
  | 'ended'
  | 'endedAgain'
  | 'erased'
  | 'sent'
  | 'sentAgain'
  | 'sendFailed'
  | 'timedOut'
  | 'echoed'
  | 'answered'
  | 'acquired'
  | 'queued'
  | 'released'
  | 'overdue'
  | 'stalled'
  | 'unfinished'
  | 'attempted'

/** One step of the evidence. */
export interface EvidenceStep {
  row: InstructionRow
  time: EpochMilliseconds
  step: Step
  /** This is where it went wrong. */
  fault?: true
}

/** One occurrence of a fault. */
export interface Fault {
  variant: Variant
  /** The instruction at fault, then those it harmed. */
  rows: InstructionRow[]
  resource?: string
  facts: Facts
  /** In the order they happened. */
  moments: EvidenceStep[]
  /** The time that was lost, for the faults that cost time. */
  cost?: Milliseconds
  /** It rests on something that was worked out rather than recorded. */
  inferred?: boolean
}

/** What a recording lacks for a check. With `someResources` the check runs, but can miss faults. */
export type Missing =
  'resources' | 'someResources' | 'optimistic' | 'server' | 'requests' | 'retries' | 'waits' | 'lifecycle'

export interface Check {
  missing: Missing | null
  /** The fault of this instruction, if it has one. Quick for a sound one: events are read only for suspects. */
  inspect(row: InstructionRow): Fault | undefined
}

/** Builds the indexes that a check needs. */
export type PrepareCheck = (data: RecordingData) => Check

export const unchecked = (missing: Missing): Check => ({ missing, inspect: () => undefined })
