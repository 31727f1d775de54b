import { createHash } from 'node:crypto'
import { type SiteRow, SITES_GLOBAL } from '../model/sites'

/** Where a place in the compiled module stands in its source, both counted from 1. Undefined for generated code. */
export type Locate = (line: number, column: number) => { line: number; column: number } | undefined

export interface NewSite {
  /** As a string literal. */
  id: string
  addFlags(flags: number): void
}

/** The sites of one module, which it hands to the page as it loads. */
export class SiteTable {
  private readonly rows: SiteRow[] = []
  private readonly lineStarts = [0]
  private readonly moduleId: string

  constructor(
    code: string,
    private readonly file: string,
    private readonly locate: Locate,
  ) {
    for (const { index } of code.matchAll(/\n/g)) this.lineStarts.push(index + 1)
    // An edit that only moves lines may leave the compiled code as it was, and then replaces this table.
    this.moduleId = createHash('sha256').update(file).update(code).digest('base64url').slice(0, 8)
  }

  add(offset: number, name: string, flags = 0, within?: string): NewSite | undefined {
    const line = this.lineOf(offset)
    const source = this.locate(line, offset - this.lineStarts[line - 1] + 1)
    if (!source) return undefined
    const row: SiteRow = [source.line, source.column, flags, name, line]
    if (within) row.push(within)
    return { id: `"${this.moduleId}.${this.rows.push(row) - 1}"`, addFlags: (more) => void (row[2] |= more) }
  }

  registration(): string {
    if (this.rows.length === 0) return ''
    const table = JSON.stringify([this.file, JSON.stringify(this.rows)]).replaceAll('<', '\\u003c')
    return `;(globalThis.${SITES_GLOBAL}??={})["${this.moduleId}"]=${table};`
  }

  private lineOf(offset: number): number {
    let [low, high] = [0, this.lineStarts.length]
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if (this.lineStarts[middle] <= offset) low = middle
      else high = middle
    }
    return low + 1
  }
}
