import { statSync } from 'node:fs'
import type { ServerResponse } from 'node:http'
import { join } from 'node:path'
import type { EpochMilliseconds } from '../../model/clock'
import { sendText } from '../server/dashboard-site'

const LINES_AROUND = 6
const LONGEST_LINE = 300
const MAX_VERSIONS = 50

/** The texts that Vite has handed over for the app's files, so that a finding keeps its lines through later edits. */
export class ServedTexts {
  private readonly files = new Map<string, { since: EpochMilliseconds; text: string }[]>()

  constructor(private readonly root: string) {}

  /** With a query, a request can have any name handed over, so only a file that Vite has read is looked at. */
  set(name: string, text: string, wasRead: boolean): void {
    const versions = this.files.get(name) ?? []
    if (versions.at(-1)?.text === text) return
    // An earlier server gave out the same text, for as long as the file has been unchanged.
    const since = versions.length === 0 && wasRead ? this.changedAt(name) : Date.now()
    this.files.set(name, [...versions.slice(1 - MAX_VERSIONS), { since, text }])
  }

  get(name: string, time = Infinity): string | undefined {
    return this.files.get(name)?.findLast(({ since }) => since <= time)?.text
  }

  private changedAt(name: string): EpochMilliseconds {
    try {
      return Math.min(Date.now(), statSync(join(this.root, name)).mtimeMs)
    } catch {
      return Date.now()
    }
  }
}

/** Answers `?file=&line=&at=` from text that Vite has already served. A request chooses the name, so no file is read. */
export function sendSourceLines(
  query: URLSearchParams,
  sources: ServedTexts,
  response: ServerResponse,
): void {
  const [file, line] = [query.get('file') ?? '', Number(query.get('line'))]
  if (!Number.isSafeInteger(line) || line < 1)
    return sendText(response, 400, 'line must be a whole number, from 1.')
  const text = sources.get(file, Number(query.get('at') ?? Infinity))
  if (text === undefined)
    return sendText(response, 404, "That file is not in Vite's module graph, or was not at that time.")
  const firstLine = Math.max(1, line - LINES_AROUND)
  const lines = text
    .split(/\r?\n/)
    .slice(firstLine - 1, line + LINES_AROUND)
    .map((one) => one.slice(0, LONGEST_LINE))
  response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
  response.end(JSON.stringify({ file, firstLine, lines }))
}
