import type { Words } from '../messages'

const MAX_LISTED = 20

/** What an import left out or assumed. A file of a million bad lines gives a list that can still be read. */
export class Warnings {
  private readonly general = new Set<string>()
  private readonly skips: string[] = []
  private readonly cutOffs = new Set<string>()
  skipped = 0

  constructor(readonly words: Words) {}

  /** The first in the list says that the file ends too soon. */
  get beginsWithCutOff(): boolean {
    return this.cutOffs.has(this.list()[0])
  }

  /** Something that the file holds, or was meant to, has not been read. */
  get isAnyLost(): boolean {
    return this.skipped + this.cutOffs.size > 0
  }

  /** Said once, however often it is true. */
  note(message: string): void {
    this.general.add(message)
  }

  noteCutOff(message: string): void {
    this.note(message)
    this.cutOffs.add(message)
  }

  skip(where: string, cause: string): void {
    if (++this.skipped > MAX_LISTED) return
    const message = this.words.skipped(where, cause)
    this.skips.push(message)
    if (cause === this.words.cutOffThere) this.cutOffs.add(message)
  }

  list(): string[] {
    const unlisted = this.skipped - this.skips.length
    return [...this.skips, ...(unlisted > 0 ? [this.words.skippedMore(unlisted)] : []), ...this.general]
  }
}
