import { durationOf, hasLatency, type InstructionRow } from './row'

const NO_LATENCY = -1

/** How each row ended, in columns: scanning these is many times quicker than visiting the rows. */
export class OutcomeColumns {
  private length = 0
  /** By row index; NaN where `durationOf` is null. */
  private durations = new Float64Array(64)
  /** Twice the number of its type, and one more if it committed. */
  private codes = new Int32Array(64)
  private readonly counts: number[] = []
  private readonly typeNumbers = new Map<string, number>()

  /** Call it for each new row in turn, and whenever a row that has ended changes. */
  update(row: InstructionRow): void {
    if (row.index === this.length) this.append()
    const code = hasLatency(row)
      ? this.numberOf(row.type) * 2 + Number(row.status === 'committed')
      : NO_LATENCY
    const earlier = this.codes[row.index]
    if (earlier !== NO_LATENCY) this.counts[earlier]--
    if (code !== NO_LATENCY) this.counts[code]++
    this.codes[row.index] = code
    this.durations[row.index] = durationOf(row) ?? NaN
  }

  countOf(type: string): number {
    const number = this.typeNumbers.get(type)
    return number === undefined ? 0 : this.counts[number * 2] + this.counts[number * 2 + 1]
  }

  latenciesOf(type: string): { latencies: Float64Array; committed: number } {
    const number = this.typeNumbers.get(type)
    if (number === undefined) return { latencies: new Float64Array(0), committed: 0 }
    const committed = this.counts[number * 2 + 1]
    const latencies = new Float64Array(this.counts[number * 2] + committed)
    gather(latencies, this.durations, this.codes, number)
    return { latencies, committed }
  }

  /** In order, the indexes of a few rows among which the `limit` slowest are sure to be. */
  slowCandidates(limit: number): number[] {
    const durations = this.durations.subarray(0, this.length)
    // Each block holds a row at least as slow as the smallest of the blocks' maxima, so no faster row can be among the
    // slowest.
    const block = Math.floor(durations.length / Math.ceil(limit))
    let floor = block > 0 ? Infinity : -Infinity
    for (let first = 0; block > 0 && first + block <= durations.length; first += block) {
      floor = Math.min(floor, slowestOf(durations, first, first + block))
    }
    return indexesFrom(durations, floor)
  }

  private append(): void {
    if (this.length === this.codes.length) {
      const [durations, codes] = [this.durations, this.codes]
      this.durations = new Float64Array(Math.ceil(this.length * 1.5))
      this.codes = new Int32Array(this.durations.length)
      this.durations.set(durations)
      this.codes.set(codes)
    }
    this.codes[this.length++] = NO_LATENCY
  }

  private numberOf(type: string): number {
    let number = this.typeNumbers.get(type)
    if (number === undefined) {
      this.typeNumbers.set(type, (number = this.typeNumbers.size))
      this.counts.push(0, 0)
    }
    return number
  }
}

// Each loop has a function to itself: code after a long loop makes the engine throw its compiled form away.

/** Writes every duration and keeps those of the type, since a branch would be mispredicted at every turn. */
function gather(target: Float64Array, durations: Float64Array, codes: Int32Array, type: number): void {
  for (let index = 0, filled = 0; filled < target.length; index++) {
    target[filled] = durations[index]
    filled += Number(codes[index] >> 1 === type)
  }
}

function slowestOf(durations: Float64Array, from: number, to: number): number {
  let slowest = -Infinity
  for (let index = from; index < to; index++) if (durations[index] > slowest) slowest = durations[index]
  return slowest
}

function indexesFrom(durations: Float64Array, floor: number): number[] {
  const found: number[] = []
  for (let index = 0; index < durations.length; index++) if (durations[index] >= floor) found.push(index)
  return found
}
