// Plays many small apps in one page under the plugin, and judges each by its own stretch of the recording.
import { resolve } from 'node:path'
import { test as base } from '@playwright/test'
import { scan } from '../../../src/checks/scan'
import { timeOf } from '../../../src/checks/fault'
import { dataOf } from '../../support/recording'
import { SLOW_TIMEOUT } from '../../fixtures/race-lab/api.js'
import { startDevServer } from './dev-server'

const ROOT = resolve('tests/fixtures/race-lab')
const LIBRARIES = ['vue', 'react', 'react-dom/client', 'zustand', '@reduxjs/toolkit']

async function startLab() {
  const { default: frontcpu } = await import('../../../dist/lib/node/vite/index.js')
  const sources = []
  const lab = {
    name: 'race-lab',
    resolveId: (id) => (id.startsWith('/generated/') ? ROOT + id : undefined),
    load: (id) => sources[/\/generated\/(\d+)\.js$/.exec(id)?.[1]],
    configureServer({ middlewares }) {
      middlewares.use('/api/', ({ headers }, response, next) => {
        if (!headers['x-reply']) return next()
        response.writeHead(Number(headers['x-status']), { 'Content-Type': 'application/json' })
        response.end(decodeURIComponent(headers['x-reply']))
      })
    },
  }
  const plugins = [lab, frontcpu({ relay: false, dock: false })]
  const optimizeDeps = { include: LIBRARIES, noDiscovery: true }
  const define = {
    __VUE_OPTIONS_API__: true,
    __VUE_PROD_DEVTOOLS__: false,
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false,
  }
  const server = await startDevServer({ root: ROOT, configFile: false, plugins, optimizeDeps, define })
  return { ...server, add: (source) => sources.push(source) - 1 }
}

/** Runs ahead of the recorder, so that to it a held reply or timeout is only a slow one. */
function holdBeneathRecorder(slowTimeout) {
  const { fetch, setTimeout, clearTimeout } = window
  const [replies, timeouts] = [[], new Map()]
  let [isSlow, inFlight] = [false, 0]
  const pause = (time) => new Promise((resolve) => setTimeout(resolve, time))
  async function settle(quiet) {
    for (let calm = 0; calm < quiet; calm = inFlight > 0 ? 0 : calm + 1) await pause(5)
  }

  window.fetch = async (url, options) => {
    const released = isSlow && new Promise((resolve) => replies.push(resolve))
    inFlight++
    const response = await fetch(url, { ...options, signal: undefined })
    await response.clone().text()
    inFlight--
    await released
    options?.signal?.throwIfAborted()
    return response
  }
  window.setTimeout = (run, time, ...rest) => {
    const id = setTimeout(run, time === slowTimeout ? 1e8 : time, ...rest)
    if (time === slowTimeout) timeouts.set(id, run)
    return id
  }
  window.clearTimeout = (id) => [timeouts.delete(id), clearTimeout(id)]

  window.play = async (method, input, given) => {
    const start = performance.timeOrigin + performance.now()
    const main = document.querySelector('main')
    // In an event of its own, so that it is not taken for more work of the last reply's.
    let opening
    main.addEventListener('open', () => (opening = window.lab[method](...input)), { once: true })
    main.dispatchEvent(new Event('open'))
    const steps = (await opening) ?? given
    while (!main.querySelector('button,input')) await pause(5)
    for (const { kind, label, text, ...step } of steps) {
      isSlow = step.isSlow
      const field = main.querySelector(`[aria-label="${label}"]`)
      if (kind === 'push') postMessage('news')
      else if (kind === 'click')
        [...main.querySelectorAll('button')].find((one) => one.textContent === label).click()
      else {
        field.focus()
        document.execCommand('insertText', false, text)
      }
      await settle(4)
    }
    isSlow = false
    while (replies.length + timeouts.size > 0) {
      const [[id, run] = []] = timeouts
      if (replies.length > 0) replies.shift()()
      else setTimeout(run, timeouts.delete(id) && 0)
      await settle(4)
    }
    await settle(4)
    return start
  }
}

class Session {
  readonly errors = []
  private readonly starts = []

  constructor(readonly page) {
    page.on('pageerror', ({ message }) => this.errors.push(message))
  }

  /** `method` of the page's `lab` mounts an app, and may return its steps. */
  async play(method, input, steps = undefined) {
    this.starts.push(await this.page.evaluate((all) => window.play(...all), [method, input, steps]))
  }

  /** For each app that was played: the kinds of its races, `undecided`, or `sound`. */
  async verdicts() {
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)))
    const events = await this.page.evaluate(() => window.frontcpu.logger.query({}))
    const results = scan(dataOf(events)).filter(
      ({ kind }) => kind === 'stale-write' || kind === 'clobbered-update',
    )
    return this.starts.map((start, index) => {
      const isOwn = (fault) => timeOf(fault) >= start && timeOf(fault) < (this.starts[index + 1] ?? Infinity)
      const kinds = results.filter(({ faults }) => faults.some(isOwn)).map(({ kind }) => kind)
      return kinds.join() || (results.some(({ undecided }) => undecided.some(isOwn)) ? 'undecided' : 'sound')
    })
  }
}

export const test = base.extend({
  lab: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const lab = await startLab()
      await use(lab)
      await lab.close()
    },
    { scope: 'worker' },
  ],
  async session({ page, lab }, use) {
    const session = new Session(page)
    await page.addInitScript(holdBeneathRecorder, SLOW_TIMEOUT)
    await page.goto(lab.url)
    await page.waitForFunction(() => window.lab)
    await use(session)
    base.expect(session.errors).toEqual([])
  },
})
