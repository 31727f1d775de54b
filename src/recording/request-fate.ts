import type { Milliseconds } from '../model/clock'
import type { RecordingData } from './recording-data'
import type { AttemptRow } from './request-row'
import type { InstructionRow } from './row'

/** Trace events are delivered in a later task, so a terminal may trail its instruction's end. */
const TERMINAL_GRACE: Milliseconds = 1_000

/**
 * With no terminal it is `open` while one can still come. Then it is `interrupted` if its page went first,
 * `incomplete` if events were lost, and else a `leak`. `opaque`: the browser hid how it ended.
 */
export type RequestFate =
  'completed' | 'opaque' | 'failed' | 'cancelled' | 'open' | 'interrupted' | 'leak' | 'incomplete'

const OUTCOME_OF_TERMINAL = { COMPLETED: 'completed', FAILED: 'failed', CANCELED: 'cancelled' } as const

export function unendedOutcome(data: RecordingData, row: InstructionRow, attempt?: AttemptRow): RequestFate {
  const { live, dropped, marks } = data.state
  if (row.end === null ? data.isInFlight(row) : live && data.now() - row.end < TERMINAL_GRACE) return 'open'
  if (dropped > 0 || marks.some(({ kind }) => kind === 'gap')) return 'incomplete'
  if (row.end === null) return 'interrupted'
  // A real request may outlive the action that sent it, and any terminal may be lost with its page.
  const reload = marks.find(({ kind, time }) => kind === 'reload' && time >= (row.end ?? 0))
  return reload && (attempt?.source === 'measured' || reload.time - row.end < TERMINAL_GRACE)
    ? 'interrupted'
    : 'leak'
}

export function attemptOutcome(data: RecordingData, row: InstructionRow, attempt: AttemptRow): RequestFate {
  return attempt.terminal ? OUTCOME_OF_TERMINAL[attempt.terminal] : unendedOutcome(data, row, attempt)
}
