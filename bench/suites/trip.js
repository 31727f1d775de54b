// A trip from a list to a record's form and back, in a real app, with the plugin's defaults and without the plugin.
// FRONTCPU_BENCH_APP is the folder of an installed Vite app whose first page is a table, in which a click on a row
// opens a form. The figure is the median of the rounds' ratios of the main thread's processor time.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { serveApart } from '../server-process.js'

const ROUNDS = roundsOr(20)
const WARM_UP = 3
const TARGET = 1.05
/** For the requests and transitions that follow a page's first render. */
const SETTLING_MS = 500
const CELL = 'tbody tr td:nth-child(3)'

/** Runs in the page. Playwright's own waiting and clicking would take more of the thread than some trips do. */
async function trip([cell, settling]) {
  const pause = (time) => new Promise((resolve) => setTimeout(resolve, time))
  const until = async (isThere) => {
    while (!isThere()) await pause(50)
    await pause(settling)
  }
  const row = document.querySelector(cell)
  row.click()
  await until(() => !row.isConnected && document.querySelector('form'))
  const form = document.querySelector('form')
  history.back()
  await until(() => !form.isConnected && document.querySelector(cell))
}

export default async (report) => {
  const measure = 'A trip from list to edit and back in a real app'
  const root = process.env.FRONTCPU_BENCH_APP
  if (!root) return report({ measure, ours: 'not run: FRONTCPU_BENCH_APP names no app' })
  const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-bench-'))
  process.env.FRONTCPU_CACHE_DIR = scratch
  const opened = []

  async function open(isWatched) {
    const server = await serveApart(root, join(root, `node_modules/.vite-bench-${isWatched}`), isWatched)
    const browser = await chromium.launch(launchOptions())
    opened.push(browser, server)
    const page = await browser.newPage()
    await page.goto(server.url, { timeout: 0 })
    await page.waitForSelector(CELL, { timeout: 0 })
    const devtools = await page.context().newCDPSession(page)
    await devtools.send('Performance.enable')
    const used = async () =>
      (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value
    return async () => {
      const before = await used()
      await page.evaluate(trip, [CELL, SETTLING_MS])
      return 1000 * ((await used()) - before)
    }
  }

  try {
    const rounds = (await inTurn(WARM_UP + ROUNDS, { on: await open(true), off: await open(false) })).slice(
      WARM_UP,
    )
    const typical = (side) => `${median(rounds.map((round) => round[side])).toFixed(0)} ms`
    const ratio = medianWithInterval(rounds.map(({ on, off }) => on / off))
    report({
      measure,
      ours: typical('on'),
      beside: `${typical('off')} unwatched`,
      result: withInterval(ratio, '×', 2),
      target: `${TARGET}×`,
      met: ratio.value <= TARGET,
    })
  } finally {
    for (const closable of opened) await closable.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
