import type { EpochMilliseconds } from '../../model/clock'
import { entryOf } from '../../model/collections'
import { otlpSpans } from '../../formats/export/otlp'
import { EndingWatch, type Source } from './ending-watch'
import type { ForwardingProgress } from './settings'

const MAX_QUEUED = 10_000
/** A batch ends with the instruction that fills it. */
const BATCH_SPANS = 256

interface Waiting {
  recording: string
  id: string
}

/** The instructions that are yet to be forwarded. Spans are built only in their turn, so an outage costs little. */
export class Backlog {
  /** Taken from the queue, and not yet answered for. */
  batch: Waiting[] = []

  private queue: Waiting[] = []
  private readonly watches: Map<string, EndingWatch>
  private sources = new Map<string, Source | undefined>()

  constructor(
    private readonly since: EpochMilliseconds,
    cursors: ForwardingProgress['cursors'],
    private readonly onDropped: (count: number) => void,
  ) {
    this.watches = new Map(cursors.map(([id, cursor]) => [id, new EndingWatch(since, cursor)]))
  }

  get size(): number {
    return [...this.watches.values()].reduce((sum, { settling }) => sum + settling, this.ready)
  }

  get ready(): number {
    return this.queue.length + this.batch.length
  }

  get cursors(): ForwardingProgress['cursors'] {
    const waiting = [...this.batch, ...this.queue]
    return [...this.watches].map(([recording, { cursor }]) => {
      const over = waiting.filter((each) => each.recording === recording).map(({ id }) => id)
      return [recording, { ...cursor, pending: [...over, ...cursor.pending] }]
    })
  }

  /** A recording that is absent has been deleted. One that is undefined has nothing new. */
  collect(sources: Map<string, Source | undefined>): void {
    this.sources = sources
    for (const [recording, watch] of this.watches) {
      if (sources.has(recording)) continue
      this.onDropped(watch.cursor.pending.length)
      this.watches.delete(recording)
    }
    for (const [recording, source] of sources) {
      if (!source) continue
      const { over, lost } = entryOf(this.watches, recording, () => new EndingWatch(this.since)).take(source)
      for (const id of over) this.queue.push({ recording, id })
      this.onDropped(lost)
    }
    this.onDropped(this.queue.splice(0, this.queue.length - MAX_QUEUED).length)
  }

  /** Fills `batch`, and returns its spans. */
  nextBatch(): string[] {
    const spans: string[] = []
    let taken = 0
    for (; taken < this.queue.length && spans.length < BATCH_SPANS; taken++) {
      const waiting = this.queue[taken]
      const data = this.sources.get(waiting.recording)?.data
      const row = data?.row(waiting.id)
      if (data && row) {
        for (const span of otlpSpans(data, row, { omitValues: true })) spans.push(span)
        this.batch.push(waiting)
      } else this.onDropped(1)
    }
    this.queue.splice(0, taken)
    return spans
  }

  dropAll(): void {
    this.onDropped(this.size)
    this.queue = []
    this.batch = []
    this.watches.clear()
  }
}
