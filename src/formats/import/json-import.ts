import { RecordingData, type RecordingState } from '../../recording/recording-data'
import { NO_LIMITS } from '../../capture/copy-value'
import { EventEncoder } from '../../recording/segment/event-encoder'
import { Segment } from '../../recording/segment/segment'
import type { ImportFormat } from '../format-names'
import { HarTraits, tokensGivenTo } from '../har/har-traits'
import { messageEvents } from '../har/socket-messages'
import { wordsIn } from '../messages'
import { OtlpImport } from '../otlp/otlp-import'
import { recordOf } from '../reading/spellings'
import { withoutQuotes } from '../reading/console-string'
import { decoded } from '../reading/decode'
import { FileBytes } from '../reading/file-bytes'
import { JsonReader } from '../reading/json-reader'
import { ImportError, isHeadingOver, LimitError, LIMITS } from '../reading/limits'
import { Warnings } from '../reading/warnings'
import { FORMAT, TAG, untag } from '../tagged-values'
import { Detector, type Envelope, type RecordListener } from './detect'
import { eventFrom, type TimedEvent } from './event'
import { instructionEvents } from '../har/har-events'
import { harEntryFrom } from '../har/har-entry'
import { HarJoin } from '../har/har-join'
import type { ImportedFile, ImportFileOptions } from './imported-file'
import { RecordingHeader, RecordingHints } from './recording-header'
import { unrecognised } from './unrecognised'

export class JsonImport implements RecordListener {
  wasMisled = false

  private readonly warnings: Warnings
  private readonly header: RecordingHeader
  private readonly source: FileBytes
  private readonly join: HarJoin | undefined
  private readonly otlp: OtlpImport
  private readonly harTraits = new HarTraits()
  private readonly hints = new RecordingHints()
  /** Absent on a pass that only counts. */
  private encoder: EventEncoder | undefined
  private store: ((event: TimedEvent) => void) | undefined
  private events: number
  private entries = 0
  private hasCounted = false

  constructor(
    private readonly file: Blob,
    private readonly options: ImportFileOptions,
    private isOurs: boolean,
  ) {
    const words = wordsIn(options.language)
    this.warnings = new Warnings(words)
    this.header = new RecordingHeader(words)
    this.source = new FileBytes(file, options.job, this.warnings)
    this.otlp = new OtlpImport(this.warnings, this.hints)
    this.join = options.joinTo && new HarJoin(options.joinTo)
    this.events = options.joinTo?.table.length ?? 0
  }

  async intoRecording(): Promise<ImportedFile> {
    const { job, redact, joinTo } = this.options
    const data = new RecordingData({ closed: true, ...(joinTo && historyOf(joinTo)) })
    for (const segment of joinTo?.table.segments ?? []) {
      data.append(segment)
      await job.pause(0)
    }
    const encoder = (this.encoder = new EventEncoder({ limits: NO_LIMITS, redact }))
    this.store = (event) => {
      encoder.add(event, event.timestamp)
      if (encoder.isFull) data.append(new Segment(encoder.finish()))
    }
    const format = await this.read()
    for (const events of this.otlp.instructions()) {
      for (const event of events) this.add(event)
      await job.pause(1)
    }
    data.append(new Segment(encoder.finish()))
    const { simulated, ...history } = this.header.history ?? this.hints.history
    if (!joinTo) Object.assign(data.state, history)
    this.join?.finish(this.warnings)
    const time = data.table.bounds?.end ?? 0
    if (this.warnings.isAnyLost)
      data.state.marks = [...data.state.marks, { kind: 'gap', time, events: 0, cause: 'unreadable' }]
    await job.pause(1)
    return { format, data, simulated, warnings: this.warnings.list() }
  }

  record(value: unknown, text: string, envelope: Envelope): string | undefined {
    if (envelope === 'har') return this.entry(value)
    if (envelope === 'otlp' && this.join) throw new ImportError(this.warnings.words.joinNeedsHar)
    if (envelope === 'otlp') return this.otlp.add(value)
    const event = eventFrom(
      this.isOurs && text.includes(TAG) ? untag(value) : value,
      this.isOurs,
      this.warnings,
    )
    if (typeof event === 'string') return event
    if (this.join) throw new ImportError(this.warnings.words.joinNeedsHar)
    this.add(event)
    return undefined
  }

  member(key: string, value: unknown): void {
    this.header.add(key, value)
    this.wasMisled ||= this.header.isOurs && !this.isOurs && this.events > 0
    this.isOurs ||= this.header.isOurs
  }

  resource(value: unknown): void {
    this.otlp.setResource(value)
  }

  async breathe(): Promise<void> {
    const { fraction } = this.source
    await this.options.job.pause(fraction)
    if (!this.store || this.hasCounted || !isHeadingOver(LIMITS.events, this.events, fraction)) return
    this.hasCounted = true
    // Progress stands still while the rest is counted.
    const job = { pause: () => this.options.job.pause(fraction) }
    await new JsonImport(this.file, { ...this.options, job }, this.isOurs).read()
  }

  private async read(): Promise<ImportFormat> {
    const { warnings, header } = this
    const { words } = warnings
    const pieces = withoutQuotes(decoded(this.source.pieces(), warnings))
    const reader = new JsonReader(pieces, words)
    const detector = new Detector(reader, this, warnings)
    await detector.readAll().finally(() => pieces.return(undefined))
    const { envelope, accepted, keys } = detector
    if (accepted === 0) {
      const isExport = envelope === 'har' || envelope === 'otlp' || (envelope === 'events' && header.isExport)
      if (!isExport || warnings.list().length > 0)
        throw await unrecognised(this.file, reader.head, keys, warnings)
      warnings.note(envelope === 'har' ? words.noEntries : words.noEvents)
    }
    if (reader.firstMendedLine !== undefined) {
      warnings.note(words.mended(reader.firstMendedLine))
    }
    if (envelope === 'har' || this.entries > 0) return 'har'
    if (envelope === 'otlp') return 'otlp'
    if (envelope === 'none') return 'events'
    return header.isOurs ? FORMAT : 'front-cpu'
  }

  private entry(value: unknown): string | undefined {
    const read = harEntryFrom(value, this.warnings)
    if (typeof read === 'string') return read
    const record = recordOf(value)
    const entry = this.harTraits.complete(read, record)
    this.encoder?.learn(tokensGivenTo(entry, record))
    const number = ++this.entries
    const { reloadedAt, messagesOnly } = recordOf(record._frontcpu)
    this.hints.hear(record._source, entry.traits.unfinished && entry.start + entry.time, reloadedAt)
    if (messagesOnly !== true) {
      for (const event of this.join?.eventsOf(entry, number) ?? instructionEvents(entry, number))
        this.add(event)
    }
    if (this.join) return undefined
    for (const events of messageEvents(entry, number, record, this.warnings))
      for (const event of events) this.add(event)
    return undefined
  }

  private add(event: TimedEvent): void {
    if (++this.events > LIMITS.events) throw new LimitError(this.warnings.words, 'events')
    this.store?.(event)
  }
}

function historyOf({
  state: { marks, evicted, dropped, watchedUntil },
}: RecordingData): Partial<RecordingState> {
  return { marks, evicted, dropped, watchedUntil }
}
