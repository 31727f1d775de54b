import type { Milliseconds } from '../../model/clock'
import { NETWORK_PHASES } from '../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { isOnStaleConnection, totalPhaseTime } from '../../recording/request-row'
import { type EndedRow, hasLatency, type InstructionRow } from '../../recording/row'
import type { Fault, Remedy } from '../fault'
import { heldTime } from '../held-time'
import type { Rule } from '../rule'
import { isStatic } from '../traffic'
import { isOpenEnded, SHORTEST_STALL, stallLimit, usualOf } from '../usual'

const FEWEST_OTHERS = 10
const REMEDIES: Partial<Record<string, Remedy>> = {
  QUEUE: 'stalledInQueue',
  READ: 'stalledInBody',
  DECODE: 'stalledInPage',
  DISPATCH: 'stalledInPage',
}

export const stall: Rule = {
  kind: 'stall',
  severity: 'warning',
  lacks: () => undefined,
  overall: {
    isSuspect: (row) => hasLatency(row) && ownTime(row) > SHORTEST_STALL && isToBlame(row),
    judge: (suspects, data) => suspects.flatMap((row) => judge(data, row as EndedRow) ?? []),
  },
}

/** A wait for a lock or a slot is its holder's doing. */
function ownTime({ start, end, resourceWait, slotWait, conflicts }: EndedRow): Milliseconds {
  const forLocks = resourceWait || conflicts.reduce((sum, { waitTime }) => sum + (waitTime ?? 0), 0)
  return end - start - forLocks - (slotWait ?? 0)
}

/** An action may wait for the user or for a timer, and its requests are judged themselves. So is an update that timed out. */
function isToBlame({ kind, requests, reasonClass, rolledBackAt }: InstructionRow): boolean {
  if (reasonClass === 'timeout' && rolledBackAt !== null) return false
  return requests.length > 0 || kind === null || kind === 'dispatch'
}

function judge(data: RecordingData, row: EndedRow): Fault | undefined {
  const usual = data.timed.countOf(row.type) > FEWEST_OTHERS ? usualOf(data, row.type) : null
  if (!usual || ownTime(row) <= stallLimit(usual)) return undefined
  const took = ownTime(row) - heldTime(data, row, row.end)
  const { requests } = row
  if (took <= stallLimit(usual) || isOpenEnded(data, row)) return undefined
  if (requests.length === 1 && isStatic(data, requests[0])) return undefined
  const [phase, phaseTime] = NETWORK_PHASES.map(
    (name) => [name, totalPhaseTime(requests, name) ?? 0] as const,
  ).reduce((a, b) => (b[1] > a[1] ? b : a))
  const isExplained = phaseTime > took / 2
  if (row.kind === 'action' && !isExplained) return undefined
  const wasStale = phase === 'TTFB' && requests.some(({ attempts }) => attempts.some(isOnStaleConnection))
  const remedy = (isExplained ? (wasStale ? 'stalledOnStale' : REMEDIES[phase]) : undefined) ?? 'stalled'
  return {
    variant:
      remedy === 'stalledInPage' || remedy === 'stalledOnStale'
        ? remedy
        : isExplained
          ? 'stalledIn'
          : 'stalled',
    remedy,
    rows: [row],
    resource: row.resources.at(0),
    facts: { took: { ms: took }, usual: { ms: usual.p50 }, phase, phaseTime: { ms: phaseTime } },
    cost: took - usual.p50,
    moments: [
      { row, time: row.start, step: 'began' },
      { row, time: row.start + usual.p50, step: 'overdue' },
      { row, time: row.end, step: 'endedAtLast', fault: true },
    ],
  }
}
