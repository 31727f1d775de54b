import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { InstructionRow } from '../recording/row'
import type { Trait } from './contents'
import type { Fault } from './fault'

/** A scene reaches this far back in time, and over this many earlier rows. */
const HISTORY: Milliseconds = 10_000
const EARLIER_ROWS = 256
const MAX_UNFINISHED = 2_000
/** Blocks that overlap more than this many others share one scene, so that a pile-up is not quadratic. */
const FEW_BLOCKS = 4

/** A run of rows or roots, in order of arrival, and what the checks made of it. */
export class Block {
  /** From its earliest start to its latest end. What has not ended reaches only to its start. */
  start: EpochMilliseconds = Infinity
  reach: EpochMilliseconds = -Infinity
  isChecked = false
  /** A check wants to see it again. */
  isUndecided = false
  faults: Fault[][] = []
  suspects: InstructionRow[][] = []
  traits: readonly Trait[] = []
  unfinished: readonly InstructionRow[] = []

  constructor(
    readonly of: 'row' | 'root',
    readonly from: number,
    public to: number,
  ) {}
}

/** Gives each block of rows its scene, the same whichever blocks are checked with it. */
export class SceneRows {
  private readonly shared = new Map<string, InstructionRow[]>()

  constructor(
    private readonly rows: readonly InstructionRow[],
    private readonly blocks: readonly Block[],
  ) {}

  around(own: Block): readonly InstructionRow[] {
    const { rows, blocks } = this
    const since = own.start - HISTORY
    const overlaps = (other: Block): boolean =>
      other === own || (other.reach >= since && other.start <= own.reach)
    const [first, last] = [blocks.findIndex(overlaps), blocks.findLastIndex(overlaps)]
    if (last - first > FEW_BLOCKS) return this.aligned(first, last)
    const earlier = Math.max(0, own.from - EARLIER_ROWS)
    const from = Math.min(earlier, blocks[first].from)
    const isNear = (row: InstructionRow): boolean =>
      (row.index >= earlier && row.index < own.to) ||
      ((row.end ?? Infinity) >= since && row.start <= own.reach)
    return [...this.unfinishedBefore(from), ...rows.slice(from, blocks[last].to).filter(isNear)]
  }

  /** All that has not ended, and the latest rows. */
  aroundUnfinished(): readonly InstructionRow[] {
    const from = this.blocks.at(-2)?.from ?? 0
    return [...this.unfinishedBefore(from, Infinity), ...this.rows.slice(from)]
  }

  private aligned(first: number, last: number): InstructionRow[] {
    const size = 2 ** Math.ceil(Math.log2(last - first))
    const { from } = this.blocks[first - (first % size)]
    const to = this.blocks[last - (last % size) + size]?.from ?? this.rows.length
    const key = `${from}-${to}`
    if (!this.shared.has(key))
      this.shared.set(key, [...this.unfinishedBefore(from), ...this.rows.slice(from, to)])
    return this.shared.get(key) as InstructionRow[]
  }

  private unfinishedBefore(index: number, most = MAX_UNFINISHED): InstructionRow[] {
    const found: (readonly InstructionRow[])[] = []
    for (let number = this.blocks.length - 1, count = 0; number >= 0 && count < most; number--) {
      const { from, unfinished } = this.blocks[number]
      if (from >= index || unfinished.length === 0) continue
      found.push(unfinished.filter((row) => row.index < index))
      count += unfinished.length
    }
    return found.reverse().flat()
  }
}
