import type { ValueReader } from './value-reader'

/** Longer values rarely recur, so their results are not remembered. */
const MAX_BYTES = 32

interface Entry<Result> {
  start: number
  end: number
  result: Result
}

/** Works something out of a value once for each time that a segment has those very bytes. */
export class ValueMemo<Result> {
  private readonly entries = new Map<number, Entry<Result>>()
  private reader: ValueReader | undefined

  constructor(private readonly derive: (value: unknown) => Result) {}

  get(reader: ValueReader, start: number): Result {
    if (reader !== this.reader) this.entries.clear()
    this.reader = reader
    reader.offset = start
    reader.skip()
    const { bytes, offset: end } = reader
    let hash = 0
    if (end - start <= MAX_BYTES) {
      for (let index = start; index < end; index++) hash = (Math.imul(hash, 257) + bytes[index]) & 0x3fffffff
      const known = this.entries.get(hash)
      if (known && known.end - known.start === end - start) {
        let same = 0
        while (start + same < end && bytes[start + same] === bytes[known.start + same]) same++
        if (start + same === end) return known.result
      }
    }
    reader.offset = start
    const result = this.derive(reader.value())
    if (end - start <= MAX_BYTES) this.entries.set(hash, { start, end, result })
    return result
  }
}
