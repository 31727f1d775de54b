// Plays some of the gallery's bugs in one tab, and saves the recording that the dashboard offers as a sample,
// with the files that its findings point into.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import { createServer } from 'vite'
import { findPage } from '../examples/gallery/cases.js'
import { play } from '../examples/gallery/play.js'
import { launchOptions } from './browser.js'

const TARGET = new URL('../src/demo/gallery.fcpu', import.meta.url)
const FILES_TARGET = new URL('../src/demo/gallery-files.json', import.meta.url)
const BUGS = [
  ...['vue/search', 'pinia/cart', 'react/checkout', 'vue/invite', 'tanstack/todos', 'pinia/stars'],
  ...['tanstack/rates', 'react/account', 'dom/mailing', 'vue/orders', 'react/briefing'],
].map((id) => findPage(`/${id}/bug`))

process.env.FRONTCPU_CACHE_DIR = mkdtempSync(join(tmpdir(), 'frontcpu-cache-'))
const root = fileURLToPath(new URL('../examples/gallery', import.meta.url))
const server = await createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } })
const browser = await chromium.launch(launchOptions())
try {
  const [origin] = (await server.listen()).resolvedUrls.local
  // The first visit waits for Vite to compile, which is no part of the story.
  const rehearsal = await browser.newPage()
  for (const { path } of BUGS) await rehearsal.goto(new URL(path, origin).href, { waitUntil: 'networkidle' })
  await rehearsal.close()

  const page = await browser.newPage()
  for (const bug of BUGS) await play(page, origin, bug)
  const findings = await page.evaluate(() => window.frontcpu.debugger.getFindings())
  const missed = BUGS.find(({ file }) => !findings.some(({ callSource }) => callSource?.file === file))
  if (missed) throw new Error(`The bug in ${missed.file} was not found, so the recording is not saved.`)
  const bytes = await page.evaluate(async () => [
    ...new Uint8Array(await (await window.frontcpu.logger.exportFile('fcpu')).arrayBuffer()),
  ])
  writeFileSync(TARGET, Uint8Array.from(bytes))
  const files = BUGS.map(({ file }) => [file, readFileSync(join(root, file), 'utf8')])
  writeFileSync(FILES_TARGET, `${JSON.stringify(Object.fromEntries(files), null, 2)}\n`)
  console.log(`Saved ${findings.length} findings in ${bytes.length} bytes to ${fileURLToPath(TARGET)}.`)
} finally {
  await browser.close()
  await server.close()
  rmSync(process.env.FRONTCPU_CACHE_DIR, { recursive: true, force: true })
}
