import type { CallSource } from '../../model/events'
import { pageWide } from '../../model/page-wide'
import { readSiteRows, SiteFlag, type SiteRow } from '../../model/sites'

export interface Site extends Pick<SiteRow, 'flags' | 'name' | 'within' | 'basis' | 'blanks'> {
  readonly source: CallSource
}

/** A small integer, which is the cheapest thing for a mark to store. */
export type SiteId = number

/** A module's sites. Their ids count up from `first`, and they are read when one is first needed. */
interface SiteTable {
  first: SiteId
  file: string
  text: string
  rows?: SiteRow[]
}

const registry = /* @__PURE__ */ pageWide('sites', () => ({
  tables: [] as SiteTable[],
  known: new Map<SiteId, Site>(),
}))

/** A hot update that only moves lines gives the same ids again, and its table is then the one that is found. */
export function registerSites([first, file, text]: [SiteId, string, string]): void {
  registry().tables.push({ first, file, text })
  registry().known.clear()
}

const rowsOf = (table: SiteTable): SiteRow[] => (table.rows ??= readSiteRows(table.text))

function tableOfSite(id: SiteId): SiteTable | undefined {
  let table: SiteTable | undefined
  for (const other of registry().tables)
    if (other.first <= id && other.first >= (table?.first ?? 0)) table = other
  return table
}

/** A file outside Vite's root is served by its whole path. */
function tableOfFile(path: string): SiteTable | undefined {
  const { tables } = registry()
  return (
    tables.findLast(({ file }) => file === path) ??
    tables.findLast(({ file }) => file.startsWith('../') && path.endsWith(file.replace(/^(?:\.\.\/)+/, '/')))
  )
}

export function siteOf(id: SiteId | undefined): Site | undefined {
  if (id === undefined) return undefined
  const { known } = registry()
  let site = known.get(id)
  if (site) return site
  const table = tableOfSite(id)
  const row = table && rowsOf(table)[id - table.first]
  if (!table || !row) return undefined
  known.set(id, (site = { ...row, source: { file: table.file, line: row.line, column: row.column } }))
  return site
}

/** Calls nested on one line, such as `save(await load())`, count as one frame. */
export function sitesOf(frames: readonly SiteId[]): Site[] {
  const sites: Site[] = []
  for (const id of frames) {
    const site = siteOf(id)
    const inner = sites.at(-1)?.source
    if (site && !(site.source.line === inner?.line && site.source.file === inner.file)) sites.push(site)
  }
  return sites
}

/** A line that only hands an event to a handler in its own file adds nothing to a chain of calls. */
export function chainOf(sites: readonly Pick<Site, 'source' | 'flags'>[]): CallSource[] {
  const [inner, outermost] = sites.slice(-2)
  const relays = outermost && outermost.flags & SiteFlag.Relays && outermost.source.file === inner.source.file
  return sites.slice(0, relays ? -1 : undefined).map(({ source }) => source)
}

/** The site that decided to make a request: past the helpers and API modules that only carry it out. */
export function decidingSite(sites: readonly Site[]): Site | undefined {
  return sites.find(({ flags, source }, index) => {
    if (index === sites.length - 1 || !(flags & SiteFlag.Returns)) return true
    if (flags & SiteFlag.Forwards) return false
    return sites.slice(index + 1).every((caller) => caller.source.file === source.file)
  })
}

/** The module is given by its file, or by one of its sites. */
export function unmarkedSitesOf(module: string | SiteId): Site[] {
  const table = typeof module === 'string' ? tableOfFile(module) : tableOfSite(module)
  if (!table) return []
  return rowsOf(table).flatMap(({ flags }, index) =>
    flags & SiteFlag.Unmarked ? (siteOf(table.first + index) ?? []) : [],
  )
}

/** For a frame of the engine's own stack, in a file that may have been transformed. */
export function sourceOfServedLine(file: string, line: number, column: number): CallSource {
  const table = tableOfFile(file)
  const above = table && rowsOf(table).filter(({ servedLine }) => servedLine <= line)
  const row = above?.sort((one, other) => one.servedLine - other.servedLine).at(-1)
  if (!table || !row) return { file, line, column }
  return { file: table.file, line: row.line + line - row.servedLine, column: row.column }
}
