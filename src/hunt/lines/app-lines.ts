// A stack names the code as it was served. This finds the lines of the app's own source in it.
import { isAbsolute, relative } from 'node:path'
import { unescape } from 'node:querystring'
import { fileURLToPath } from 'node:url'
import { isIgnored, originalPositionFor } from '@jridgewell/trace-mapping'
import type { Program } from 'estree'
import type { CallSource } from '../../model/call-source'
import { entryOf } from '../../model/collections'
import { framesOf } from '../../model/stack'
import { handsOn, syntaxOf } from './handing-on'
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

/** Equal for two places on one line. */
export const lineOf = (place?: CallSource): string => `${place?.file}:${place?.line}`

export class AppLines {
  private readonly scripts: ServedScripts
  private readonly programs = new Map<string, Program | null>()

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
    const [waiters, senders] = await Promise.all([this.inStack(awaited), this.inStack(sent)])
    // What the waiting function called, and has since returned, is none of its callers.
    const start = senders.findIndex((place) => lineOf(place) === lineOf(waiters.at(0)))
    const lines = [...waiters, ...senders.slice(Math.max(start, 0))]
    return [...new Map(lines.map((place) => [lineOf(place), place])).values()]
  }

  /** Leaves out the first of a request's `lines` while they only hand its reply on. The last always stays. */
  async fromFirstUse(lines: CallSource[], stack: string): Promise<CallSource[]> {
    const frames = framesOf(stack)
    const places = await Promise.all(frames.map((frame) => this.inSource(frame)))
    for (const [index, line] of lines.slice(0, -1).entries()) {
      const frame = frames.find((_, at) => lineOf(places[at]) === lineOf(line))
      if (!frame || !(await this.handsOnAt(frame))) return lines.slice(index)
    }
    return lines.slice(-1)
  }

  private async handsOnAt({ file, line, column }: CallSource): Promise<boolean> {
    const text = (await this.scripts.at(file))?.text ?? ''
    const program = entryOf(this.programs, file, () => syntaxOf(text))
    const above = text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0)
    return program !== null && handsOn(program, above + column - 1)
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
