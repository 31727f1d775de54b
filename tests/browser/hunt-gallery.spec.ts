// Hunts the gallery and the many stores with no plugin, from patient journeys on servers that answer at once.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { test as base, expect } from '@playwright/test'
import { CASES, pageOf } from '../../examples/gallery/cases.js'
import * as gallery from '../../examples/gallery/play.js'
import { hunt } from '../../src/hunt/hunt'
import { JourneyRecorder } from '../../src/hunt/record/journey-recorder'
import { isInconclusive } from '../../src/hunt/result'
import * as stores from '../fixtures/stores/apps.js'
import { startDevServer } from './support/dev-server'
import { GALLERY } from './support/gallery'

const STORES = fileURLToPath(new URL('../fixtures/stores/', import.meta.url))
const QUICK = ['vue/regions', 'react/checkout', 'dom/ticket']
const LOOK_GUILTY = ['vue/avisos', 'react/vote', 'dom/ticket']

const served = (config) => [
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async ({}, use) => {
    const server = await startDevServer(config)
    await use(server.url)
    await server.close()
  },
  { scope: 'worker' },
]

const test = base.extend({
  galleryOrigin: served({ root: GALLERY, configFile: `${GALLERY}vite.plain.config.js` }),
  storesOrigin: served({ root: STORES, mode: 'without-plugin' }),
  huntJourney: ({ browser }, use) =>
    use(async (play, options) => {
      const context = await browser.newContext()
      const recorder = await JourneyRecorder.start(context)
      const page = await context.newPage()
      await play(page)
      expect(await page.evaluate(() => 'frontcpu' in window)).toBe(false)
      const journey = await recorder.finish()
      await context.close()
      return hunt(browser, journey, options)
    }),
})
test.describe.configure({ mode: 'parallel' })

const tagOf = ({ id }) => ({ tag: QUICK.includes(id) ? [] : '@slow' })
const told = ({ findings, notTried }) =>
  [...findings.map(({ summary }) => summary), ...notTried.map(({ text }) => text)].join('\n')
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error')

/** The fault is proved with a line in the app's own file, and nothing else there is called an error. */
function expectProof(result, kind, root, file) {
  const proof = result.findings.find((finding) => finding.kind === kind)
  expect(proof, told(result)).toBeDefined()
  expect(
    errorsOf(result)
      .filter((finding) => finding.kind !== kind)
      .map(({ summary }) => summary),
  ).toEqual([])
  const own = proof.lines.find((source) => source.file === file)
  expect(own, JSON.stringify(proof.lines)).toBeDefined()
  expect(readFileSync(root + file, 'utf8').split('\n')[own.line - 1]).toMatch(
    /api|fetch|await|setTimeout|ky|send/,
  )
}

/** Some twins let a failure go uncaught to stay short, which earns them a warning that is true. */
function expectPass(result, kind = 'race') {
  const blamed = result.findings.filter((finding) => finding.severity === 'error' || finding.kind === kind)
  expect(blamed.map(({ summary }) => summary)).toEqual([])
  expect(isInconclusive(result), told(result)).toBe(false)
  expect(result.tried).toBeGreaterThan(0)
}

for (const entry of CASES.filter(({ proves }) => proves)) {
  test(
    `${entry.id}: ${entry.proves} is proved, and the twin passes`,
    tagOf(entry),
    async ({ galleryOrigin, huntJourney }) => {
      const [bug, fixed] = entry.variants.map((variant) => pageOf(entry, variant))
      const huntPage = (one) => huntJourney((page) => gallery.playPatiently(page, galleryOrigin, one))
      expectProof(await huntPage(bug), entry.proves, GALLERY, bug.file)
      expectPass(await huntPage(fixed), entry.proves)
    },
  )
}

for (const entry of CASES.filter(({ id }) => LOOK_GUILTY.includes(id))) {
  test(
    `${entry.id} only looks guilty, and gives nothing`,
    tagOf(entry),
    async ({ galleryOrigin, huntJourney }) => {
      const result = await huntJourney((page) =>
        gallery.playPatiently(page, galleryOrigin, pageOf(entry, 'sound')),
      )
      expectPass(result)
      expect(result.findings.map(({ summary }) => summary)).toEqual([])
    },
  )
}

for (const app of stores.APPS) {
  test(
    `${app.name}: the race is proved, and the twin passes`,
    { tag: '@slow' },
    async ({ storesOrigin, huntJourney }) => {
      const huntVariant = (variant) =>
        huntJourney((page) => stores.playPatiently(page, storesOrigin, app, variant), { ways: ['late'] })
      expectProof(await huntVariant('bug'), 'race', STORES, app.file)
      expectPass(await huntVariant('fixed'))
    },
  )
}
