import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Proof } from '../model/proof'
import type { PlaceRow, RootRow, WriteRow } from '../recording/app-rows'
import type { InstructionRow } from '../recording/row'
import type words from '../words/en/checks'

export type Severity = 'error' | 'warning'

/** The form that a fault took. It chooses the sentence, and the fix unless the fault names another. */
export type Variant = keyof typeof words.sentence
export type Remedy = keyof typeof words.remedy
export type StepName = keyof typeof words.step

/** What fills the placeholders of a sentence, a step or a fix: a name, a count or a duration. */
export type Facts = Record<string, string | number | { ms: Milliseconds }>

export type Actor = InstructionRow | RootRow

export interface EvidenceStep {
  row: Actor
  time: EpochMilliseconds
  step: StepName
  fault?: true
}

export interface Fault {
  variant: Variant
  remedy?: Remedy
  /** This occurrence is less sure, or less harmful, than its kind. */
  severity?: 'warning'
  /** The evidence cannot settle whether it is a fault. It is then no finding, but a doubt. */
  isUndecided?: boolean
  /** The instruction at fault, then those it harmed. Empty where only a root is to blame. */
  rows: InstructionRow[]
  /** The lanes of the evidence, where they are not `rows`. */
  actors?: Actor[]
  /** Tells it from its kind's other faults, where the first actor's id does not. */
  anchor?: string
  /** What it is grouped under, where that is not the first row's type. */
  type?: string
  resource?: string
  place?: PlaceRow
  /** Two writes to `place`. The one with the older cause came last, and is the fault. */
  race?: { older: WriteRow; newer: WriteRow }
  /** Where that is not the line that started the first row. */
  callSource?: CallSource | null
  facts: Facts
  moments: EvidenceStep[]
  /** The time that was lost, for the faults that cost time. */
  cost?: Milliseconds
  /** It rests on something that was worked out rather than recorded. */
  inferred?: boolean
  /** A hunt showed it by replaying the app. */
  proof?: Proof
}

export const actorsOf = ({ actors, rows }: Fault): Actor[] => actors ?? rows

export const timeOf = ({ moments }: Fault): EpochMilliseconds =>
  (moments.find(({ fault }) => fault) ?? moments[moments.length - 1]).time
