import type { ServerResponse } from 'node:http'
import { sendText } from '../server/dashboard-site'

const LINES_AROUND = 6
const LONGEST_LINE = 300

/** Answers `?file=&line=` from text that Vite has already served. A request chooses the name, so no file is read. */
export function sendSourceLines(
  query: URLSearchParams,
  sources: ReadonlyMap<string, string>,
  response: ServerResponse,
): void {
  const [file, line] = [query.get('file') ?? '', Number(query.get('line'))]
  if (!Number.isSafeInteger(line) || line < 1)
    return sendText(response, 400, 'line must be a whole number, from 1.')
  const text = sources.get(file)
  if (text === undefined) return sendText(response, 404, "That file is not in Vite's module graph.")
  const firstLine = Math.max(1, line - LINES_AROUND)
  const lines = text
    .split(/\r?\n/)
    .slice(firstLine - 1, line + LINES_AROUND)
    .map((one) => one.slice(0, LONGEST_LINE))
  response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
  response.end(JSON.stringify({ file, firstLine, lines }))
}
