import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { InstructionRow } from '../../recording/row'
import type { Trait } from './contents'
import type { Fault } from './fault'

/** A scene reaches this far back in time, and over this many earlier rows. */
const HISTORY: Milliseconds = 10_000
const EARLIER_ROWS = 256
const MOST_UNFINISHED = 2_000
/** Stretches that overlap more than this many others share one scene, so that a pile-up is not quadratic. */
const FEW_STRETCHES = 4

/** A run of rows, writes or roots, in order of arrival, and what the checks made of it. */
export class Stretch {
  /** From its earliest start to its latest end. What has not ended reaches only to its start. */
  start: EpochMilliseconds = Infinity
  reach: EpochMilliseconds = -Infinity
  isChecked = false
  /** A check wants to see it again. */
  isUndecided = false
  /** These two are by rule. */
  faults: Fault[][] = []
  suspects: InstructionRow[][] = []
  traits: readonly Trait[] = []
  unfinished: readonly InstructionRow[] = []

  constructor(
    readonly of: 'row' | 'write' | 'root',
    readonly from: number,
    public to: number,
  ) {}
}

/** Gives each stretch of rows its scene, the same whichever stretches are checked with it. */
export class SceneRows {
  private readonly shared = new Map<string, InstructionRow[]>()

  constructor(
    private readonly rows: readonly InstructionRow[],
    private readonly stretches: readonly Stretch[],
  ) {}

  around(own: Stretch): readonly InstructionRow[] {
    const { rows, stretches } = this
    const since = own.start - HISTORY
    const overlaps = (other: Stretch): boolean =>
      other === own || (other.reach >= since && other.start <= own.reach)
    const [first, last] = [stretches.findIndex(overlaps), stretches.findLastIndex(overlaps)]
    if (last - first > FEW_STRETCHES) return this.aligned(first, last)
    const earlier = Math.max(0, own.from - EARLIER_ROWS)
    const from = Math.min(earlier, stretches[first].from)
    const isNear = (row: InstructionRow): boolean =>
      (row.index >= earlier && row.index < own.to) ||
      ((row.end ?? Infinity) >= since && row.start <= own.reach)
    return [...this.unfinishedBefore(from), ...rows.slice(from, stretches[last].to).filter(isNear)]
  }

  /** All that has not ended, and the latest rows. */
  aroundUnfinished(): readonly InstructionRow[] {
    const from = this.stretches.at(-2)?.from ?? 0
    return [...this.unfinishedBefore(from, Infinity), ...this.rows.slice(from)]
  }

  private aligned(first: number, last: number): InstructionRow[] {
    const size = 2 ** Math.ceil(Math.log2(last - first))
    const { from } = this.stretches[first - (first % size)]
    const to = this.stretches[last - (last % size) + size]?.from ?? this.rows.length
    const key = `${from}-${to}`
    if (!this.shared.has(key))
      this.shared.set(key, [...this.unfinishedBefore(from), ...this.rows.slice(from, to)])
    return this.shared.get(key) as InstructionRow[]
  }

  private unfinishedBefore(index: number, most = MOST_UNFINISHED): InstructionRow[] {
    const found: (readonly InstructionRow[])[] = []
    for (let number = this.stretches.length - 1, count = 0; number >= 0 && count < most; number--) {
      const { from, unfinished } = this.stretches[number]
      if (from >= index || unfinished.length === 0) continue
      found.push(unfinished.filter((row) => row.index < index))
      count += unfinished.length
    }
    return found.reverse().flat()
  }
}
