import type { RecordingData } from '../../../recording/recording-data'
import type { InstructionRow } from '../../../recording/row'
import { blockersOf } from '../../../recording/conflict-waits'
import type { Fault } from '../../fault'
import { SHORTEST_STALL } from '../../usual'
import { lastSeen } from './last-seen'

/** The instruction that it waits for, if that one has been in its commit since before this was dispatched. */
export function committingBlockerOf(data: RecordingData, row: InstructionRow): InstructionRow | undefined {
  if (row.waiting?.kind !== 'resource') return undefined
  const isCommitting = (blocker?: InstructionRow): boolean =>
    blocker?.end === null &&
    (blocker.writeBackAt ?? Infinity) <= row.start &&
    (row.parentId === null
      ? row.start - (blocker.writeBackAt as number) < SHORTEST_STALL
      : row.parentId === blocker.id) &&
    lastSeen(data, row) - row.start >= SHORTEST_STALL
  return blockersOf(row)
    .map((id) => data.row(id))
    .find(isCommitting)
}

export function deadlock(data: RecordingData, row: InstructionRow, waiters: InstructionRow[]): Fault {
  const [waiter] = waiters
  const until = lastSeen(data, row)
  return {
    variant: 'deadlock',
    rows: [row, ...waiters],
    resource: waiter.conflicts.at(-1)?.resources.at(0) ?? row.resources.at(0) ?? '?',
    facts: { age: { ms: until - waiter.start } },
    cost: until - row.start,
    inferred: waiter.parentId !== row.id,
    moments: [
      { row, time: row.writeBackAt as number, step: 'committing' },
      { row: waiter, time: waiter.start, step: 'queued', fault: true },
      { row, time: until, step: 'unfinished' },
    ],
  }
}
