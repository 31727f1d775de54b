// What a hunt is asked, and what it gives back.
import type { CallSource } from '../model/call-source'
import type { Milliseconds } from '../model/clock'
import type { HuntKind, Way } from '../model/proof'
import type { RedactionRules } from '../redaction/redactor'
import type { Onlooker, PagePool } from './replay/page-pool'

export { HUNT_KINDS, type HuntKind, type Way, WAYS } from '../model/proof'

/** What the hunts of journeys with the same start can share. Its owner closes the pool. */
export interface HuntSeries {
  pool: PagePool
  /** The causes of the faults that have been proved, each with its lines. They are not proved again. */
  proved: Map<string, Set<string>>
}

export interface HuntOptions {
  /** All five by default. */
  ways?: readonly Way[]
  /** The indexes of the steps to hurry or fail. All by default. */
  steps?: readonly number[]
  /** For a journey that is a chain of parts: each step to hurry or fail, with the steps of its own part. */
  scopes?: ReadonlyMap<number, readonly number[]>
  series?: HuntSeries
  /** What is left when this is up is named as not tried. */
  time?: Milliseconds
  /** How many replays run at once. */
  parallel?: number
  seed?: number
  redact?: RedactionRules
  /** Ends the hunt early, with what it has found. */
  signal?: AbortSignal
  onFinding?(finding: HuntFinding): void
  onProgress?(done: number, total: number): void
}

/** The page as one run left it. */
export interface Screen {
  address: string
  /** Its ARIA snapshot. */
  text: string
  /** A PNG, which is not redacted. */
  picture?: Buffer
}

/** A fault that showed in two replays. All its text is redacted. */
export interface HuntFinding {
  kind: HuntKind
  severity: 'error' | 'warning'
  way: Way
  /** Shared by the findings that one change would fix, across journeys too. */
  group: string
  /** One English sentence. */
  summary: string
  /** The request that was held, repeated or failed, such as `GET /orders?page=2`. */
  request?: string
  /** The fewest steps that show it, in words. */
  steps: string[]
  /** Indexes into `steps`: the one that was hurried or failed, and the last that came before it had ended. */
  changed: { step: number; until: number }
  patient: Screen
  hurried: Screen
  /** What only the patient run had, and what only the hurried one had: lines of the screen, writes, errors. */
  difference: { missing: string[]; extra: string[] }
  /** The app's line, then its callers. */
  lines: CallSource[]
  /** The source of a plain Playwright test that fails until the fault is fixed. */
  test: string
  /** Plays the hurried run once more. */
  replay(onlooker: Onlooker): Promise<void>
}

export interface NotTried {
  /** `replay`: the journey did not replay. `tape`: a reply that was needed is unknown. */
  cause: 'replay' | 'time' | 'tape' | 'unsupported' | 'unsteady'
  /** One redacted English sentence that names what was left, and why. */
  text: string
}

/** A journey that did not replay, or was not hunted to the end, says nothing of the races in it. */
export const isInconclusive = ({ notTried }: Pick<HuntResult, 'notTried'>): boolean =>
  notTried.some(({ cause }) => cause === 'replay' || cause === 'time')

export interface HuntResult {
  /** Errors first, and one for each group. */
  findings: HuntFinding[]
  notTried: NotTried[]
  /** How many changes were tried to the end. */
  tried: number
  replays: number
  /** The writes that were not on the tape and were refused, such as `PUT /notes/2`. */
  refused: string[]
}
