import { type InstructionRow, isOptimistic } from '../../recording/row'
import { groupBy } from '../../model/collections'

export interface RollbackRate {
  totalOptimistic: number
  rollbackCount: number
  rollbackRate: number
  byInstructionType: Record<string, { total: number; rollbacks: number; rate: number }>
}

function rateOf(optimistic: readonly InstructionRow[]): { total: number; rollbacks: number; rate: number } {
  const total = optimistic.length
  const rollbacks = optimistic.filter((row) => row.rolledBackAt !== null).length
  return { total, rollbacks, rate: total && rollbacks / total }
}

export function rollbackRateOf(rows: readonly InstructionRow[]): RollbackRate {
  const optimistic = rows.filter(isOptimistic)
  const { total, rollbacks, rate } = rateOf(optimistic)
  const byType = [...groupBy(optimistic, (row) => row.type)].map(
    ([type, group]) => [type, rateOf(group)] as const,
  )
  return {
    totalOptimistic: total,
    rollbackCount: rollbacks,
    rollbackRate: rate,
    byInstructionType: Object.fromEntries(byType),
  }
}
