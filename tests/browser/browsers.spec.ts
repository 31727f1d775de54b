import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { findPage } from '../../examples/gallery/cases.js'
import { expectVerdict, findingsOn, textAt } from './support/gallery'
import { installGallery, startVite, test } from './support/installed'
import { BROWSERS } from './support/other-browsers'

const BUGS = {
  vue: ['invite'],
  pinia: ['people', 'cart', 'session'],
  react: ['profile', 'briefing'],
  tanstack: ['todos', 'rows'],
  colada: ['todos'],
  dom: ['forecast'],
}
const BLAMELESS = ['/vue/search/fixed', '/vue/toasts/sound', '/react/strict/sound', '/react/basket/sound']
const PAGES = Object.entries(BUGS)
  .flatMap(([library, names]) => names.map((name) => `/${library}/${name}/bug`))
  .concat(BLAMELESS)

let server
test.describe.configure({ timeout: 300_000 })

const textOf = (tab, selector) =>
  expect.poll(() => tab.evaluate((css) => document.querySelector(css)?.textContent ?? '', selector))
const rowsOf = async (tab, query) =>
  (await tab.evaluate((text) => window.frontcpu.logger.queryInstructions(text), query)).rows

async function requestOf(tab, type) {
  const [{ instructionId }] = await rowsOf(tab, `type:"${type}"`)
  const trace = await tab.evaluate((id) => window.frontcpu.logger.getInstructionTrace(id), instructionId)
  return { created: trace[0], phases: trace.map(({ payload }) => payload.phase) }
}

/** The gallery's `play`, with what all three drivers can do. Each page gets a recording of its own. */
async function play(tab, { entry, variant, path }) {
  await tab.goto(new URL(path, server.url).href)
  await textOf(tab, '#app').toMatch(entry.loaded ?? /\w/)
  const cookie = await tab.evaluate(() => document.cookie)
  const control = (name) => fetch(new URL(`/api/${name}`, server.url), { headers: { cookie } })
  async function waitForReplies() {
    await sleep(200)
    await expect.poll(() => rowsOf(tab, 'status:inflight')).toEqual([])
  }
  await entry.play?.({
    waitForReplies,
    click: (name) => tab.click(`//*[@id="app"]//button[normalize-space()="${name}"]`),
    async fill(label, text) {
      await tab.click(`//label[contains(., "${label}")]/input`)
      // One input event for the whole text, as in Playwright.
      await tab.evaluate((whole) => {
        document.activeElement.select()
        document.execCommand('insertText', false, whole)
      }, text)
    },
    async quickly(...steps) {
      await control('pause')
      for (const step of steps) await step()
      await control('resume')
    },
  })
  await waitForReplies()
  await textOf(tab, '#app').toMatch((variant === 'bug' && entry.wrong) || entry.right)
}

const startAfresh = (tab) => tab.evaluate(async () => void (await window.frontcpu.recordings.create()))

test.describe('installed from a tarball', { tag: '@slow' }, () => {
  test.beforeAll(async ({ install }) => {
    test.setTimeout(300_000)
    server = await startVite(await installGallery(install))
  })
  test.afterAll(() => server?.stop())

  for (const [name, { path, launch }] of Object.entries(BROWSERS)) {
    test.describe(name, () => {
      let tab
      test.skip(!path, `${name} is not installed`)
      test.beforeAll(async () => void (tab = await launch(path)))
      test.afterAll(() => tab?.close())
      test.afterEach(() => startAfresh(tab))

      test('a race is found at its line, and outlives a reload, an export and an import', async () => {
        const search = findPage('/vue/search/bug')
        await play(tab, search)
        await expectVerdict(tab, search)
        const told = async () =>
          (await findingsOn(tab)).map(({ summary, callSource }) => ({ summary, callSource }))
        const found = await told()

        await tab.reload()
        await expect.poll(told).toEqual(found)

        await tab.goto(new URL('/__cpu/#/findings', server.url).href)
        await textOf(tab, 'main').toContain(`search.bug.vue:${found[0].callSource.line}`)
        for (const format of ['fcpu', 'json']) {
          await tab.evaluate(async (format) => {
            const blob = await window.frontcpu.logger.exportFile(format)
            await window.frontcpu.recordings.import(new File([blob], `from-${format}.${format}`))
          }, format)
          await textOf(tab, 'header').toContain(`from-${format}`)
          expect(await told(), format).toEqual(found)
        }
        await tab.goto(new URL('/vue/search/fixed', server.url).href)
      })

      test('bugs in each library are named at their lines, and sound pages are not blamed', async () => {
        for (const page of PAGES.map(findPage)) {
          await expect
            .soft(
              play(tab, page).then(() => expectVerdict(tab, page)),
              page.path,
            )
            .resolves.toBeUndefined()
          await startAfresh(tab)
        }
      })

      test('a request from a tail call, through a helper that awaits, has its line, owner and phases', async () => {
        await play(tab, findPage('/tanstack/seats/fixed'))
        const [query] = await rowsOf(tab, 'kind:query')
        const { created, phases } = await requestOf(tab, 'GET /api/seats')
        expect(created.payload.parentId).toBe(query.instructionId)
        expect(textAt(created.callSource)).toContain("api('/seats')")
        expect(phases).toEqual(expect.arrayContaining(['QUEUE', 'TTFB', 'READ']))
      })

      test('a slow click is named, or its check is listed as not run', async () => {
        await play(tab, findPage('/dom/mailing/bug'))
        const isTimed = await tab.evaluate(() => PerformanceObserver.supportedEntryTypes.includes('event'))
        const told = isTimed
          ? () => findingsOn(tab, 'slow-interaction')
          : () => tab.evaluate(() => window.frontcpu.debugger.getSkippedChecks())
        await expect.poll(told).toContainEqual(expect.objectContaining({ kind: 'slow-interaction' }))
      })

      test('a redirected request has its line and phases', async () => {
        await play(tab, findPage('/react/parcel/sound'))
        const { created, phases } = await requestOf(tab, 'GET /api/orders/latest')
        expect(textAt(created.callSource)).toContain("api('/orders/latest')")
        expect(phases).toEqual(expect.arrayContaining(['TTFB', 'READ']))
      })
    })
  }
})
