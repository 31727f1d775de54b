import type { Job } from '../../model/job'
import type { ExportFormat } from '../format-names'
import type { Words } from '../messages'
import { LIMITS } from '../reading/limits'

const PART_LENGTH = 1 << 20
const ITEMS_PER_PAUSE = 128
/** What we export in these formats must open again, so the limits on input hold for it. */
const OPENED: ExportFormat[] = ['fcpu', 'json', 'har', 'otlp']

export class Output {
  private pending: string[] = []
  private pendingLength = 0
  private readonly parts: Blob[] = []
  private readonly gzip:
    { writer: WritableStreamDefaultWriter<BufferSource>; result: Promise<Blob> } | undefined
  private separator = ''
  private bytes = 0

  constructor(
    private readonly format: ExportFormat,
    readonly job: Job,
    readonly words: Words,
    isGzipped: boolean,
  ) {
    if (!isGzipped) return
    const { readable, writable } = new CompressionStream('gzip')
    this.gzip = { writer: writable.getWriter(), result: new Response(readable).blob() }
  }

  write(text: string): void {
    this.pending.push(text)
    this.pendingLength += text.length
  }

  /** `unpacked` is the size that counts against the limit. */
  async writePacked(part: Blob, unpacked: number): Promise<void> {
    this.refuseOver('fileBytes', (this.bytes += unpacked))
    if (this.gzip) await this.gzip.writer.write(new Uint8Array(await part.arrayBuffer()))
    else this.parts.push(part)
  }

  refuseOver(limit: keyof typeof LIMITS, amount: number): void {
    const { format, words } = this
    if (amount <= LIMITS[limit] || !OPENED.includes(format)) return
    throw new Error(words.wouldNotOpen(words[limit], format === 'fcpu'))
  }

  element(json: string): void {
    this.write(`${this.separator}\n${json}`)
    this.separator = ','
  }

  async each<Item>(items: readonly Item[], visit: (item: Item) => void): Promise<void> {
    for (let index = 0; index < items.length; index++) {
      visit(items[index])
      if (this.pendingLength >= PART_LENGTH) await this.flush()
      if (index % ITEMS_PER_PAUSE === 0) await this.job.pause(index / items.length)
    }
  }

  async finish(type: string): Promise<Blob> {
    await this.flush()
    await this.job.pause(1)
    if (!this.gzip) return new Blob(this.parts, { type })
    await this.gzip.writer.close()
    return new Blob([await this.gzip.result], { type: 'application/gzip' })
  }

  private async flush(): Promise<void> {
    const bytes = new TextEncoder().encode(this.pending.join(''))
    this.refuseOver('fileBytes', (this.bytes += bytes.length))
    this.pending = []
    this.pendingLength = 0
    if (this.gzip) await this.gzip.writer.write(bytes)
    else this.parts.push(new Blob([bytes]))
  }
}
