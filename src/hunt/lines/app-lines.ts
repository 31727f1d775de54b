// A stack names the code as it was served. This finds the lines of the app's own source in it.
import { isAbsolute, relative } from 'node:path'
import { unescape } from 'node:querystring'
import { fileURLToPath } from 'node:url'
import { isIgnored, originalPositionFor } from '@jridgewell/trace-mapping'
import type { CallSource } from '../../model/call-source'
import { framesOf } from '../../model/stack'
import { type Served, ServedScripts } from './served-scripts'

/** A longer line was minified, and its number would tell nobody anything. */
const MAX_WRITTEN_LINE_LENGTH = 1000
const INSTALLED =
  /(?:^|\/)(?:node_modules|bower_components|vendor|@vite|@react-refresh|@frontcpu|__cpu)(?:\/|$)/
/** Frameworks write their glue into hidden folders, and bundlers give their runtime a made-up one. */
const GENERATED = /^(?:\.[^./]|\[?(?:webpack|turbopack)\]?\/)/
/** Minifiers keep a comment of this kind, so a library that is copied into a project begins with one. */
const LICENCE_BANNER = /^\s*\/\*(?:!|[\s*]*@license)/
/** webpack begins each line of its runtime with this. */
const WEBPACK_MARGIN = '/******/'

export class AppLines {
  private readonly scripts: ServedScripts

  constructor(served: Served) {
    this.scripts = new ServedScripts(served)
  }

  /** Innermost first, without the frames of libraries and frameworks. */
  async inStack(stack: string): Promise<CallSource[]> {
    const lines = await Promise.all(framesOf(stack).map((frame) => this.inSource(frame)))
    return lines.filter((line) => line !== undefined)
  }

  /** Where the app waited for a reply and then its callers, or else where it sent the request. */
  async ofRequest({ awaited, sent }: { awaited: string; sent: string }): Promise<CallSource[]> {
    const lines = [...(await this.inStack(awaited)), ...(await this.inStack(sent))]
    return [...new Map(lines.map((place) => [`${place.file}:${place.line}`, place])).values()]
  }

  /** Undefined where the place is not in the app's own source. */
  async inSource({ file, line, column }: CallSource): Promise<CallSource | undefined> {
    if (INSTALLED.test(file)) return undefined
    const script = await this.scripts.at(file)
    if (!script) return undefined
    const { text, map } = script
    if (!map) {
      const code = text.split('\n', line).at(-1) ?? ''
      const isMadeByTool = code.length > MAX_WRITTEN_LINE_LENGTH || code.startsWith(WEBPACK_MARGIN)
      return isMadeByTool || LICENCE_BANNER.test(text) ? undefined : ownPlace(file, line, column)
    }
    const place = originalPositionFor(map, { line, column: Math.max(column - 1, 0) })
    if (place.source === null || isIgnored(map, place.source)) return undefined
    return ownPlace(place.source, place.line, place.column + 1)
  }
}

function ownPlace(source: string, line: number, column: number): CallSource | undefined {
  const file = pathOf(source)
  return INSTALLED.test(file) || GENERATED.test(file) ? undefined : { file, line, column }
}

/** Each bundler has its own way to spell a source. All become a path from the project's folder, if they can. */
function pathOf(source: string): string {
  const address = source.replace(/\?.*/s, '').replace(/^https?:\/\/[^/]*\/@fs\//, 'file:///')
  const path = address.startsWith('file:///')
    ? fileURLToPath(address)
    : unescape(address).replace(/^[\w-]{2,}:\/\/[^/]*\/(?:\[project\]\/|\.\/)?/, '')
  const inProject = isAbsolute(path) ? relative(process.cwd(), path) : path
  return (inProject.startsWith('..') ? path : inProject).replaceAll('\\', '/') || 'index.html'
}
