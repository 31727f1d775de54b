// One small interface to three browsers. Playwright drives only its own builds of Firefox and WebKit.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import puppeteer from 'puppeteer-core'
import { findBrowser, findOnPath } from '../../../scripts/browser.js'

async function withPuppeteer(options) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1280, height: 900 } })
  const page = await browser.newPage()
  return {
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (run, argument) => page.evaluate(run, argument),
    click: (xpath) => page.click(`xpath/${xpath}`),
    close: () => browser.close(),
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

async function withWebKitGtk(driverPath) {
  const home = mkdtempSync(join(tmpdir(), 'frontcpu-webkit-'))
  const screen = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [display] = await once(screen.stdout, 'data')
  const port = await freePort()
  const env = { ...process.env, DISPLAY: `:${parseInt(display)}`, XDG_CACHE_HOME: home, XDG_DATA_HOME: home }
  const driver = spawn(driverPath, [`--port=${port}`, '--host=127.0.0.1'], { env, stdio: 'ignore' })
  const stop = () => {
    driver.kill()
    screen.kill()
    rmSync(home, { recursive: true, force: true, maxRetries: 5 })
  }

  let session = `http://127.0.0.1:${port}/session`
  async function send(path, body = {}, method = 'POST') {
    const { value } = await (await fetch(session + path, { method, body: JSON.stringify(body) })).json()
    if (value?.error) throw new Error(`${value.error}: ${value.message}`)
    return value
  }
  const element = async (value) =>
    `/element/${Object.values(await send('/element', { using: 'xpath', value }))[0]}`
  try {
    await expect(async () => {
      expect(driver.exitCode).toBeNull()
      session += `/${(await send('', { capabilities: {} })).sessionId}`
    }).toPass({ timeout: 30_000 })
  } catch (error) {
    stop()
    throw error
  }
  return {
    goto: (url) => send('/url', { url }),
    reload: () => send('/refresh'),
    evaluate: async (run, argument = null) =>
      JSON.parse(
        await send('/execute/sync', {
          script: `return Promise.resolve((${run})(arguments[0])).then((value) => JSON.stringify(value ?? null))`,
          args: [argument],
        }),
      ),
    click: async (xpath) => send(`${await element(xpath)}/click`),
    close: () => send('', {}, 'DELETE').finally(stop),
  }
}

const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []

/** `path` is undefined where the browser is not installed. */
export const BROWSERS = {
  Chromium: {
    path: findBrowser(),
    launch: (executablePath) => withPuppeteer({ executablePath, args: asRoot }),
  },
  Firefox: {
    path: findOnPath('firefox-esr', 'firefox'),
    launch: (executablePath) => withPuppeteer({ executablePath, browser: 'firefox' }),
  },
  WebKit: { path: findOnPath('Xvfb') && findOnPath('WebKitWebDriver'), launch: withWebKitGtk },
}
