import type { ImportFormat, ImportOptions } from '../../client/types'
import type { Job } from '../../job'
import { RecordingData, type RecordingState } from '../../recording/recording-data'
import { NO_LIMITS } from '../../segment/capture'
import { EventEncoder } from '../../segment/event-encoder'
import type { RedactionRules } from '../../segment/redaction'
import { Segment } from '../../segment/segment'
import { wordsIn } from '../messages'
import { FileText, heldAt } from '../reading/file-text'
import { JsonReader } from '../reading/json-reader'
import { ImportError, isHeadingOver, LimitError, LIMITS } from '../reading/limits'
import { Warnings } from '../reading/warnings'
import { FORMAT, TAG, untag } from '../tagged-values'
import { Detector, type Envelope, type RecordListener } from './detect'
import { eventFrom, type TimedEvent } from './event'
import { instructionEvents } from './har'
import { harEntryFrom } from './har-entry'
import { HarJoin } from './har-join'
import { RecordingHeader } from './recording-header'
import { unrecognised } from './unrecognised'

export interface ImportFileOptions extends Pick<ImportOptions, 'language'> {
  job: Job
  redact?: RedactionRules
  /** The file is a HAR of the same run. The result holds both, and this recording is left as it is. */
  joinTo?: RecordingData
}

export interface ImportedFile {
  format: ImportFormat
  data: RecordingData
  warnings: string[]
}

/** Reads a file of any accepted format into a new recording, or rejects with the cause. */
export async function importFile(file: Blob, options: ImportFileOptions): Promise<ImportedFile> {
  const reading = new FileReading(file, options, false)
  const imported = await reading.intoRecording()
  // A tool that sorts keys puts `format` after `events`, too late to tell how they are to be read.
  return reading.wasMisled ? new FileReading(file, options, true).intoRecording() : imported
}

/** One pass over a file. */
class FileReading implements RecordListener {
  wasMisled = false

  private readonly warnings: Warnings
  private readonly header: RecordingHeader
  private readonly source: FileText
  private readonly join: HarJoin | undefined
  /** Absent on a pass that only counts. */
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
    this.source = new FileText(file, options.job, this.warnings)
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
    const encoder = new EventEncoder({ limits: NO_LIMITS, redact })
    this.store = (event) => {
      encoder.add(event, event.timestamp)
      if (encoder.isFull) data.append(new Segment(encoder.finish()))
    }
    const format = await this.read()
    data.append(new Segment(encoder.finish()))
    Object.assign(data.state, this.header.state)
    this.join?.finish(this.warnings)
    await job.pause(1)
    return { format, data, warnings: this.warnings.list() }
  }

  record(value: unknown, text: string, envelope: Envelope): string | undefined {
    if (envelope === 'har') return this.entry(value)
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

  async breathe(): Promise<void> {
    const { fraction } = this.source
    await this.options.job.pause(fraction)
    if (!this.store || this.hasCounted || !isHeadingOver(LIMITS.events, this.events, fraction)) return
    this.hasCounted = true
    const job = heldAt(this.options.job, fraction)
    await new FileReading(this.file, { ...this.options, job }, this.isOurs).read()
  }

  private async read(): Promise<ImportFormat> {
    const { warnings, header } = this
    const { words } = warnings
    const pieces = this.source.pieces()
    const reader = new JsonReader(pieces, words)
    const detector = new Detector(reader, this, warnings)
    await detector.readAll().finally(() => pieces.return(undefined))
    const { envelope, accepted, keys } = detector
    if (accepted === 0) {
      const isExport = envelope === 'har' || (envelope === 'events' && header.isExport)
      if (!isExport || warnings.list().length > 0) throw unrecognised(reader.head, keys, warnings)
      warnings.note(envelope === 'har' ? words.noEntries : words.noEvents)
    }
    if (reader.firstMendedLine !== undefined) {
      warnings.note(words.mended(reader.firstMendedLine))
    }
    if (envelope === 'har' || this.entries > 0) return 'har'
    if (envelope === 'none') return 'events'
    return header.isOurs ? FORMAT : 'front-cpu'
  }

  private entry(value: unknown): string | undefined {
    const entry = harEntryFrom(value, this.warnings)
    if (typeof entry === 'string') return entry
    const number = ++this.entries
    for (const event of this.join?.eventsOf(entry, number) ?? instructionEvents(entry, number))
      this.add(event)
    return undefined
  }

  private add(event: TimedEvent): void {
    if (++this.events > LIMITS.events) throw new LimitError(this.warnings.words, 'events')
    this.store?.(event)
  }
}

function historyOf({ state: { marks, evicted, dropped } }: RecordingData): Partial<RecordingState> {
  return { marks, evicted, dropped }
}
