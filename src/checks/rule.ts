import type { RootRow } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import type { Contents } from './contents'
import type { Fault, Severity } from './fault'
import type words from '../words/en/checks'

export type FindingKind = keyof typeof words.kind
export type Missing = keyof typeof words.missing

/** What a recording lacks for a check. With `partly` the check still runs, but can miss faults. */
export interface Lack {
  missing: Missing
  partly?: boolean
}

/** A block of a recording. Checks see one at a time, so that a new event costs no scan of the rest. */
export interface Scene {
  data: RecordingData
  /** The instructions being checked, and all that were under way with them or shortly before. */
  rows: readonly InstructionRow[]
  /** Call it where events yet to come could change a verdict: the block is then checked again. */
  later(): undefined
}

type Inspect<Item> = (item: Item) => Fault | Fault[] | undefined

/** Each is quick for what is sound: events and values are read only for suspects. */
export interface Inspectors {
  row?: Inspect<InstructionRow>
  /** For verdicts that change with the time alone. It runs at every question. */
  unfinished?: Inspect<InstructionRow>
  root?: Inspect<RootRow>
}

export interface Rule {
  kind: FindingKind
  severity: Severity
  lacks(contents: Contents): Lack | undefined
  /** Its indexes should be built on first use, through `once`. */
  inspect?(scene: Scene): Inspectors
  /** For verdicts that rest on a whole type: suspects are picked once, and judged together at every question. */
  overall?: {
    isSuspect(row: InstructionRow): boolean
    judge(suspects: readonly InstructionRow[], data: RecordingData): Fault[]
  }
}

export function once<Value>(create: () => Value): () => Value {
  let made: { value: Value } | undefined
  return () => (made ??= { value: create() }).value
}
