import type { CallSource } from '../../model/events'
import { SiteFlag, type SiteRow, SITES_GLOBAL, type SiteTables } from '../../model/sites'

/** One call or assignment in the app's source. */
export interface Site {
  readonly source: CallSource
  readonly flags: number
  /** What it writes to, declares or calls, as written: `results`, `todo.done`, `api.save`. */
  readonly name: string
  /** The function that it stands in. */
  readonly within?: string
}

export type SiteId = string

const known = /* @__PURE__ */ new Map<SiteId, Site>()
const parsedRows = /* @__PURE__ */ new WeakMap<object, SiteRow[]>()

function tables(): SiteTables {
  return (globalThis as { [SITES_GLOBAL]?: SiteTables })[SITES_GLOBAL] ?? {}
}

function rowsOf(table: SiteTables[string]): SiteRow[] {
  let rows = parsedRows.get(table)
  if (!rows) parsedRows.set(table, (rows = JSON.parse(table[1]) as SiteRow[]))
  return rows
}

export function siteOf(id: SiteId | undefined): Site | undefined {
  if (id === undefined) return undefined
  let site = known.get(id)
  if (site) return site
  const [moduleId, index] = id.split('.')
  const table = tables()[moduleId]
  if (!table) return undefined
  const [line, column, flags, name, , within] = rowsOf(table)[Number(index)]
  known.set(id, (site = { source: { file: table[0], line, column }, flags, name, within }))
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

/** The site that decided to make a request: past the helpers and API modules that only carry it out. */
export function decidingSite(sites: readonly Site[]): Site | undefined {
  return sites.find(({ flags, source }, index) => {
    if (index === sites.length - 1 || !(flags & SiteFlag.Returns)) return true
    if (flags & SiteFlag.Forwards) return false
    return sites.slice(index + 1).every((caller) => caller.source.file === source.file)
  })
}

/** For a frame of the engine's own stack, in a file that may have been transformed. */
export function sourceOfServedLine(file: string, line: number, column: number): CallSource {
  const table = Object.values(tables()).findLast(([name]) => name === file)
  const row = table && rowsOf(table).findLast((candidate) => candidate[4] <= line)
  return row ? { file, line: row[0] + line - row[4], column: row[1] } : { file, line, column }
}
