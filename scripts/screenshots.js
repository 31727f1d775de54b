// Makes the README's pictures from the built dashboard: a race that a hunt proves in the gallery, the gallery's
// recording, and a seeded run of the demo.
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import { createServer, preview } from 'vite'
import { findBrowser, launchOptions } from './browser.js'

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))
const pathOf = (name) => inProject(`docs/images/${name}.png`)
const WIDTH = 1280
const SETTLE_MS = 1_500

const report = mkdtempSync(join(tmpdir(), 'frontcpu-screenshots-'))
const server = await preview({ logLevel: 'warn', preview: { host: '127.0.0.1', port: 0 } })
const browser = await chromium.launch(launchOptions())
const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 }, deviceScaleFactor: 1.5 })

/** The page down to a little under `last`, or all of it. */
async function shoot(name, last) {
  await page.mouse.move(0, 0)
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    await page.waitForTimeout(SETTLE_MS)
    const box = await last?.boundingBox()
    const clip = box && { x: 0, y: 0, width: WIDTH, height: box.y + box.height + 11 }
    await page.screenshot({ path: pathOf(`${name}-${colorScheme}`), clip })
  }
}

/** Runs the README's command on a page of the gallery that has no plugin, and gives the proof's recording. */
async function proveRace() {
  const gallery = await createServer({
    root: inProject('examples/gallery'),
    configFile: inProject('examples/gallery/vite.plain.config.js'),
    logLevel: 'warn',
    server: { host: '127.0.0.1', port: 0 },
  })
  try {
    const url = `${(await gallery.listen()).resolvedUrls.local[0]}react/profile/bug?server=instant&bare`
    const command = [inProject('dist/lib/node/cli/main.js'), 'hunt', url, '--ways', 'late', '--out', report]
    const env = { ...process.env, CHROMIUM_PATH: findBrowser() }
    await new Promise((resolve, reject) =>
      execFile(process.execPath, command, { env }, (error, said) =>
        error?.code === 1 ? resolve() : reject(error ?? new Error(`The hunt found no race:\n${said}`)),
      ),
    )
    return join(report, '1-race/recording.fcpu')
  } finally {
    await gallery.close()
  }
}

try {
  await page.goto(`${server.resolvedUrls.local[0]}?demo=off`)
  await page.getByRole('button', { name: 'See an ordinary app’s bugs' }).click()
  await page
    .getByRole('link', { name: /^Stale write/ })
    .first()
    .click()
  await shoot('race', page.getByRole('article').first())

  await page.getByRole('link', { name: 'Stories' }).click()
  await page.getByRole('row').filter({ hasText: 'Clobbered update' }).getByRole('link').click()
  await shoot('story', page.getByRole('region', { name: 'What it caused' }))

  await page.evaluate(async () => {
    await window.frontcpu.recordings.create('Hot resource')
    await window.frontcpu.demo.start({ scenario: 'hot-resource', seed: 1 })
  })
  await page.getByRole('button', { name: 'Demo', exact: true, pressed: true }).click()
  await page.waitForTimeout(6_000)
  await page.evaluate(async () => {
    await window.frontcpu.demo.stop()
    const [{ instructionId, duration, events }] = await window.frontcpu.debugger.getSlowestInstructions(1)
    location.hash = `/timeline?instruction=${instructionId}&at=${events[0].timestamp + duration / 2}`
  })
  await shoot('timeline')

  await page.locator('input[type=file]').setInputFiles(await proveRace())
  await page.getByRole('link', { name: /^Findings/ }).click()
  await shoot('proof', page.getByRole('article').first())
} finally {
  await browser.close()
  await server.close()
  rmSync(report, { recursive: true, force: true })
}
