import type { EpochMilliseconds } from '../../../model/clock'
import { hasSucceeded } from '../../../recording/request-meaning'
import type { InstructionRow } from '../../../recording/row'
import { attemptOutcome } from '../../../recording/request-fate'
import type { Fault } from '../../fault'
import type { Scene } from '../../rule'
import { SHORTEST_STALL } from '../../usual'
import { LIMIT_WITH_NO_USUAL, lastSeen } from './last-seen'

export function leak({ data, later }: Scene, row: InstructionRow, end: EpochMilliseconds): Fault | undefined {
  for (const request of row.requests) {
    const attempt = request.attempts.find(({ terminal }) => terminal === null)
    if (!attempt) continue
    const isOver = !data.isOfLastPage(end)
    // A real request outlives an action that does not await it, and a timeout that does not abort it.
    const mayGoOn = attempt.source === 'measured' && (request.end === null || hasSucceeded(request))
    const isEarly = mayGoOn
      ? lastSeen(data, row) - attempt.start < LIMIT_WITH_NO_USUAL
      : isOver && lastSeen(data, row) - end < SHORTEST_STALL
    const outcome = attemptOutcome(data, row, attempt)
    if ((isEarly || outcome === 'open') && !isOver) later()
    if (isEarly || outcome !== 'leak' || (mayGoOn && request.end !== null)) continue
    return {
      variant: 'leak',
      rows: [row],
      resource: row.resources.at(0),
      facts: { attempt: attempt.number },
      moments: [
        { row, time: attempt.start, step: 'attempted', fault: true },
        { row, time: end, step: 'ended' },
      ],
    }
  }
  return undefined
}
