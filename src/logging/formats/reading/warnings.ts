const MAX_LISTED = 20

/** What an import left out or assumed. A file of a million bad lines gives a list that can still be read. */
export class Warnings {
  private readonly general = new Set<string>()
  private readonly skips: string[] = []
  skipped = 0

  /** Said once, however often it is true. */
  note(message: string): void {
    this.general.add(message)
  }

  skip(where: string, cause: string): void {
    if (++this.skipped <= MAX_LISTED) this.skips.push(`Skipped ${where}: ${cause}.`)
  }

  list(): string[] {
    const unlisted = this.skipped - this.skips.length
    return [...this.skips, ...(unlisted > 0 ? [`Skipped ${unlisted} more.`] : []), ...this.general]
  }
}
