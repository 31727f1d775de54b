import { fileURLToPath } from 'node:url'
import { test as base, expect } from '@playwright/test'
import { play } from '../../../examples/gallery/play.js'
import { startDevServer } from './dev-server'

export const GALLERY = fileURLToPath(new URL('../../../examples/gallery/', import.meta.url))

/** Pages mostly wait for their server, so a test plays several at once. */
const AT_ONCE = 4

/** A loaded machine makes any click slow, so `slow-interaction` counts only where it is the kind expected. */
export async function findingsOn(page, expectedKind = undefined) {
  const findings = await page.evaluate(() => window.frontcpu.debugger.getFindings())
  return findings.filter(({ kind }) => kind !== 'slow-interaction' || kind === expectedKind)
}

async function visit(browser, baseURL, galleryPage, check, options) {
  const context = await browser.newContext({ baseURL })
  const page = await context.newPage()
  const complaints = []
  page.setDefaultTimeout(30_000)
  page.on('pageerror', (error) => complaints.push(error.message))
  page.on('console', (message) => {
    if (message.type() === 'warning' && /Vue warn|frontcpu/i.test(message.text()))
      complaints.push(message.text())
  })
  try {
    await play(page, baseURL, galleryPage, options)
    await check(page, galleryPage)
    expect(complaints).toEqual([])
  } finally {
    await context.close()
  }
}

/** `visitAll(pages, check, options)` plays some of `PAGES`, each in a context of its own, and checks each tab. */
export const test = base.extend({
  gallery: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startDevServer({ root: GALLERY })
      await use(server.url)
      await server.close()
    },
    { scope: 'worker' },
  ],
  visitAll: ({ browser, gallery }, use) =>
    use(async (pages, check, options) => {
      const waiting = pages.values()
      const failures = []
      const visitInTurn = async () => {
        for (const page of waiting) {
          await visit(browser, gallery, page, check, options).catch(({ message }) =>
            failures.push(`${page.path}: ${message}`),
          )
        }
      }
      await Promise.all(Array.from({ length: AT_ONCE }, visitInTurn))
      if (failures.length > 0) throw new Error(failures.join('\n\n'))
    }),
})
