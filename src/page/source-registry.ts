import { setSourceLocator } from '../capture/call-source'

/** For each call in a compiled module, in order: its line and column there, and in the source. */
export type CallSites = [line: number, column: number, sourceLine: number, sourceColumn: number][]

const CALLER_URL = /([a-z]+:\/\/\S+?):\d+:\d+\)?$/gm

/** Runs on the watched page, and makes call sources name the app's own files and lines. */
export function mapCallsToSource(): void {
  const modules = new Map<string, { file: string; sites: CallSites }>()

  Reflect.set(globalThis, Symbol.for('frontcpu.module'), (file: string, sites: CallSites) => {
    // From the stack rather than `import.meta`, which a classic script may not hold.
    const url = [...(new Error().stack ?? '').matchAll(CALLER_URL)].at(1)?.[1]
    if (url) modules.set(url, { file, sites })
  })

  setSourceLocator((url, line, column) => {
    const module = modules.get(url)
    if (!module) return undefined
    const onLine = module.sites.filter((site) => site[0] === line)
    const site = onLine.findLast((candidate) => candidate[1] <= column) ?? onLine.at(0)
    return { file: module.file, line: site?.[2] ?? line, column: site?.[3] ?? column }
  })
}
