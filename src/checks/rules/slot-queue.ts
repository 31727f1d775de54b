import type { Milliseconds } from '../../model/clock'
import { highest } from '../../model/collections'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { Fault } from '../fault'
import { provokedTimeIn } from '../held-time'
import type { Rule } from '../rule'

/** Under this a wait is not noticed. */
const SHORTEST_WAIT: Milliseconds = 100
const FEWEST_WAITERS = 10

const waitOf = (row: InstructionRow): Milliseconds => row.slotWait ?? 0
const issueOf = (row: InstructionRow): number => row.issuedAt ?? row.start + waitOf(row)

/** A convoy with no one holder: the pipeline's slots were all taken, and many queued for one. */
export const slotQueues: Rule['overall'] = {
  isSuspect: (row) => waitOf(row) >= SHORTEST_WAIT,
  judge(suspects, data) {
    const queues: InstructionRow[][] = []
    const open = new Map<number, { rows: InstructionRow[]; end: number }>()
    for (const row of suspects.toSorted((a, b) => a.start - b.start)) {
      if (isProvoked(data, row)) continue
      let queue = open.get(row.pipeline)
      if (!queue || row.start > queue.end) {
        open.set(row.pipeline, (queue = { rows: [], end: 0 }))
        queues.push(queue.rows)
      }
      queue.rows.push(row)
      queue.end = Math.max(queue.end, issueOf(row))
    }
    return queues.filter(({ length }) => length >= FEWEST_WAITERS).map(describe)
  },
}

function isProvoked(data: RecordingData, row: InstructionRow): boolean {
  return provokedTimeIn(data, { start: issueOf(row) - waitOf(row), end: issueOf(row) }) > waitOf(row) / 2
}

function describe(waiters: InstructionRow[]): Fault {
  const [first] = waiters
  const [longest] = highest(waiters, 1, waitOf)
  const total = waiters.reduce((sum, row) => sum + waitOf(row), 0)
  return {
    variant: 'slotQueue',
    rows: [...new Set([longest, ...waiters])],
    anchor: `slots ${first.id}`,
    // No type and no line is at fault, so all such queues are one group.
    type: 'maxConcurrency',
    callSource: null,
    facts: { waiters: waiters.length, total: { ms: total }, longest: { ms: waitOf(longest) } },
    cost: total,
    moments: [
      { row: longest, time: longest.start, step: 'began' },
      { row: longest, time: issueOf(longest), step: 'gotSlot', fault: true },
    ],
  }
}
