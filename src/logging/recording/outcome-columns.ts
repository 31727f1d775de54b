import type { Milliseconds } from '../../cpu/clock'
import { durationOf, hasLatency, type InstructionRow } from './row'

const NO_LATENCY = -1

/** How each row ended, in columns: scanning these is many times quicker than visiting the rows. */
export class OutcomeColumns {
  /** By row index; NaN where `durationOf` is null. */
  readonly durations: Milliseconds[] = []
  /** Twice the number of its type, and one more if it committed. */
  private readonly codes: number[] = []
  private readonly typeNumbers = new Map<string, number>()

  /** Call it for each new row in turn, and whenever a row that has ended changes. */
  update(row: InstructionRow): void {
    this.durations[row.index] = durationOf(row) ?? NaN
    this.codes[row.index] = hasLatency(row)
      ? this.numberOf(row.type) * 2 + Number(row.status === 'committed')
      : NO_LATENCY
  }

  latenciesOf(type: string): { latencies: Milliseconds[]; committed: number } {
    const { codes, durations } = this
    const number = this.typeNumbers.get(type)
    const latencies: Milliseconds[] = []
    let committed = 0
    for (let index = 0; number !== undefined && index < codes.length; index++) {
      if (codes[index] >> 1 !== number) continue
      latencies.push(durations[index])
      committed += codes[index] & 1
    }
    return { latencies, committed }
  }

  /** In order, the indexes of a few rows among which the `limit` slowest are sure to be. */
  slowCandidates(limit: number): number[] {
    const { durations } = this
    // Each of `limit` blocks has a row as slow as the least of their maxima.
    const block = Math.floor(durations.length / Math.ceil(limit))
    let floor = block > 0 ? Infinity : -Infinity
    for (let first = 0; block > 0 && first + block <= durations.length; first += block) {
      let slowest = -Infinity
      for (let index = first; index < first + block; index++) {
        if (durations[index] > slowest) slowest = durations[index]
      }
      floor = Math.min(floor, slowest)
    }
    const found: number[] = []
    for (let index = 0; index < durations.length; index++) if (durations[index] >= floor) found.push(index)
    return found
  }

  private numberOf(type: string): number {
    let number = this.typeNumbers.get(type)
    if (number === undefined) this.typeNumbers.set(type, (number = this.typeNumbers.size))
    return number
  }
}
