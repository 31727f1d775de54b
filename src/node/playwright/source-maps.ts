// Without the plugin, a stack names the lines of the code as it was served.
import { SourceMap, type SourceMapPayload } from 'node:module'
import type { CallSource } from '../../model/call-source'
import type { Milliseconds } from '../../model/clock'

const LONGEST_FETCH: Milliseconds = 3000
const MAP_COMMENT = /\/\/# sourceMappingURL=(\S+)\s*$/

/** Looks lines up in the source maps of scripts from `origins`. A line that has no map stays as it is. */
export function sourceMapper(origins: ReadonlySet<string>): (served: CallSource) => Promise<CallSource> {
  const maps = new Map<string, Promise<SourceMap | undefined>>()

  async function textAt(url: URL): Promise<string> {
    if (url.protocol !== 'data:' && !origins.has(url.origin)) return ''
    return (await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(LONGEST_FETCH) })).text()
  }

  async function mapOf(script: string): Promise<SourceMap | undefined> {
    try {
      const address = MAP_COMMENT.exec(await textAt(new URL(script)))?.[1]
      if (!address) return undefined
      return new SourceMap(JSON.parse(await textAt(new URL(address, script))) as SourceMapPayload)
    } catch {
      return undefined
    }
  }

  return async (served) => {
    const { file, line, column = 1 } = served
    if (!maps.has(file)) maps.set(file, mapOf(file))
    const entry = (await maps.get(file))?.findEntry(line - 1, column - 1)
    if (!entry || !('originalLine' in entry) || !entry.originalSource) return served
    return {
      file: new URL(entry.originalSource, file).href,
      line: entry.originalLine + 1,
      column: entry.originalColumn + 1,
    }
  }
}
