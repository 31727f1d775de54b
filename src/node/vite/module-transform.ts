import { createHash, randomInt } from 'node:crypto'
import { SourceMap, type SourceMapPayload } from 'node:module'
import { basename, relative } from 'node:path'
import MagicString from 'magic-string'
// Vite 4 has no `parseAst`, and an import by name would fail before we could say which versions work.
import * as vite from 'vite'
import { entryOf } from '../../model/collections'
import { messageOf } from '../../model/errors'
import { withCallLines } from './call-lines'
import { inlineScriptsOf } from './inline-scripts'
import { ServedTexts } from './source-lines'
import { libraryHooks } from './libraries'
import { traceModule } from '../../transform'
import type { Locate } from '../../transform/site-table'

const SCRIPT_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/
const INLINE_MODULE = /[?&]html-proxy\b.*\.js$/
const NOT_RUN_AS_CODE = /[?&](?:raw|url|worker|sharedworker|type=style)\b/
/** A larger file is a copy of some library. */
const MAX_APP_MODULE_LENGTH = 500_000

type Transformed = { code: string; map: string | null } | undefined

/** Decides what each served module gets: sites for the app's own, and causes and hooks for a library's. */
export class ModuleTransform {
  /** The text that Vite handed over for each of the app's files, by the names that call sources give them. */
  readonly sources: ServedTexts
  private readonly warnedOf = new Set<string>()
  /** An edit that only moves lines may leave the compiled code as it was. Its sites then keep their ids. */
  private readonly firstSites = new Map<string, number>()
  /** A page may hold modules of another server, or of this one before it was started again. */
  private nextSite = randomInt(1, 2 ** 29)

  constructor(
    private readonly config: vite.ResolvedConfig,
    private readonly causes: boolean,
    private readonly ownFiles: string,
  ) {
    this.sources = new ServedTexts(config.root)
  }

  module(code: string, id: string, sourceMap: () => SourceMapPayload | undefined): Transformed {
    const file = id.replace(/\?.*/, '')
    const isScript = (SCRIPT_FILE.test(file) || INLINE_MODULE.test(id)) && !NOT_RUN_AS_CODE.test(id)
    if (
      !isScript ||
      file.includes('/vite/dist/client/') ||
      (file.startsWith('\0') && !INLINE_MODULE.test(id))
    )
      return undefined
    const isLibrary =
      file.includes('/node_modules/') ||
      [this.ownFiles, this.config.cacheDir].some((folder) => file.startsWith(vite.normalizePath(folder)))
    if (isLibrary || code.length > MAX_APP_MODULE_LENGTH) return this.library(code, file)

    const name = this.nameOf(file.replace(/^\0/, this.config.root))
    const map = sourceMap()
    const written = map ? writtenText(map, file) : code
    if (written) this.sources.set(name, written, id === file)
    if (!this.causes) return { code: withCallLines(code, name, map), map: null }
    const traced = this.trace(code, name, locatorOf(map))
    return (
      traced && {
        code: traced.toString(),
        map: traced.generateMap({ hires: 'boundary', source: file }).toString(),
      }
    )
  }

  /** Keeps a page as it was written. A server may also hand Vite a page that is in no file, and has no lines to show. */
  notePage(html: string, file: string): void {
    if (file.endsWith('.html')) this.sources.set(this.nameOf(file), html, true)
  }

  /** Classic scripts in a page. Vite has added lines to `html`, so each script is looked for in the page as written. */
  page(html: string, file: string): string {
    // A policy that lists scripts by their hashes would refuse a changed one.
    if (!this.causes || /'sha\d+-/.test(html + JSON.stringify(this.config.server.headers ?? {}))) return html
    const name = this.nameOf(file)
    const written = inlineScriptsOf(this.sources.get(name) ?? '')
    const edited = new MagicString(html)
    for (const { code, startOffset, endOffset } of written.length > 0 ? inlineScriptsOf(html) : []) {
      const index = written.findIndex((script) => script.code === code)
      if (index < 0) continue
      const [{ startLine, startCol }] = written.splice(index, 1)
      const locate: Locate = (line, column) => ({
        line: line + startLine - 1,
        column: line > 1 ? column : column + startCol - 1,
      })
      edited.update(startOffset, endOffset, String(this.trace(code, name, locate) ?? code))
    }
    return edited.toString()
  }

  /** No line moves, so the library's own source map still holds. */
  private library(code: string, file: string): Transformed {
    const traced = this.causes && /\bawait\b/.test(code) ? this.trace(code, file) : undefined
    const hooks = libraryHooks(code, file)
    if (!traced && !hooks) return undefined
    return { code: `${traced?.toString() ?? code}\n${hooks}`, map: null }
  }

  private trace(code: string, name: string, locate?: Locate): MagicString | undefined {
    try {
      if (!locate) return traceModule(code, vite.parseAst(code))?.edited
      const version = createHash('sha256').update(name).update(code).digest('base64')
      const firstSite = entryOf(this.firstSites, version, () => this.nextSite)
      const traced = traceModule(code, vite.parseAst(code), { file: name, locate, firstSite })
      this.nextSite = Math.max(this.nextSite, firstSite + (traced?.siteCount ?? 0))
      return traced?.edited
    } catch (error) {
      if (!this.warnedOf.has(name)) {
        const reason = messageOf(error).split('\n').slice(0, 2).join(' ')
        this.config.logger.warn(
          `FrontCPU cannot follow causes through ${name}, which runs as it is: ${reason}`,
        )
      }
      this.warnedOf.add(name)
      return undefined
    }
  }

  private nameOf(file: string): string {
    return vite.normalizePath(relative(this.config.root, file))
  }
}

function locatorOf(payload: SourceMapPayload | undefined): Locate {
  if (!payload) return (line, column) => ({ line, column })
  const map = new SourceMap(payload)
  return (line, column) => {
    const entry = map.findEntry(line - 1, column - 1)
    if (!('originalLine' in entry) || entry.generatedLine !== line - 1 || entry.originalLine === undefined)
      return undefined
    return { line: entry.originalLine + 1, column: entry.originalColumn + 1 }
  }
}

/** The file as its author wrote it, which Vite sends to the browser inside the module's source map. */
function writtenText({ sources, sourcesContent }: SourceMapPayload, file: string): string | undefined {
  const own = sources.findIndex((source) => basename(source ?? '').startsWith(basename(file)))
  return sourcesContent?.[Math.max(own, 0)]
}
