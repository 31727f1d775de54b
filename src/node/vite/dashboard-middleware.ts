import { resolve } from 'node:path'
import type { Connect, ResolvedConfig } from 'vite'
import { dashboardSite } from '../server/dashboard-site'
import { sendSourceLines, type ServedTexts } from './source-lines'

export const DASHBOARD_PATH = '__cpu/'
export const PAGE_SCRIPT_PATH = `${DASHBOARD_PATH}page.js`
const EDITOR_PATH = 'open-in-editor'
const SOURCE_PATH = 'source'

export interface Served {
  /** What each page runs before its own code. */
  script: string
  sources: ServedTexts
  relay?: string
  /** Tells this app from others that have been served at its address. */
  project: string
}

export function dashboardMiddleware(
  { base, root, server, html }: ResolvedConfig,
  { script, sources, relay, project }: Served,
): Connect.NextHandleFunction {
  const home = base + DASHBOARD_PATH
  const site = dashboardSite({
    mode: 'watch',
    editor: `${home}${EDITOR_PATH}?file=`,
    source: home + SOURCE_PATH,
    relay,
    project,
    nonce: html?.cspNonce,
  })

  return (request, response, next) => {
    // A server that mounts Vite's middleware under `base` has cut that from `url`.
    const [, pathname, search = ''] = /^([^?]*)(\?.*)?/.exec(request.originalUrl ?? request.url ?? '') ?? []
    if (pathname === home + EDITOR_PATH) {
      // Vite looks for the file from where it was started, which may not be the app's root.
      const file = resolve(root, new URLSearchParams(search).get('file') ?? '')
      request.url = `${base}__open-in-editor?file=${encodeURIComponent(file)}`
      next()
    } else if (pathname === home + SOURCE_PATH) {
      sendSourceLines(new URLSearchParams(search), sources, response)
    } else if (pathname === base + PAGE_SCRIPT_PATH) {
      response.writeHead(200, {
        'Content-Type': 'text/javascript; charset=utf-8',
        'Cache-Control': 'no-cache',
      })
      response.end(script)
    } else if (pathname.startsWith(home)) {
      // An isolated app can start only a worker that is served with the same headers.
      for (const [name, value] of Object.entries(server.headers ?? {}))
        if (value) response.setHeader(name, value)
      site(pathname.slice(home.length), request, response)
    } else if ([home, `/${DASHBOARD_PATH}`].includes(pathname.replace(/\/?$/, '/'))) {
      response.writeHead(302, { Location: home + search }).end()
    } else next()
  }
}
