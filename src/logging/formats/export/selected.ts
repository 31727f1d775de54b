import type { ExportSelection } from '../../client/types'
import { selectEvents } from '../../query/select-events'
import { selectInstructions, type Sort } from '../../query/select-instructions'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'

/** What an export holds, as instructions or as events, whichever its format is made of. */
export class Selected {
  constructor(
    readonly data: RecordingData,
    readonly selection: ExportSelection,
  ) {}

  get isWhole(): boolean {
    const { query, range, instructionIds } = this.selection
    return !query?.trim() && !range && !instructionIds
  }

  get isOfEvents(): boolean {
    return this.selection.results === 'events'
  }

  /** By start unless told. Of events, the instructions that they belong to. */
  rows(sort?: Sort): InstructionRow[] {
    if (this.isOfEvents) {
      const rows = new Set(this.results().flatMap((position) => this.data.rowAt(position) ?? []))
      return [...rows].sort((a, b) => a.start - b.start)
    }
    const { query, range, instructionIds } = this.selection
    const rows = selectInstructions(this.data, { query, range, sort })
    const wanted = instructionIds && new Set(instructionIds)
    return wanted ? rows.filter(({ id }) => wanted.has(id)) : rows
  }

  /** The events that the query finds, in time order unless told. */
  results(sort?: Sort): Position[] {
    const { query, range, instructionIds } = this.selection
    const positions = selectEvents(this.data, { query, range })
    if (sort === '-start') positions.reverse()
    const wanted = instructionIds && new Set<string | undefined>(instructionIds)
    return wanted ? positions.filter((position) => wanted.has(this.data.rowAt(position)?.id)) : positions
  }

  /** In the order of recording, which settles ties and corrections. Of instructions, all of their events. */
  positions(): Position[] {
    const { data } = this
    if (this.isWhole) return Array.from({ length: data.table.length }, (_, position) => position)
    const positions = this.isOfEvents ? this.results() : this.rows().flatMap((row) => data.positionsOf(row))
    return Array.from(Uint32Array.from(positions).sort())
  }
}
