// The scripts that a page ran, with their source maps.
import { AnyMap, type TraceMap } from '@jridgewell/trace-mapping'
import { entryOf } from '../../model/collections'
import type { Milliseconds } from '../../model/clock'
import { parsedJson } from '../../model/server-message'

const MAX_FETCH_TIME: Milliseconds = 10_000
const MAP_COMMENT = /\/\/[#@] sourceMappingURL=(\S+)\s*$/
/** webpack's `eval` modes keep each module in a string, which ends with its map and then the name that stacks give it. */
const EVALUATED_MAP = /sourceMappingURL=(data:[^\\\s]+)\\n\/\/# sourceURL=([^\\\n]+)/

export interface Script {
  text: string
  map?: TraceMap
}

/** The string that is given to `eval`, as it is written, and the address of its map. */
interface EvaluatedModule {
  literal: string
  address: string
}

export interface Served {
  /** Of the app's own pages. */
  origins: Iterable<string>
  /** The addresses of the scripts that those pages loaded. */
  scripts: Iterable<string>
  /** A file as the page got it, where that was kept. Any other is asked of its server. */
  textAt?(url: string): string | undefined
}

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/.test(hostname)

export class ServedScripts {
  private readonly scripts = new Map<string, Promise<Script | undefined>>()
  private evaluated: Promise<Map<string, EvaluatedModule>> | undefined
  private readonly origins: string[]
  private readonly loaded: string[]

  constructor(private readonly served: Served) {
    this.origins = [...served.origins]
    this.loaded = [...served.scripts]
  }

  /** Undefined for somebody else's script, and for one that cannot be read. */
  at(url: string): Promise<Script | undefined> {
    return entryOf(this.scripts, url, () => this.load(url).catch(() => undefined))
  }

  private async load(url: string): Promise<Script | undefined> {
    if (!url.startsWith('http')) {
      const found = (await (this.evaluated ??= this.findEvaluated())).get(url)
      if (!found) return undefined
      return {
        text: String(parsedJson(found.literal) ?? ''),
        map: new AnyMap(await this.textAt(found.address)),
      }
    }
    const text = await this.textAt(url)
    const comment = MAP_COMMENT.exec(text)?.[1]
    if (!comment) return { text }
    const address = new URL(comment, url).href
    const base = address.startsWith('data:') ? url : address
    // A build may name a map that it does not publish.
    const map = await this.textAt(address)
      .then((json) => new AnyMap(json, base))
      .catch(() => undefined)
    return { text, map }
  }

  private async findEvaluated(): Promise<Map<string, EvaluatedModule>> {
    const texts = await Promise.all(this.loaded.map((url) => this.textAt(url).catch(() => '')))
    const modules = new Map<string, EvaluatedModule>()
    for (const line of texts.flatMap((text) => text.split('\n'))) {
      const [, address, name] = EVALUATED_MAP.exec(line) ?? []
      if (name)
        modules.set(name, { address, literal: line.slice(line.indexOf('"'), line.lastIndexOf('"') + 1) })
    }
    return modules
  }

  private async textAt(url: string): Promise<string> {
    if (!url.startsWith('data:') && !this.isOwn(new URL(url))) throw new Error(`${url} is not the app's.`)
    const kept = this.served.textAt?.(url)
    if (kept !== undefined) return kept
    const reply = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(MAX_FETCH_TIME) })
    if (!reply.ok) throw new Error(`${url} answered ${reply.status}.`)
    return reply.text()
  }

  /** A back end often serves the page, and a bundler on another port of this machine its scripts. */
  private isOwn(url: URL): boolean {
    if (this.origins.includes(url.origin)) return true
    return isLoopback(url) && this.loaded.some((script) => script.startsWith(`${url.origin}/`))
  }
}
