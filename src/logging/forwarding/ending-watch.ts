import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'

/** Finds, each time it is asked, the instructions of a recording that have ended since. Each comes once. */
export class EndingWatch {
  private readonly known = new WeakSet<InstructionRow>()
  private unfinished: InstructionRow[] = []
  private justEnded: InstructionRow[] = []

  constructor(
    private readonly data: RecordingData,
    skipsEarlier: boolean,
  ) {
    if (skipsEarlier) this.unfinished = this.newRows().filter((row) => data.isInFlight(row))
  }

  /** Those that had ended by the previous call: network phases are delivered after the end. */
  take(): InstructionRow[] {
    const { data, justEnded } = this
    const open = this.unfinished.concat(this.newRows())
    this.justEnded = open.filter((row) => row.end !== null)
    this.unfinished = open.filter((row) => data.row(row.id) === row && data.isInFlight(row))
    return justEnded
  }

  /** Rows are in order of arrival, and eviction changes their indexes but not their order. */
  private newRows(): InstructionRow[] {
    const { rows } = this.data
    const added = rows.slice(rows.findLastIndex((row) => this.known.has(row)) + 1)
    for (const row of added) this.known.add(row)
    return added
  }
}
