import type { Server } from 'node:http'
import { join } from 'node:path'
import type { ViteDevServer } from 'vite'
import { messageOf } from '../../model/errors'
import type { DevServerOptions } from '../../page/dock/options'
import { refusalOf } from '../server/request-guard'
import { keeperThread } from './keeper-thread'
import { projectAt, tokenOf } from './project'
import { RelayServer } from './relay-server'

/** Windows cannot send SIGHUP again. */
const SIGNALS: NodeJS.Signals[] = process.platform === 'win32' ? ['SIGINT'] : ['SIGINT', 'SIGHUP']

export interface DevRelayOptions {
  /** Keep a copy of each page's recording on the dev server, in the user's cache folder. True by default. */
  relay?: boolean
  /** Show the count of findings in the app. `'auto'`, the default, hides it from automated browsers. */
  dock?: 'auto' | boolean
}

export interface AttachedRelay {
  /** For the end of the dashboard's printed address. It holds the token, and must be in nothing that is served. */
  fragment: string
  page: DevServerOptions
}

export interface DevRelay {
  /** Call it before adding the dashboard's middleware. `home` is the dashboard's path. */
  attach(server: ViteDevServer, home: string): AttachedRelay
}

export function devRelay({ relay = true, dock = 'auto' }: DevRelayOptions): DevRelay {
  if (typeof relay !== 'boolean') throw new TypeError('frontcpu(): relay must be true or false.')
  if (dock !== 'auto' && typeof dock !== 'boolean')
    throw new TypeError("frontcpu(): dock must be 'auto', true or false.")
  return {
    attach(server, home) {
      const without = { fragment: '', page: { dock, dashboard: home } }
      if (!relay) return without
      try {
        const { url, token, project } = keepRecordings(server, `${home}relay/`)
        return { fragment: `#token=${token}`, page: { ...without.page, relay: { url, project } } }
      } catch (error) {
        server.config.logger.warn(`[frontcpu] The dev server keeps no recordings: ${messageOf(error)}`)
        return without
      }
    },
  }
}

function keepRecordings(server: ViteDevServer, url: string): { url: string; token: string; project: string } {
  const { config, httpServer } = server
  const project = projectAt(config.root)
  if (config.server.fs.allow.some((served) => join(project.folder).startsWith(join(served, '/'))))
    throw new Error(
      `Vite would serve their folder, ${project.folder}. Set FRONTCPU_CACHE_DIR to one outside the project.`,
    )
  const token = tokenOf(project)
  const relay = new RelayServer({
    url,
    token,
    startKeeper: keeperThread(project),
    refusalOf: (request) => refusalOf(request, config.server),
    print: (line) => config.logger.warn(`[frontcpu] ${line}`, { timestamp: true }),
  })
  server.middlewares.use(relay.middleware)
  // In middleware mode the app owns the server, and the process's signals too.
  if (httpServer) {
    relay.listenOn(httpServer as Server)
    httpServer.once('listening', () => httpServer.once('close', closeOnSignal(relay)))
  }
  // This runs before Vite's own closing, which waits for the sockets to end.
  const { close } = server
  server.close = () => relay.close().then(close)
  return { url, token, project: project.id }
}

/** Ctrl+C and a closed terminal end Vite without closing it. The signal is sent again afterwards. Returns the undo. */
function closeOnSignal(relay: RelayServer): () => void {
  let closed: Promise<unknown> | undefined
  const undo = (): void => SIGNALS.forEach((signal) => process.off(signal, onSignal))
  function onSignal(signal: NodeJS.Signals): void {
    closed ??= relay.close().finally(() => (undo(), process.kill(process.pid, signal)))
  }
  for (const signal of SIGNALS) process.on(signal, onSignal)
  return undo
}
