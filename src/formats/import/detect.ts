import type { Words } from '../messages'
import type { JsonReader, JsonOutcome, SizeLimit } from '../reading/json-reader'
import { LimitError } from '../reading/limits'
import { isRecord } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'

/** What the records of a file are wrapped in: `{events}`, `{log: {entries}}`, `{resourceSpans}`, or nothing. */
export type Envelope = 'events' | 'har' | 'otlp' | 'none'

export interface RecordListener {
  /** Returns why the record cannot be used, if it cannot. */
  record(value: unknown, text: string, envelope: Envelope): string | undefined
  member(key: string, value: unknown): void
  resource(value: unknown): void
  /** Called between records, now and then. */
  breathe(): Promise<void>
}

/** A file that has given nothing but this many bad records is of some other kind. */
const MAX_FAULTS_BEFORE_FIRST = 1_000
const RECORDS_PER_BREATH = 256
const LINE_END = /[\r\n]/g
const NOWHERE = /$(?!)/g
const NEXT_OTLP_REQUEST = /\{\s{0,200}"resource_?spans"/gi
const FIRST_KEY = /^\{\s{0,200}"(\w{1,60})"/
const MAX_FIRST_KEYS = 16
/** The lists that lead to OTLP's spans, by their present and earlier names. Tempo's is `batches`. */
const OTLP_LISTS = [
  /^(?:resource_?spans|batches)$/i,
  /^(?:scope|instrumentation_?library)_?spans$/i,
  /^spans$/,
]
/** What a HAR, and the answers of Jaeger and Tempo, wrap their content in. */
const WRAPPERS = new Set(['log', 'result', 'trace'])

/** Finds the records of a file, whichever of the accepted shapes it has, and goes on past the bad ones. */
export class Detector {
  envelope: Envelope = 'none'
  accepted = 0
  readonly keys = new Set<string>()

  private seen = 0
  private hasReportedEnd = false
  private readonly firstKeys = new Set<string>()

  constructor(
    private readonly reader: JsonReader,
    private readonly listener: RecordListener,
    private readonly warnings: Warnings,
  ) {}

  async readAll(): Promise<void> {
    const { reader } = this
    for (let next = await reader.peekItem(); next && !this.isHopeless; next = await reader.peekItem()) {
      const isInLines = this.accepted > 0 && this.envelope === 'none'
      if (!isInLines && /^\[\s*(?:[{\]]|null\b|$)/.test(reader.upcoming(200))) await this.list('none')
      else if (isInLines || next !== '{' || !(await this.wrapper())) await this.line()
    }
  }

  private get words(): Words {
    return this.warnings.words
  }

  private get isHopeless(): boolean {
    return this.accepted === 0 && this.warnings.skipped >= MAX_FAULTS_BEFORE_FIRST
  }

  /** One value of JSON Lines, or of what `jq '.events[]'` prints. A line may hold a batch. */
  private async line(): Promise<void> {
    const { reader } = this
    const where = this.words.line(reader.line)
    reader.hold()
    const reading = await reader.value('eventBytes')
    if ('fault' in reading || typeof reading.value !== 'object') {
      reader.rewind()
      await reader.skipTo(LINE_END)
    } else reader.release()
    if ('fault' in reading) {
      const isLast = reading.fault === 'cut-off' && (await reader.peek()) === ''
      this.warnings.skip(where, isLast ? this.words.cutOffThere : this.words.notJson)
    } else {
      for (const value of Array.isArray(reading.value) ? reading.value : [reading.value]) {
        const cause = this.offer(value, reading.text, 'none')
        if (cause) this.warnings.skip(where, cause)
      }
    }
    if (++this.seen % RECORDS_PER_BREATH === 0) await this.listener.breathe()
  }

  /** Reads an object that wraps records. If it is none, returns false with the reader where it was. */
  private async wrapper(): Promise<boolean> {
    const { reader } = this
    const before = this.envelope
    this.envelope = 'none'
    reader.hold()
    const isWhole = await this.members(true)
    if (this.envelope === 'none') {
      this.envelope = before
      reader.rewind()
      return false
    }
    if (!isWhole && (await reader.peek()) !== '') {
      const { line } = reader
      // A collector writes one request to a line.
      const goesOn = await reader.skipTo(this.envelope === 'otlp' ? NEXT_OTLP_REQUEST : NOWHERE)
      this.warnings.skip(goesOn ? this.words.restOfLine(line) : this.words.fromLine(line), this.words.notJson)
    } else if (!isWhole && !this.hasReportedEnd) this.cutOff(this.words.line(reader.line))
    return true
  }

  /** `level` counts the OTLP lists that the object lies in. */
  private async members(isOutermost: boolean, level = 0): Promise<boolean> {
    const { reader } = this
    reader.advance()
    for (let next = await reader.peekItem(); next !== '}'; next = await reader.peekItem()) {
      const name = next === '"' ? await this.memberValue() : undefined
      if (!name || !('value' in name) || (await reader.peek()) !== ':') return false
      const key = String(name.value)
      if (key === 'eventType' && this.envelope === 'none') return false
      if (isOutermost && this.keys.size < MAX_FIRST_KEYS) this.keys.add(key)
      reader.advance()
      const opening = await reader.peek()
      const isUnrelated = key === 'batches' && !reader.upcoming(200).includes('"resource"')
      if (opening === '[' && OTLP_LISTS[level].test(key) && !isUnrelated) {
        reader.release()
        this.envelope = 'otlp'
        if (!(await (key === 'spans' ? this.list('otlp') : this.groups(level + 1)))) return false
      } else if (opening === '[' && level === 0 && (key === 'entries' || (key === 'events' && isOutermost))) {
        reader.release()
        this.envelope = key === 'events' ? 'events' : 'har'
        if (!(await this.list(this.envelope))) return false
      } else if (opening === '{' && WRAPPERS.has(key) && isOutermost) {
        if (!(await this.members(false))) return false
      } else {
        const reading = await this.memberValue()
        if ('value' in reading && isOutermost) this.listener.member(key, reading.value)
        else if ('value' in reading && key === 'resource' && level === 1)
          this.listener.resource(reading.value)
        else if ('fault' in reading && reading.fault !== 'invalid') return false
      }
      if (++this.seen % RECORDS_PER_BREATH === 0) await this.listener.breathe()
    }
    reader.advance()
    return true
  }

  /** A list of OTLP's resources, or of one resource's scopes. */
  private async groups(level: number): Promise<boolean> {
    const { reader } = this
    reader.advance()
    for (let next = await reader.peekItem(); next !== ']'; next = await reader.peekItem()) {
      if (level === 1) this.listener.resource(undefined)
      if (next !== '{' || !(await this.members(false, level))) return false
    }
    reader.advance()
    return true
  }

  /**
   * A member's value may be large, since a HAR's `pages` can hold screenshots. An event that is too large is refused
   * when it is read.
   */
  private async memberValue(): Promise<JsonOutcome> {
    const reading = await this.reader.value('entryBytes').catch((error: unknown) => {
      if (error instanceof LimitError && error.limit === 'entryBytes') return { fault: 'broken' } as const
      throw error
    })
    if ('fault' in reading && reading.fault === 'cut-off' && this.envelope !== 'none') {
      await this.reader.skipTo(NOWHERE)
    }
    return reading
  }

  /** False if the file ended inside the list. */
  private async list(envelope: Envelope): Promise<boolean> {
    const { reader } = this
    const [place, limit]: [Words['event'], SizeLimit] =
      envelope === 'har'
        ? [this.words.entry, 'entryBytes']
        : [envelope === 'otlp' ? this.words.span : this.words.event, 'eventBytes']
    reader.advance()
    for (let number = 1; !this.isHopeless; number++) {
      const next = await reader.peekItem()
      const { line } = reader
      if (next === ']') break
      if (next === '') return this.cutOff(place(number, line))
      if (this.firstKeys.size < MAX_FIRST_KEYS && number <= RECORDS_PER_BREATH) this.learnFirstKey()
      const reading = await reader.value(limit)
      const cause =
        'fault' in reading ? this.words.notJson : this.offer(reading.value, reading.text, envelope)
      const isLost = 'fault' in reading && reading.fault !== 'invalid' && !(await this.skipToNextRecord())
      if (isLost && reading.fault === 'cut-off') return this.cutOff(place(number, line))
      if (cause) this.warnings.skip(place(number, line), cause)
      this.hasReportedEnd = isLost
      if (isLost) return false
      if (++this.seen % RECORDS_PER_BREATH === 0) await this.listener.breathe()
    }
    reader.advance()
    return true
  }

  private cutOff(where: string): false {
    this.warnings.noteCutOff(this.words.cutOffAt(where))
    this.hasReportedEnd = true
    return false
  }

  private learnFirstKey(): void {
    const key = FIRST_KEY.exec(this.reader.upcoming(270))?.[1]
    if (key) this.firstKeys.add(key)
  }

  /** Brackets cannot be trusted after a broken record, but a producer begins its records alike. */
  private skipToNextRecord(): Promise<boolean> {
    const keys = [...this.firstKeys].join('|') || '\\w{1,60}'
    return this.reader.skipTo(new RegExp(`\\{\\s{0,200}"(?:${keys})"`, 'g'))
  }

  private offer(value: unknown, text: string, envelope: Envelope): string | undefined {
    const isEntry = envelope === 'none' && isRecord(value) && 'startedDateTime' in value && !value.eventType
    const cause = this.listener.record(value, text, isEntry ? 'har' : envelope)
    if (cause === undefined) this.accepted++
    return cause
  }
}
