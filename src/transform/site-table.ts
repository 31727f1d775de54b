import { type SiteRow, writeSiteRows } from '../model/sites'
import { call } from './edits'
import { indexFrom, type Range } from './syntax'

/** Maps a place in the compiled module to its source, both counted from 1. Generated code has no such place. */
export type Locate = (line: number, column: number) => { line: number; column: number } | undefined

/** One of the app's own modules. A library's keeps its causes, but has no sites. */
export interface AppModule {
  file: string
  locate: Locate
  /** The id of its first site. The others follow. */
  firstSite: number
}

export type NewSite = SiteRow & { id: number }

export class SiteTable {
  readonly rows: NewSite[] = []
  private readonly lineStarts = [0]

  constructor(
    code: string,
    private readonly module: AppModule,
  ) {
    for (const { index } of code.matchAll(/\n/g)) this.lineStarts.push(index + 1)
  }

  add(
    { start }: Range,
    { flags = 0, ...details }: Pick<SiteRow, 'name'> & Partial<SiteRow>,
  ): NewSite | undefined {
    const servedLine = indexFrom(this.lineStarts, start + 1)
    const source = this.module.locate(servedLine, start - this.lineStarts[servedLine - 1] + 1)
    if (!source) return undefined
    const id = this.module.firstSite + this.rows.length
    const site = { id, line: source.line, column: source.column, servedLine, flags, ...details }
    this.rows.push(site)
    return site
  }

  registration(): string {
    if (this.rows.length === 0) return ''
    const table = JSON.stringify([this.module.firstSite, this.module.file, writeSiteRows(this.rows)])
    // In an inline script, a file's name could otherwise end the element.
    return `;${call('sites', table.replaceAll('<', '\\u003c'))};`
  }
}
