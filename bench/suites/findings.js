// Findings and Compare in the built dashboard, in Chromium, on 1,000,000 events of the demo's `race` scenario.
// The time runs from the change of route until the answer is on screen, and is the median of five visits after
// one that loads the code; beside it is the same for 100,000 events, which shows how the time grows. Progress
// counts the different values that the progress bar showed. The longest task is that of the page's main
// thread in a Chrome trace over those five visits.
import { longestTask, median, withBuiltPage } from '../harness.js'

const [SMALL, LARGE] = [100_000, 1_000_000]
const VISITS = 5
const SCREENS = { Findings: ['#/findings', 'main article'], Compare: ['#/compare', 'main .verdict'] }

/** Runs in the page. */
function timeAnswer([hash, answer]) {
  const shown = new Set()
  const start = performance.now()
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      shown.add(document.querySelector('main [role=progressbar]')?.ariaValueNow ?? null)
      if (!document.querySelector(answer)) return
      observer.disconnect()
      shown.delete(null)
      resolve({ elapsed: performance.now() - start, steps: shown.size })
    })
    observer.observe(document.body, { subtree: true, childList: true, attributes: true })
    location.hash = hash
  })
}

async function visit(page, screen) {
  await page.evaluate(() => (location.hash = '#/recordings'))
  await page.waitForTimeout(500)
  return page.evaluate(timeAnswer, screen)
}

async function measure(page, devtools, events) {
  await page.evaluate(
    (events) => window.frontcpu.demo.generate({ events, seed: 1, scenario: 'race' }),
    events,
  )
  await page.evaluate(() => window.frontcpu.logger.flush())
  const results = {}
  for (const [name, screen] of Object.entries(SCREENS)) {
    await visit(page, screen)
    const visits = []
    const task = await longestTask(page, devtools, async () => {
      while (visits.length < VISITS) visits.push(await visit(page, screen))
    })
    const middle = (field) => median(visits.map((one) => one[field]))
    results[name] = { elapsed: middle('elapsed'), steps: middle('steps'), task }
  }
  return results
}

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(`${url}?demo=off#/recordings`)
    await page.waitForFunction(() => window.frontcpu?.demo)
    const devtools = await context.newCDPSession(page)
    const small = await measure(page, devtools, SMALL)
    const large = await measure(page, devtools, LARGE)

    for (const [name, { elapsed, steps, task }] of Object.entries(large)) {
      report({
        measure: `${name} on 1,000,000 events`,
        ours: `${elapsed.toFixed(0)} ms`,
        beside: `${small[name].elapsed.toFixed(0)} ms on 100,000`,
        result: `${(elapsed / small[name].elapsed).toFixed(1)}×`,
      })
      report({
        measure: `${name}: steps of progress shown`,
        ours: steps,
        target: 'at least 1',
        met: steps >= 1,
      })
      report({
        measure: `${name}: longest task of the page`,
        ours: `${task.wall.toFixed(0)} ms`,
        beside: `${task.processor.toFixed(0)} ms on the processor`,
        target: '50 ms',
        met: task.wall <= 50,
      })
    }
  })
