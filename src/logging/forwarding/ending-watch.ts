import type { EpochMilliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { ForwardingCursor } from './settings'

export interface Source {
  readonly data: RecordingData
  readonly manifest: { createdAt: EpochMilliseconds; begun?: number }
}

/** Network phases are delivered after the end. */
const ROUNDS_AFTER_END = 1
/** The page that went away may have left the end in its spill. */
const ROUNDS_AFTER_INTERRUPTION = 6

/** Each time that it is asked, this gives the instructions that have ended since the last time. */
export class EndingWatch {
  /** For each instruction that is yet to be given out, the rounds for which it has been over. */
  private readonly open: Map<string, number>
  private last: string | null
  private begun: number | undefined

  /** With no `last` in the cursor it gives what ends after `since`, and what begins after the cursor's `begun`. */
  constructor(
    private readonly since: EpochMilliseconds,
    cursor?: ForwardingCursor,
  ) {
    this.open = new Map(cursor?.pending.map((id) => [id, 0]))
    this.last = cursor?.last ?? null
    this.begun = cursor?.begun
  }

  get cursor(): ForwardingCursor {
    return { last: this.last, pending: [...this.open.keys()], begun: this.begun ?? 0 }
  }

  get settling(): number {
    return [...this.open.values()].filter((rounds) => rounds > 0).length
  }

  /** `lost` counts those that were evicted or cleared before their turn. */
  take(source: Source): { over: string[]; lost: number } {
    const { data } = source
    const over: string[] = []
    let lost = this.admit(source)
    for (const [id, rounds] of this.open) {
      const row = data.row(id)
      if (row && data.isInFlight(row)) this.open.set(id, 0)
      else if (row && rounds < (row.end === null ? ROUNDS_AFTER_INTERRUPTION : ROUNDS_AFTER_END))
        this.open.set(id, rounds + 1)
      else {
        this.open.delete(id)
        if (!row) lost++
        // With neither start nor end, it is a late event of an instruction that was evicted.
        else if (!row.partial || row.end !== null) over.push(id)
      }
    }
    return { over, lost }
  }

  /** Opens the new rows, and returns how many came and went unseen. Eviction keeps the order of rows. */
  private admit({ data, manifest: { createdAt, begun = 0 } }: Source): number {
    const { rows } = data
    const known = this.last === null ? -1 : rows.findLastIndex(({ id }) => id === this.last)
    const arrived = begun - (this.begun ?? (createdAt >= this.since ? 0 : begun))
    const isWanted = (row: InstructionRow, index: number): boolean =>
      index >= rows.length - arrived || (row.end === null ? data.isInFlight(row) : row.end > this.since)
    const added = this.last === null ? rows.filter(isWanted) : rows.slice(known + 1)
    const before = this.open.size
    for (const { id } of added) if (!this.open.has(id)) this.open.set(id, 0)
    this.last = rows.at(-1)?.id ?? this.last
    this.begun = begun
    return known < 0 ? Math.max(0, arrived - (this.open.size - before)) : 0
  }
}
