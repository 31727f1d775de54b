import { copyOwnPayload } from '../capture/copy-event'
import type { CopiedEvent } from '../model/events'
import { traceEventOf } from '../capture/event-draft'
import { DraftRemover } from '../redaction/drafts'
import { isDistinctive } from '../redaction/names'
import { noteSecret } from '../redaction/page-secrets'
import { redactEvent } from '../redaction/redact-event'
import { Redactor } from '../redaction/redactor'
import type { EpochMilliseconds } from '../model/clock'
import { EventWriter } from '../recording/segment/event-writer'
import type { SegmentData } from '../recording/segment/format'
import { eventOf, type Journal, type Note } from '../capture/collector/journal'

const MAX_LEARNED = 1_000

type Add = (event: CopiedEvent, time: EpochMilliseconds) => void

/** Makes a redacted segment of each journal. It runs in the worker, and on a page that is going away. */
export class Expander {
  private readonly writer = new EventWriter()
  private readonly draftRemover = new DraftRemover()
  private redactor = new Redactor()
  private rules = ''
  private secrets = ''
  /** Secrets that were learned here, and that no journal has brought back yet. */
  private learned: string[] = []

  /** `onSecrets` is given the values that were seen under a secret's name. Later journals must bring them back. */
  constructor(private readonly onSecrets: (values: string[]) => void) {}

  expand({ notes, firstId: [prefix, first], rules, secrets, drafts }: Journal): SegmentData {
    const redactor = this.redactorFor(rules, secrets)
    redactor.drafts = new Set(drafts.map(({ value }) => value))
    this.draftRemover.use(drafts)
    const { known } = redactor
    const { version } = known
    let events: CopiedEvent[] = []
    const times: EpochMilliseconds[] = []
    const add: Add = (event, time) => {
      events.push(this.draftRemover.removeFrom(event, redactEvent(event, redactor), time))
      times.push(time)
    }
    for (const note of notes) expandNote(note, add)
    if (known.version !== version) {
      // A value may have come before it was seen under a secret's name.
      events = events.map((event) => redactEvent(event, redactor))
      const earlier = new Set([...secrets, ...this.learned])
      const learned = known.all.filter((value) => !earlier.has(value))
      this.learned = this.learned.concat(learned).slice(-MAX_LEARNED)
      this.onSecrets(learned)
    }
    events.forEach((event, index) => this.writer.write(event, times[index], prefix, first + index))
    return this.writer.segment.finish()
  }

  private redactorFor(rules: Journal['rules'], secrets: string[]): Redactor {
    const written = rules ? [rules.keys, '', rules.patterns].flat().join('\n') : ''
    if (written !== this.rules) this.redactor = new Redactor(rules, this.redactor.known)
    this.rules = written
    const given = new Set(secrets)
    this.learned = this.learned.filter((value) => !given.has(value))
    const wanted = this.learned.concat(secrets)
    if (wanted.join('\0') === this.secrets) return this.redactor
    this.redactor.known.keepOnly(wanted)
    // An export from this thread may hold events from before a value was known to be secret.
    for (const value of secrets) if (isDistinctive(value)) noteSecret(value, 'seen')
    this.secrets = wanted.join('\0')
    return this.redactor
  }
}

function expandNote(note: Note, add: Add): void {
  if (!('edges' in note)) return add(eventOf(note), note[0])
  const { offset, shared, attempt, edges } = note
  for (const edge of edges) {
    const payload = traceEventOf(attempt, edge)
    if (payload.error) copyOwnPayload('network.phase', payload)
    add({ ...eventOf(shared), payload }, attempt.timeOrigin + payload.monotonicNs / 1e6 + offset)
  }
}
