import { existsSync, readdirSync, readFileSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { extname, join } from 'node:path'
import { packageFile } from './package-files'

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
])

/** Tells the dashboard, through `<meta name="frontcpu-…">`, how it is being served. */
export interface PageSettings {
  /** Starts no demo, and follows the app's latest tab. */
  mode?: 'watch'
  file?: string
  /** The URL that opens an editor at the `file:line:column` added to it. */
  editor?: string
  /** The URL that gives lines of the app's source, for `?file=&line=`. */
  source?: string
  relay?: string
  /** Tells the app from others that have been served at its address. */
  project?: string
}

export type Site = (path: string, request: IncomingMessage, response: ServerResponse) => void

const escapeAttribute = (text: string): string => text.replace(/[&"<]/g, (mark) => `&#${mark.charCodeAt(0)};`)

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`)
}

/** Vite's loader reads the meta tag, and gives the nonce to the scripts and styles that it adds later. */
function withNonce(html: string, nonce: string): string {
  const attribute = `nonce="${escapeAttribute(nonce)}"`
  return html
    .replace(/<(?:script|link|style)\b/g, (tag) => `${tag} ${attribute}`)
    .replace('</head>', (end) => `<meta property="csp-nonce" ${attribute} />${end}`)
}

/**
 * Serves the built dashboard. `path` is looked up in a list of its files, so it can reach no other. `nonce` is
 * that of the server's Content Security Policy.
 */
export function dashboardSite({ nonce, ...settings }: PageSettings & { nonce?: string }): Site {
  const folder = packageFile('dist/dashboard')
  if (!existsSync(folder))
    throw new Error(`The dashboard is not built: run "npm run build" in ${packageFile()}.`)
  const files = new Map([
    ['', join(folder, 'index.html')],
    ['index.html', join(folder, 'index.html')],
    ['worker.js', packageFile('dist/worker.js')],
    ...readdirSync(join(folder, 'assets')).map(
      (name) => [`assets/${name}`, join(folder, 'assets', name)] as const,
    ),
  ])
  const tags = Object.entries(settings)
    .filter((entry): entry is [string, string] => entry[1] !== undefined)
    .map(([name, value]) => `<meta name="frontcpu-${name}" content="${escapeAttribute(value)}" />`)

  return (path, request, response) => {
    const file = files.get(path)
    if (!file || !existsSync(file)) return sendText(response, 404, 'The dashboard has no such file.')
    if (request.method !== 'GET' && request.method !== 'HEAD') return sendText(response, 405, 'Use GET.')
    const content = readFileSync(file)
    response.writeHead(200, {
      'Content-Type': CONTENT_TYPES.get(extname(file)) ?? 'application/octet-stream',
      'Cache-Control': path.startsWith('assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    })
    if (!file.endsWith('.html')) return void response.end(content)
    const html = String(content).replace('</head>', (end) => tags.join('') + end)
    response.end(nonce ? withNonce(html, nonce) : html)
  }
}
