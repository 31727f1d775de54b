import { nextTask } from '../../model/next-task'
import type { Job } from '../../model/job'
import { LimitError, LIMITS } from './limits'
import type { Warnings } from './warnings'

const READ_BYTES = 1 << 20
/** Gzip can grow a thousandfold, so it is fed in small pieces. */
const INFLATE_BYTES = 1 << 14

export type Bytes = Uint8Array<ArrayBuffer>

export class FileBytes {
  fraction = 0

  constructor(
    private readonly file: Blob,
    private readonly job: Job,
    private readonly warnings: Warnings,
  ) {}

  async *pieces(): AsyncGenerator<Bytes> {
    if (this.file.size > LIMITS.fileBytes) throw new LimitError(this.warnings.words, 'fileBytes')
    const [first, second] = new Uint8Array(await this.file.slice(0, 2).arrayBuffer())
    const isGzip = first === 0x1f && second === 0x8b
    let total = 0
    for await (const bytes of isGzip ? this.inflated() : this.stored(READ_BYTES)) {
      total += bytes.length
      if (total > LIMITS.fileBytes) throw new LimitError(this.warnings.words, 'fileBytes')
      await this.job.pause(this.fraction)
      yield bytes
    }
  }

  private async *stored(pieceBytes: number): AsyncGenerator<Bytes> {
    const { file } = this
    for (let start = 0; start < file.size; start += READ_BYTES) {
      const bytes = new Uint8Array(await file.slice(start, start + READ_BYTES).arrayBuffer())
      for (let offset = 0; offset < bytes.length; offset += pieceBytes) {
        this.fraction = Math.min(1, (start + offset + pieceBytes) / file.size)
        yield bytes.subarray(offset, offset + pieceBytes)
      }
    }
  }

  /** A stream that fails drops the output that it still holds, so all is taken out after each write. */
  private async *inflated(): AsyncGenerator<Bytes> {
    const { readable, writable } = new DecompressionStream('gzip')
    const writer = writable.getWriter()
    const output: Bytes[] = []
    let isDamaged = false
    const drained = readable
      .pipeTo(
        new WritableStream({ write: (bytes: Bytes) => void output.push(bytes) }, { highWaterMark: 1e4 }),
      )
      .catch(() => (isDamaged = true))
    const settled = (step: Promise<void>): Promise<unknown> =>
      Promise.race([step.catch(() => drained), drained])
    try {
      for await (const bytes of this.stored(INFLATE_BYTES)) {
        await settled(writer.write(bytes))
        yield* output.splice(0)
        if (isDamaged) break
      }
      await nextTask()
      await settled(writer.close())
      await drained
      yield* output
    } finally {
      writer.abort().catch(() => undefined)
    }
    if (isDamaged) this.warnings.noteCutOff(this.warnings.words.gzipDamaged)
  }
}
