import { REASON_CLASSES, type ReasonClass } from '../model/events'
import { Picker } from './segment/picker'
import { asNumber, type EventCursor } from './event-cursor'
import { classOfStatus, classOfText } from './reason-class'
import type { InstructionRow } from './row'

const CAUSE = new Picker(['error', 'reason', 'cancelReason', 'reasonClass'])
const FRONT_CPU = new Picker(['timestamps', 'retryCount'])

export function foldRollback(row: InstructionRow, event: EventCursor): void {
  if (row.rolledBackAt !== null) return
  const [error, reason, , given] = event.payload(CAUSE)
  row.rolledBackAt = event.time
  row.rollbackReason = event.message(reason)
  if (row.end !== null && row.status !== 'committed') return
  row.error = event.message(error)
  row.reasonClass = classify(row, given) ?? classOfText(row.rollbackReason) ?? 'other'
}

export function foldEnd(
  row: InstructionRow,
  event: EventCursor,
  status: 'committed' | 'failed' | 'cancelled',
): void {
  row.end = event.time
  row.status = status
  if (event.stage === 'IF') row.hasStages = true
  foldFrontCpuTimes(row, event)

  if (status === 'committed') {
    // `front-cpu` logs a commit that threw as committed, after rolling it back.
    if (row.rolledBackAt !== null && row.reasonClass === 'other') row.reasonClass = 'commit-error'
    return
  }
  const [error, reason, cancelReason, given] = event.payload(CAUSE)
  row.error = event.message(error ?? reason ?? cancelReason) ?? row.error
  const found = classify(row, given) ?? row.reasonClass ?? 'other'
  const isGivenOrSuperseded = found === given || found === 'superseded'
  row.reasonClass = status === 'cancelled' && !isGivenOrSuperseded ? 'cancelled' : found
}

function classify(row: InstructionRow, given: unknown): ReasonClass | null {
  const stated = REASON_CLASSES.find((name) => name === given) ?? classOfText(row.error)
  if (stated) return stated
  const failed = row.requests.findLast(({ status, error }) => error !== null || (status ?? 0) >= 400)
  return failed ? (classOfStatus(failed.status ?? 0) ?? 'network') : null
}

/** `front-cpu` tells stage times only on the ending event. Its SCH is the moment of issue. */
function foldFrontCpuTimes(row: InstructionRow, event: EventCursor): void {
  const [timestamps, retryCount] = event.payload(FRONT_CPU)
  row.retryCount = asNumber(retryCount) ?? row.retryCount
  if (typeof timestamps !== 'object' || timestamps === null) return
  const { IF, SCH, EX, RES, WB } = timestamps as Record<string, unknown>
  if (asNumber(IF) === null) return
  row.hasStages = true
  row.scheduledAt ??= asNumber(IF)
  row.issuedAt ??= asNumber(SCH)
  row.executingAt ??= asNumber(EX) ?? asNumber(SCH)
  row.settledAt ??= asNumber(RES)
  row.writeBackAt ??= asNumber(WB)
}
