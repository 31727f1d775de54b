import { mkdtempSync, rmSync } from 'node:fs'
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
