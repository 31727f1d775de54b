import { groupBy } from '../../model/collections'
import type { RecordingData } from '../../recording/recording-data'
import type { RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { ImportError } from '../reading/limits'
import type { Warnings } from '../reading/warnings'
import type { TimedEvent } from '../import/event'
import { numbered } from '../import/made-events'
import { requestEvents } from './har-events'
import type { HarEntry } from './har-entry'

/** Gives the instructions of a recording the requests that a HAR of the same run holds for them. */
export class HarJoin {
  private readonly byCorrelation: Map<string, InstructionRow[]>
  private readonly claimed = new Set<RequestRow>()
  private readonly counts = { joined: 0, unmatched: 0, traced: 0 }

  constructor(private readonly recording: RecordingData) {
    this.byCorrelation = groupBy(recording.rows, (row) => row.correlationId)
  }

  eventsOf(entry: HarEntry, number: number): TimedEvent[] {
    const row = this.ownerOf(entry)
    if (!row || row.requests.some(({ attempts }) => attempts.length > 0)) {
      this.counts[row ? 'traced' : 'unmatched']++
      return []
    }
    this.counts.joined++
    const id = `har-${Math.round(entry.start)}-${number}`
    const subject = { instructionId: row.id, instructionType: row.type, correlationId: row.correlationId }
    // A request that the recording knows of gets its phases, and is not sent a second time.
    const known = row.requests.find(
      (request) => !this.claimed.has(request) && entry.url.endsWith(request.url ?? ''),
    )
    if (known) this.claimed.add(known)
    const events = requestEvents(entry, subject, known?.id ?? id)
    const isNew = ({ eventType }: TimedEvent): boolean =>
      !known || eventType === 'network.phase' || (known.end === null && eventType !== 'network.request_sent')
    return numbered(id, events.filter(isNew))
  }

  finish(warnings: Warnings): void {
    const { joined, unmatched, traced } = this.counts
    const total = joined + unmatched + traced
    const { words } = warnings
    if (joined === 0) throw new ImportError(traced > 0 ? words.allTraced : words.noneMatched)
    if (unmatched > 0) warnings.note(words.someUnmatched(unmatched, total))
    if (traced > 0) warnings.note(words.someTraced(traced, total))
  }

  /** Of instructions that share a correlation id, the one that was running nearest to the request. */
  private ownerOf({ correlationId, start, time }: HarEntry): InstructionRow | undefined {
    const distance = (row: InstructionRow): number =>
      Math.abs((row.executingAt ?? row.start) - start) + Math.abs(this.recording.endOf(row) - start - time)
    const rows = correlationId ? this.byCorrelation.get(correlationId) : undefined
    return rows?.reduce((nearest, row) => (distance(row) < distance(nearest) ? row : nearest))
  }
}
