// What a hunt proved, as its recording holds it. Its text is redacted, and it has no pictures.
import type { CallSource } from './call-source'

export const WAYS = ['late', 'early', 'swapped', 'twice', 'failed'] as const
export type Way = (typeof WAYS)[number]

export const HUNT_KINDS = [
  'race',
  'double-submit',
  'false-success',
  'unhandled-failure',
  'dropped-input',
] as const
export type HuntKind = (typeof HUNT_KINDS)[number]

/** A line of how a run ended: of its ARIA snapshot, or a write or an error. */
export interface ScreenLine {
  text: string
  /** The other run did not end with it. */
  differs?: boolean
}

export interface Proof {
  kind: HuntKind
  severity: 'error' | 'warning'
  way: Way
  /** One English sentence. */
  summary: string
  /** The request that was held, repeated or failed, such as `GET /orders?page=2`. */
  request?: string
  /** The fewest steps that show it, in words. */
  steps: string[]
  /** Indexes into `steps`: the one that was hurried or failed, and the last that came before it had ended. */
  changed: { step: number; until: number }
  patient: ScreenLine[]
  hurried: ScreenLine[]
  /** The app's line, then its callers. */
  lines: CallSource[]
}
