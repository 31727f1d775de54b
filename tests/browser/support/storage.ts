import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { test as base, chromium, expect } from '@playwright/test'
import { build } from 'vite'
import { launchOptions } from '../../../scripts/browser.js'

export { expect }

/** A name for this machine's loopback that the browser does not treat as a secure context. */
export const LAN_HOST = 'lan.test'

async function serveWatchedApp(use) {
  const outDir = mkdtempSync(join(tmpdir(), 'frontcpu-app-'))
  const root = fileURLToPath(new URL('watched-app', import.meta.url))
  await build({ root, configFile: false, logLevel: 'error', worker: { format: 'es' }, build: { outDir } })
  const site = { url: '', workerPrelude: '', headers: {} }
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, site.url)
    const isScript = /^\/assets\/[\w.-]+\.js$/.test(pathname)
    if (!isScript && !['/', '/blank'].includes(pathname)) return response.writeHead(404).end()
    const type = isScript ? 'text/javascript' : 'text/html'
    response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store', ...site.headers })
    if (pathname === '/blank') return response.end('<!doctype html><title>Blank</title>')
    const prelude = pathname.includes('logger-worker') ? `${site.workerPrelude};\n` : ''
    response.end(prelude + readFileSync(join(outDir, isScript ? pathname : 'index.html'), 'utf8'))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  site.url = `http://127.0.0.1:${server.address().port}`
  await use(site)
  server.close()
  rmSync(outDir, { recursive: true })
}

/** A browser's profile. One that is launched has a Chromium of its own, is on disk, and can outlive it. */
class Profile {
  folder = mkdtempSync(join(tmpdir(), 'frontcpu-profile-'))
  errors = []

  constructor(site) {
    this.site = site
  }

  async launch(options = {}) {
    this.use(
      await chromium.launchPersistentContext(this.folder, {
        ...launchOptions([`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`, '--no-proxy-server']),
        ...options,
      }),
    )
  }

  use(context) {
    this.context = context
    context.on('weberror', (error) => this.errors.push(error.error().message))
  }

  /** A new tab with the watched app, ready to record. */
  async tab({ options = {}, host = '127.0.0.1' } = {}) {
    const page = await this.context.newPage()
    await page.goto(`${this.site.url.replace('127.0.0.1', host)}/?options=${JSON.stringify(options)}`)
    return ready(page)
  }

  /** A tab of the same origin without the logger. */
  async blankTab() {
    const page = await this.context.newPage()
    await page.goto(`${this.site.url}/blank`)
    return page
  }

  /** Ends every process of this browser at once, with no chance to clean up. */
  async kill() {
    const session = await this.context.browser().newBrowserCDPSession()
    const { processInfo } = await session.send('SystemInfo.getProcessInfo')
    const closed = this.context.waitForEvent('close')
    for (const { id } of processInfo) {
      try {
        process.kill(id, 'SIGKILL')
      } catch (error) {
        if (error.code !== 'ESRCH') throw error
      }
    }
    await closed
  }
}

/** Fails, besides, if anything is thrown into the watched app. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  site: [({}, use) => serveWatchedApp(use), { scope: 'worker', timeout: 120_000 }],
  onDisk: [false, { option: true }],
  profile: async ({ site, browser, onDisk }, use) => {
    Object.assign(site, { workerPrelude: '', headers: {} })
    const profile = new Profile(site)
    if (onDisk) await profile.launch()
    else profile.use(await browser.newContext())
    await use(profile)
    await profile.context.close()
    rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 })
    expect(profile.errors, 'uncaught errors').toEqual([])
  },
})

export async function ready(page) {
  await page.evaluate(() => window.frontcpu.ready)
  return page
}

/** Runs a function in the page, and reloads it in the same task. */
export async function reloadAfter(page, action = () => {}, argument = undefined) {
  const loaded = page.waitForEvent('load')
  await page.evaluate(`(${action})(${JSON.stringify(argument)}); location.reload()`)
  await loaded
  await ready(page)
}

/** Records instructions of two events each, and waits until they are stored. */
export const record = (page, name, count, padding = 0) =>
  page.evaluate((args) => (window.work(...args), window.frontcpu.logger.flush()), [name, count, padding])

export const stats = (page) => page.evaluate(() => window.frontcpu.logger.getStats())
export const total = async (page) => (await stats(page)).totalEvents
export const status = (page) => page.evaluate(() => window.latestStatus)
export const notices = async (page) => (await status(page)).notices.map(({ kind }) => kind)
export const list = (page) => page.evaluate(() => window.frontcpu.recordings.list())
export const ownId = async (page) => (await list(page)).find(({ own }) => own).id
export const open = (page, id) => page.evaluate((id) => window.frontcpu.recordings.open(id), id)

/** The open recording holds exactly this many events, all different, and has lost none. */
export async function expectExactly(page, count) {
  const found = await page.evaluate(async () => {
    const { events, stats } = await window.frontcpu.logger.exportData()
    return [events.length, new Set(events.map(({ eventId }) => eventId)).size, stats.dropped]
  })
  expect(found, 'events, distinct events, dropped').toEqual([count, count, 0])
}

/** Runs `work(db, settled)` on the logger's database, outside the logger. `settled` awaits a request. */
export function withDatabase(page, work, version = undefined) {
  return page.evaluate(`(async () => {
    const settled = (request) => new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result)
      request.onerror = () => reject(request.error)
    })
    const db = await settled(indexedDB.open('frontcpu', ${version}))
    try { return await (${work})(db, settled) } finally { db.close() }
  })()`)
}
