import { nextTask } from '../../../model/next-task'
import type { Job } from '../../job'
import { withoutQuotes } from './console-string'
import { isHeadingOver, LimitError, LIMITS } from './limits'
import { Warnings } from './warnings'

const READ_BYTES = 1 << 20
/** Gzip can grow a thousandfold, so it is fed in small pieces. */
const INFLATE_BYTES = 1 << 14

type Bytes = Uint8Array<ArrayBuffer>

/** A file as pieces of text, whatever it was compressed, encoded or quoted with. */
export class FileText {
  /** How much of the file has been read, from 0 to 1. */
  fraction = 0

  constructor(
    private readonly file: Blob,
    private readonly job: Job,
    private readonly warnings: Warnings,
  ) {}

  pieces(): AsyncGenerator<string> {
    return withoutQuotes(this.decoded())
  }

  private async *decoded(): AsyncGenerator<string> {
    let decoder: TextDecoder | undefined
    for await (const bytes of this.bytes()) {
      decoder ??= new TextDecoder(encodingOf(bytes))
      const text = decoder.decode(bytes, { stream: true })
      if (decoder.encoding === 'utf-8' && text.includes('\uFFFD') && !holdsReplacementCharacter(bytes)) {
        this.warnings.note(this.warnings.words.notUtf8)
      }
      yield text
    }
  }

  private async *bytes(isCounting = false): AsyncGenerator<Bytes> {
    if (this.file.size > LIMITS.fileBytes) throw new LimitError(this.warnings.words, 'fileBytes')
    const [first, second] = new Uint8Array(await this.file.slice(0, 2).arrayBuffer())
    const isGzip = first === 0x1f && second === 0x8b
    let needsCount = isGzip && !isCounting
    let total = 0
    for await (const bytes of isGzip ? this.inflated() : this.stored(READ_BYTES)) {
      total += bytes.length
      if (total > LIMITS.fileBytes) throw new LimitError(this.warnings.words, 'fileBytes')
      if (needsCount && isHeadingOver(LIMITS.fileBytes, total, this.fraction)) {
        needsCount = false
        const ahead = new FileText(
          this.file,
          heldAt(this.job, this.fraction),
          new Warnings(this.warnings.words),
        ).bytes(true)
        while (!(await ahead.next()).done);
      }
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

/** The same job, for a look ahead during which progress stands still. */
export function heldAt(job: Job, fraction: number): Job {
  return { pause: () => job.pause(fraction) }
}

/** JSON starts with ASCII, so without a byte order mark UTF-16 shows by its zero bytes. */
function encodingOf([first, second]: Bytes): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8'
}

/** HARs hold many, where a producer took a binary body for text. */
function holdsReplacementCharacter(bytes: Bytes): boolean {
  return (
    bytes[0] === 0xbf ||
    bytes[0] === 0xbd ||
    bytes.some((byte, at) => byte === 0xef && bytes[at + 1] === 0xbf)
  )
}
