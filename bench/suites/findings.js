// Findings in the built dashboard, on 10,000 and then 1,000,000 events of the demo's `race` scenario. The time runs
// from the change of route to the frame after the first finding is on screen. On a large recording those are of
// its latest events, and the screen says so; "whole" is when all have been checked. The first visit to a recording
// is given apart, since no cache can have helped it, and the other times are medians of five visits. The longest
// task is that of the page's main thread in a Chrome trace of those five.
import { longestTask, median, withBuiltPage } from '../harness.js'

const [SMALL, LARGE] = [10_000, 1_000_000]
const VISITS = 5

/** Runs in the page. */
async function visit() {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
  location.hash = '#/recordings'
  await new Promise((resolve) => setTimeout(resolve, 500))
  const start = performance.now()
  location.hash = '#/findings'
  do await frame()
  while (!document.querySelector('main article'))
  await frame()
  const first = performance.now() - start
  await window.frontcpu.debugger.getSkippedChecks()
  return { first, whole: performance.now() - start }
}

async function measure(page, devtools, events) {
  await page.evaluate(async (events) => {
    location.hash = '#/recordings'
    await window.frontcpu.demo.generate({ events, seed: 1, scenario: 'race' })
    await window.frontcpu.logger.flush()
  }, events)
  const cold = await page.evaluate(visit)
  const times = []
  const task = await longestTask(page, devtools, async () => {
    while (times.length < VISITS) times.push((await page.evaluate(visit)).first)
  })
  return { 'first visit': cold.first, median: median(times), whole: cold.whole, task }
}

const ms = (time) => `${time.toFixed(0)} ms`

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(`${url}?demo=off#/recordings`)
    await page.waitForFunction(() => window.frontcpu?.demo)
    const devtools = await context.newCDPSession(page)
    // This loads the screen's code.
    await measure(page, devtools, SMALL)
    const [small, large] = [await measure(page, devtools, SMALL), await measure(page, devtools, LARGE)]

    for (const which of ['first visit', 'median']) {
      const ratio = large[which] / small[which]
      report({
        measure: `Findings: first useful paint at 1,000,000 events, ${which}`,
        ours: ms(large[which]),
        beside: `${ms(small[which])} at 10,000`,
        result: `${ratio.toFixed(1)}×`,
        target: '≤ 3×',
        met: ratio <= 3,
      })
    }
    report({ measure: 'Findings: the whole answer at 1,000,000 events, first visit', ours: ms(large.whole) })
    report({
      measure: 'Findings: longest task of the page',
      ours: ms(large.task.wall),
      beside: `${ms(large.task.processor)} on the processor`,
      target: '50 ms',
      met: large.task.wall <= 50,
    })
  })
