// Hunts a five-step journey in all five ways, beside one patient run of the same journey: a new context, the
// steps with the waits that a test would make, and the context's closing. The sides take turns in one browser.
// The app is the gallery's catalogue under Vite's dev server. To measure another, name a module in
// FRONTCPU_BENCH_JOURNEY that exports `name`, `play(page)` and, to reset its server untimed, `prepare()`.
import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { chromium } from '@playwright/test'
import { createServer, runnerImport } from 'vite'
import { launchOptions } from '../../scripts/browser.js'
import { median } from '../harness.js'
import { roundsOr } from '../intervals.js'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const load = async (path) => (await runnerImport(inProject(path))).module
const MAX_RATIO = 10

/** Chooses shelves, each of which sends a request, and then presses the heading, which sends none. */
const browse = (origin, requests, idle) => async (page) => {
  await page.goto(`${origin}vue/catalogue/fixed?server=instant&bare`)
  await page.getByRole('button', { name: 'Travel' }).waitFor()
  for (let index = 0; index < requests; index++) {
    const shelf = index % 2 ? 'Poetry' : 'Travel'
    await page.getByRole('button', { name: shelf }).click()
    await page.getByText(`2 books in ${shelf}`).waitFor()
  }
  for (let index = 0; index < idle; index++) await page.getByText('books in').click()
}

async function timed(work) {
  const start = performance.now()
  const result = await work()
  return { ...result, time: performance.now() - start }
}

async function measure(browser, { play, prepare }, rounds) {
  const { hunt } = await load('src/hunt/hunt.ts')
  const { JourneyRecorder } = await load('src/hunt/record/journey-recorder.ts')
  async function run(isRecorded) {
    const context = await browser.newContext()
    const recorder = isRecorded ? await JourneyRecorder.start(context) : undefined
    await play(await context.newPage())
    await context.close()
    return recorder?.finish()
  }
  await prepare?.()
  await run(false)
  const [patient, hunts] = [[], []]
  for (let round = 0; round < rounds; round++) {
    await prepare?.()
    patient.push(await timed(() => run(false)))
    await prepare?.()
    const journey = await run(true)
    hunts.push(await timed(() => hunt(browser, journey)))
  }
  const [once, hunting] = [patient, hunts].map((runs) => median(runs.map(({ time }) => time)))
  return { ...hunts[0], once, hunting }
}

export default async (report) => {
  const own = process.env.FRONTCPU_BENCH_JOURNEY
  const browser = await chromium.launch(launchOptions())
  let server
  async function reportRatio(name, journey) {
    const { once, hunting, tried, replays, findings } = await measure(browser, journey, roundsOr(3))
    report({
      measure: `Hunting five steps of ${name}: ${tried} changes, ${replays} replays, ${findings.length} findings`,
      ours: `${Math.round(hunting)} ms`,
      beside: `${Math.round(once)} ms for a patient run`,
      result: `${(hunting / once).toFixed(1)}×`,
      target: `under ${MAX_RATIO}×`,
      met: hunting < once * MAX_RATIO,
    })
  }

  try {
    if (own) {
      const journey = await import(pathToFileURL(resolve(own)))
      return await reportRatio(journey.name, journey)
    }
    execFileSync(process.execPath, ['scripts/build.js', 'library'], { cwd: inProject('') })
    const root = inProject('examples/gallery')
    const options = { root, configFile: `${root}/vite.plain.config.js`, logLevel: 'error' }
    server = await (await createServer({ ...options, server: { host: '127.0.0.1', port: 0 } })).listen()
    const [origin] = server.resolvedUrls.local
    await reportRatio('the gallery', { play: browse(origin, 4, 0) })
    for (const [requests, idle] of [
      [1, 0],
      [1, 8],
      [9, 0],
    ]) {
      const { hunting, replays } = await measure(browser, { play: browse(origin, requests, idle) }, 1)
      report({
        measure: `Hunting the load, ${requests} steps with a request and ${idle} without`,
        ours: `${Math.round(hunting)} ms`,
        result: `${replays} replays`,
      })
    }
  } finally {
    await Promise.all([browser.close(), server?.close()])
  }
}
