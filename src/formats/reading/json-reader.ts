import type { Words } from '../messages'
import { beforeAnyEscape } from './console-string'
import { LimitError, LIMITS } from './limits'
import { mendJson } from './mend-json'
import { Scan, scanValue } from './scan-value'

export type SizeLimit = 'eventBytes' | 'entryBytes'

/** `invalid` has been passed over. After the other two faults, the reader is still at the value's start. */
export type JsonOutcome = { value: unknown; text: string } | { fault: 'invalid' | 'broken' | 'cut-off' }

/** Byte order marks and DOS end marks turn up inside files that were joined or pasted. */
const SIGNIFICANT = /[^\s\uFEFF\0\x1a]/g // eslint-disable-line no-control-regex
/** A pattern that is searched for is shorter than this. */
const OVERLAP = 512
const MAX_READ = LIMITS.eventBytes / 2

/**
 * A cursor over JSON that arrives in pieces. It only finds where each value ends, and leaves the parsing
 * to `JSON.parse`: a streaming parser written in JavaScript takes several times as long, and cannot go on
 * after a broken value.
 */
export class JsonReader {
  head = ''
  /** Where the first value begins that was not quite JSON, but could be read. */
  firstMendedLine: number | undefined

  private text = ''
  private at = 0
  private bookmark: number | null = null
  private isFinished = false
  private lineBreak: string | undefined
  private countedTo = 0
  private lines = 1
  /** The bytes that have been left out of long strings. */
  private omitted = 0

  constructor(
    private readonly pieces: AsyncGenerator<string>,
    private readonly words: Words,
  ) {}

  get line(): number {
    const from = this.bookmark ?? this.at
    this.lines += this.breaksBetween(this.countedTo, from)
    this.countedTo = from
    return this.lines + this.breaksBetween(from, this.at)
  }

  /** Moves to the next character that is not blank and returns it; '' at the end. */
  async peek(): Promise<string> {
    for (;;) {
      SIGNIFICANT.lastIndex = this.at
      if (SIGNIFICANT.test(this.text)) return this.text[(this.at = SIGNIFICANT.lastIndex - 1)]
      this.at = this.text.length
      if (!(await this.readMore())) return ''
    }
  }

  /** Like `peek`, past any commas. */
  async peekItem(): Promise<string> {
    let next = await this.peek()
    for (; next === ','; next = await this.peek()) this.at++
    return next
  }

  advance(): void {
    this.at++
  }

  upcoming(length: number): string {
    return this.text.slice(this.at, this.at + length)
  }

  /** Reads the value at the cursor, which `peek` has found. */
  async value(limit: SizeLimit): Promise<JsonOutcome> {
    const omittedBefore = this.omitted
    const room = (): number => LIMITS[limit] - (this.omitted - omittedBefore)
    let end = scanValue(this.text, this.at)
    while (end === Scan.Unfinished || end <= Scan.InString) {
      if (end <= Scan.InString && limit === 'entryBytes') this.shortenString(Scan.InString - end)
      if (this.text.length - this.at > room() + 1) throw new LimitError(this.words, limit, this.line)
      if (!(await this.readMore())) return { fault: 'cut-off' }
      end = scanValue(this.text, this.at)
    }
    if (end === Scan.TooDeep) throw new LimitError(this.words, 'depth', this.line)
    if (end === Scan.Broken) return { fault: 'broken' }
    const text = this.text.slice(this.at, end)
    if (text.length * 3 > room() && new Blob([text]).size > room()) {
      throw new LimitError(this.words, limit, this.line)
    }
    let reading = parsed(() => text)
    if (!reading && (reading = parsed(() => mendJson(text)))) this.firstMendedLine ??= this.line
    this.at = end
    return reading ?? { fault: 'invalid' }
  }

  /** Moves to the next match of a global pattern after the cursor. False if the file ends first. */
  async skipTo(pattern: RegExp): Promise<boolean> {
    for (this.at = Math.min(this.at + 1, this.text.length); ;) {
      pattern.lastIndex = this.at
      const match = pattern.exec(this.text)
      this.at = match?.index ?? Math.max(this.at, this.text.length - OVERLAP)
      if (match) return true
      if (!(await this.readMore())) break
    }
    this.at = this.text.length
    return false
  }

  /** Keeps the text from here on, until `rewind` or `release`. */
  hold(): void {
    this.bookmark = this.at
  }

  rewind(): void {
    this.at = this.bookmark ?? this.at
    this.release()
  }

  release(): void {
    this.bookmark = null
  }

  /**
   * Leaves out the middle of the string that the text ends in, if it is too long for any event. The count that takes
   * its place keeps two bodies that begin alike from being taken for the same.
   */
  private shortenString(opening: number): void {
    const { text } = this
    if (text.length - opening < LIMITS.eventBytes + 2 * OVERLAP) return
    const [from, to] = [opening + LIMITS.eventBytes + OVERLAP, text.length - 1].map((at) =>
      beforeAnyEscape(text, at),
    )
    this.omitted += new Blob([text.slice(from, to)]).size
    this.text = `${text.slice(0, from)}${this.omitted}${text.slice(to)}`
  }

  /** An unfinished value is scanned again from its start, so what is held of it doubles at first. */
  private async readMore(): Promise<boolean> {
    if (this.isFinished) return false
    void this.line
    const kept = this.text.slice(this.countedTo)
    if (kept.length > LIMITS.heldBytes) throw new LimitError(this.words, 'heldBytes', this.line)
    const parts = [kept]
    const wanted = Math.max(1, Math.min(kept.length, MAX_READ))
    for (let added = 0; added < wanted && !this.isFinished;) {
      const { done, value } = await this.pieces.next()
      this.isFinished = done === true
      // The line break ends a last value that is a bare word.
      added += parts[parts.push(done ? '\n' : value) - 1].length
    }
    this.text = parts.join('')
    this.at -= this.countedTo
    if (this.bookmark !== null) this.bookmark = 0
    this.countedTo = 0
    this.head ||= this.text.trimStart().slice(0, 400)
    this.lineBreak ??= /\n|\r(?=[^\r\n])/.exec(this.text)?.[0]
    return true
  }

  private breaksBetween(from: number, to: number): number {
    if (this.lineBreak === undefined) return 0
    const text = this.text.slice(from, to)
    let count = 0
    for (let at = text.indexOf(this.lineBreak); at >= 0; at = text.indexOf(this.lineBreak, at + 1)) count++
    return count
  }
}

function parsed(source: () => string): JsonOutcome | undefined {
  try {
    const text = source()
    return { value: JSON.parse(text), text }
  } catch {
    return undefined
  }
}
