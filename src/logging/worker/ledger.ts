import type { Mark } from '../../recording/recording-data'
import { Segment } from '../../recording/segment/segment'
import { upgraded } from '../../recording/segment/upgrade'
import type { Manifest } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'
import type { Batch, PageLoad } from './protocol'

const MAX_PAGES = 16
const MAX_MARKS = 1_000

export function instructionsBegunIn({ kinds, columns }: Segment): number {
  const begins = kinds.map(({ type }) => Number(type === 'instruction.created'))
  return columns.kinds.reduce((sum, kind) => sum + begins[kind], 0)
}

export function newManifest(id: string, name: string, fields: Partial<Manifest> = {}): Manifest {
  const now = Date.now()
  return {
    id,
    name,
    simulated: false,
    pinned: false,
    wanted: false,
    createdAt: now,
    updatedAt: now,
    writer: '',
    received: [],
    history: uniqueId(),
    segments: [],
    marks: [],
    evicted: 0,
    dropped: 0,
    ...fields,
  }
}

/** Lets each event of each page into a recording once, and marks the reloads and the holes. */
export class Ledger {
  private readonly offsets: Map<string, number>

  constructor(
    received: Manifest['received'],
    private readonly tally: { marks: readonly Mark[]; dropped: number },
  ) {
    this.offsets = new Map(received)
  }

  get received(): Manifest['received'] {
    return [...this.offsets].slice(-MAX_PAGES)
  }

  /** How many of the page's events are accounted for. A page not met before is a reload. */
  offsetOf(page: PageLoad): number {
    const known = this.offsets.get(page.id)
    if (known !== undefined) return known
    if ([...this.offsets.values()].some((events) => events > 0)) {
      this.mark({ kind: 'reload', time: page.startedAt })
    }
    this.offsets.set(page.id, page.since)
    return page.since
  }

  /** Returns the batch's events unless they came before. */
  admit(page: PageLoad, { offset, time, segment: data }: Batch): Segment | undefined {
    const missing = offset - this.offsetOf(page)
    if (missing < 0) return undefined
    if (missing > 0) {
      this.tally.dropped += missing
      this.mark({ kind: 'gap', time, events: missing, cause: 'dropped' })
    }
    const segment = data && new Segment(upgraded(data))
    this.offsets.set(page.id, offset + (segment?.count ?? 0))
    return segment
  }

  private mark(mark: Mark): void {
    this.tally.marks = [...this.tally.marks.slice(1 - MAX_MARKS), mark]
  }
}
