import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import vue from '@vitejs/plugin-vue'
import { createServer } from 'vite'
import { launchOptions } from '../scripts/browser.js'

const project = fileURLToPath(new URL('..', import.meta.url))
const PACKAGES = ['vue', 'pinia', '@sentry', '@opentelemetry']

/** Answers at once, and counts what the peers send. */
const mockApi = (received) => ({
  name: 'mock-api',
  configureServer({ middlewares }) {
    middlewares.use('/api', (request, response) => {
      const [, kind, id] = request.url.split('/')
      received[kind] = (received[kind] ?? 0) + 1
      const task = {
        id: Number(id),
        title: `Task ${id}`,
        done: false,
        owner: { id: 7, name: 'Ada' },
        tags: ['a', 'b'],
      }
      request
        .resume()
        .on('end', () => response.setHeader('Content-Type', 'application/json').end(JSON.stringify(task)))
    })
  },
})

async function serveApp(folder, plugins, entries) {
  const root = join(folder, 'app')
  const received = {}
  cpSync(join(project, 'bench/app'), root, { recursive: true })
  mkdirSync(join(root, 'node_modules'))
  for (const name of PACKAGES)
    symlinkSync(join(project, 'node_modules', name), join(root, 'node_modules', name), 'junction')
  symlinkSync(project, join(root, 'node_modules/frontcpu-devtools'), 'junction')
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'error',
    cacheDir: join(folder, 'node_modules/.vite'),
    plugins: [vue(), ...plugins, mockApi(received)],
    optimizeDeps: { entries: ['main.js', ...entries], include: ['frontcpu-devtools'] },
    server: { host: '127.0.0.1', port: 0 },
  })
  await server.listen()
  return { root, received, url: server.resolvedUrls.local[0], close: () => server.close() }
}

/**
 * Serves bench/app twice under Vite's dev server, with the built plugin's defaults and without the plugin.
 * `entries` are the app's modules that will be imported later, whose packages Vite must bundle first.
 */
export async function withDevApp({ entries = [] }, use) {
  execFileSync(process.execPath, ['scripts/build.js', 'dashboard', 'library'], { cwd: project })
  const { default: frontcpu } = await import('../dist/lib/node/vite/index.js')
  const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-bench-'))
  process.env.FRONTCPU_CACHE_DIR = join(scratch, 'cache')
  const watched = await serveApp(join(scratch, 'watched'), [frontcpu()], [])
  const unwatched = await serveApp(join(scratch, 'unwatched'), [], entries)
  const contexts = []

  /** In a browser of its own, so that no two sides share a thread or a heap. */
  async function open({ url }) {
    const context = await chromium.launchPersistentContext(
      join(scratch, `profile-${contexts.length}`),
      launchOptions(),
    )
    contexts.push(context)
    const [page] = context.pages()
    page.on('pageerror', (error) => console.error(error))
    await page.goto(url)
    await page.waitForFunction(() => window.mountedAt)
    await page.evaluate(() => window.frontcpu?.ready)
    const devtools = await context.newCDPSession(page)
    await devtools.send('Performance.enable')
    /** In ms on the processor: `ThreadTime` for the main thread, `ProcessTime` with the worker. */
    async function processorTime(metric = 'ThreadTime') {
      const { metrics } = await devtools.send('Performance.getMetrics')
      return 1000 * metrics.find(({ name }) => name === metric).value
    }
    return { page, devtools, processorTime }
  }

  try {
    return await use({ watched, unwatched, open })
  } finally {
    for (const closable of [...contexts, watched, unwatched]) await closable.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
