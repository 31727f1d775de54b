// Makes the README's pictures from the built dashboard: the gallery's recording, and a seeded run of the demo.
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import { preview } from 'vite'
import { launchOptions } from './browser.js'

const pathOf = (name) => fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url))
const WIDTH = 1280
const SETTLE_MS = 1_500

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
} finally {
  await browser.close()
  await server.close()
}
