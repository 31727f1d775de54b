import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { test } from '@playwright/test'
import vue from '@vitejs/plugin-vue'
import { createLogger, createServer } from 'vite'

export const plugin = async () => (await import('../../../dist/lib/node/vite/index.js')).default()

/** Without changes on screen, which are recorded or not as the page's timeouts happen to overlap. */
export const eventsOf = (page, type) =>
  page.evaluate(
    async (type) =>
      (await window.frontcpu.logger.query({})).filter(
        ({ eventType, payload }) =>
          eventType === type && !(type === 'state.write' && payload.source === 'screen'),
      ),
    type,
  )

/** Gives each test an empty project with these packages, which it fills with files and serves under the plugin. */
export function useScratchApp(packages = ['vue']) {
  const app = {
    root: '',
    server: undefined,
    warnings: [],
    write(files) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(app.root, name)), { recursive: true })
        writeFileSync(join(app.root, name), text)
      }
    },
    async start(files, { plugins = [], ...config } = {}) {
      app.write(files)
      app.server = await createServer({
        root: app.root,
        configFile: false,
        customLogger: { ...createLogger('error'), warn: (text) => app.warnings.push(text) },
        plugins: [vue(), await plugin(), ...plugins],
        ...config,
        server: { host: '127.0.0.1', port: 0, ...config.server },
      })
      await app.server.listen()
      return app.server.resolvedUrls.local[0]
    },
  }
  test.beforeEach(() => {
    app.root = realpathSync(mkdtempSync(join(tmpdir(), 'frontcpu-app-')))
    app.warnings.length = 0
    mkdirSync(join(app.root, 'node_modules'))
    for (const name of packages)
      symlinkSync(resolve('node_modules', name), join(app.root, 'node_modules', name))
  })
  test.afterEach(async () => {
    await app.server?.close()
    rmSync(app.root, { recursive: true, force: true })
  })
  return app
}
