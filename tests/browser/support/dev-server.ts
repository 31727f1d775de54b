import { mkdtempSync, rmSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createServer, type InlineConfig } from 'vite'

/** Runs a Vite dev server on a free loopback port, with a dependency cache of its own. */
export async function startDevServer(config: InlineConfig) {
  const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-vite-'))
  const server = await createServer({
    logLevel: 'error',
    ...config,
    // As in an app, so that the bundled packages count as packages in a call stack.
    cacheDir: join(scratch, 'node_modules/.vite'),
    server: { ...config.server, host: '127.0.0.1', port: 0, watch: null },
  })
  await server.listen()
  return {
    url: server.resolvedUrls.local[0],
    async close() {
      await server.close()
      rmSync(scratch, { recursive: true, force: true })
    },
  }
}

/** An empty page from which a test can import the library's source, as `/src/…`. */
export function startSourcePage() {
  return startDevServer({
    configFile: false,
    appType: 'custom',
    optimizeDeps: { noDiscovery: true },
    plugins: [
      {
        name: 'empty-page',
        configureServer: (server) => () => {
          server.middlewares.use((request, response) => {
            response.setHeader('Content-Type', 'text/html')
            response.end('<!doctype html><title>Empty</title>')
          })
        },
      },
    ],
  })
}

/** Mounts Vite under `base` as Express does, and answers with `html` whatever Vite passes over. */
export async function startMiddlewareServer(root: string, base: string, html: string) {
  const vite = await createServer({
    root,
    base,
    logLevel: 'error',
    appType: 'custom',
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, ws: false, watch: null },
  })
  const server = createHttpServer((request, response) => {
    Object.assign(request, { originalUrl: request.url, url: request.url.replace(base, '/') })
    vite.middlewares(request, response, () => response.setHeader('Content-Type', 'text/html').end(html))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    async close() {
      server.closeAllConnections()
      server.close()
      await vite.close()
    },
  }
}
