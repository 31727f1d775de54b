import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, isOptimistic } from '../../recording/row'
import { countBy, groupBy, highest } from '../../model/collections'
import type { Fault } from '../fault'
import type { Rule } from '../rule'
import { lacksWrites } from '../write-order'

const FEWEST_ROLLBACKS = 5
const HIGHEST_RATE = 0.3
const MAX_SHOWN = 4
const MAX_ERROR_LENGTH = 120

export const rollbackStorm: Rule = {
  kind: 'rollback-storm',
  severity: 'warning',
  lacks(contents) {
    if (contents.optimistic) return undefined
    return contents.writes || contents.roots ? lacksWrites(contents) : { missing: 'optimistic' }
  },
  overall: {
    // The app gives these up by design.
    isSuspect: (row) =>
      isOptimistic(row) && row.reasonClass !== 'superseded' && row.reasonClass !== 'cancelled',
    judge: (suspects, data) =>
      [...groupBy(suspects, ({ type }) => type).values()].flatMap((updates) => judge(data, updates) ?? []),
  },
}

function wasMadeToFail({ app }: RecordingData, row: InstructionRow): boolean {
  if (app.provoked.size === 0) return false
  const request = app.updates.get(row)?.sent?.request ?? row.requests.at(-1)
  return /^(?:fail|lose-reply)$/.test(app.provoked.get(request?.id ?? '')?.settings.mode ?? '')
}

function judge(data: RecordingData, all: InstructionRow[]): Fault | undefined {
  const updates = all.filter((row) => (row.end ?? row.rolledBackAt) !== null && !wasMadeToFail(data, row))
  const rolledBack = updates.filter(({ rolledBackAt }) => rolledBackAt !== null)
  if (rolledBack.length < FEWEST_ROLLBACKS || rolledBack.length <= HIGHEST_RATE * updates.length)
    return undefined
  const errors = countBy(
    rolledBack,
    (row) => (row.updateInferred ? row.rollbackReason : row.error) ?? row.rollbackReason ?? '?',
  )
  const [[error]] = highest(errors, 1, ([, count]) => count)
  const latest = rolledBack.toReversed()
  const change = data.app.updates.get(latest[0])?.changes.find(({ rollback }) => rollback)
  return {
    variant: 'rollbackStorm',
    rows: latest,
    anchor: latest[0].type,
    place: change?.write.place,
    callSource: change?.write.callSource,
    facts: {
      type: latest[0].type,
      count: rolledBack.length,
      total: updates.length,
      error: error.slice(0, MAX_ERROR_LENGTH),
    },
    inferred: change !== undefined,
    moments: latest
      .slice(0, MAX_SHOWN)
      .flatMap((row) => [
        { row, time: row.appliedAt ?? row.start, step: 'applied' } as const,
        { row, time: row.rolledBackAt as number, step: 'rolledBack', fault: true } as const,
      ]),
  }
}
