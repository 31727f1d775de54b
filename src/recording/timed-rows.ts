import { entryOf } from '../model/collections'
import { type EndedRow, hasLatency, type InstructionRow } from './row'

/** The rows that have a latency, by type, so that a question about one type does not visit the others. */
export class TimedRows {
  private readonly byType = new Map<string, Set<EndedRow>>()

  add(row: InstructionRow): void {
    if (hasLatency(row)) entryOf(this.byType, row.type, () => new Set()).add(row)
  }

  delete(row: InstructionRow): void {
    if (hasLatency(row)) this.byType.get(row.type)?.delete(row)
  }

  countOf(type: string): number {
    return this.byType.get(type)?.size ?? 0
  }

  ofType(type: string): EndedRow[] {
    return [...(this.byType.get(type) ?? [])]
  }
}
