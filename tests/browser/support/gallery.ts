import { readFileSync } from 'node:fs'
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

export const textAt = ({ file, line }) => readFileSync(GALLERY + file, 'utf8').split('\n')[line - 1]

/** A bug has findings of its kind at its line, and no others. Any other page has none. */
export async function expectVerdict(page, { entry, variant, path, file }) {
  const kind = variant === 'bug' && entry.kind
  if (!kind) return expect(await findingsOn(page), path).toEqual([])
  await expect.poll(() => findingsOn(page, kind), { message: path }).not.toEqual([])
  for (const finding of await findingsOn(page, kind)) {
    expect(finding, path).toMatchObject({ kind, callSource: { file } })
    expect(textAt(finding.callSource), path).toMatch(entry.faultyLine)
  }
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

/** Plays some of `PAGES`, each in a context of its own, and hands each tab to `check`. */
export async function playAll(browser, origin, pages, check = expectVerdict, options = undefined) {
  const waiting = pages.values()
  const failures = []
  const visitInTurn = async () => {
    for (const page of waiting) {
      await visit(browser, origin, page, check, options).catch(({ message }) =>
        failures.push(`${page.path}: ${message}`),
      )
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, visitInTurn))
  if (failures.length > 0) throw new Error(failures.join('\n\n'))
}

/** `visitAll` is `playAll` on a dev server that the tests of a worker share. */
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
  visitAll: ({ browser, gallery }, use) => use((...rest) => playAll(browser, gallery, ...rest)),
})
