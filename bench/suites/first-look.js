// What if and Compare in the built dashboard, on 10,000 and then 1,000,000 events of the demo. The time runs from the
// change of route to the frame after the answer's figures are on screen. On a large recording that is a first look,
// from 500 instructions, and says so; "whole" is when the answer from all of them has taken its place. Each time is
// the median of five visits, and the first visit to the recording is given apart, since no cache can have helped it.
import { median, withBuiltPage } from '../harness.js'
import { generate } from '../round-trip.js'

const [SMALL, LARGE] = [10_000, 1_000_000]
const VISITS = 5
const SCREENS = { 'What if': ['#/what-if', 'main .figures'], Compare: ['#/compare', 'main table'] }

/** Runs in the page. */
async function visit([hash, answer]) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
  location.hash = '#/recordings'
  await new Promise((resolve) => setTimeout(resolve, 500))
  const start = performance.now()
  location.hash = hash
  do await frame()
  while (!document.querySelector(answer))
  await frame()
  const first = performance.now() - start
  while (document.querySelector('main .first-look')) await frame()
  return { first, whole: performance.now() - start }
}

async function measure(page, events, visits = VISITS) {
  await generate(page, events)
  const results = {}
  for (const [name, screen] of Object.entries(SCREENS)) {
    results[name] = []
    while (results[name].length < visits) results[name].push(await page.evaluate(visit, screen))
  }
  return results
}

const ms = (time) => `${time.toFixed(0)} ms`
const middle = (visits, field) => median(visits.map((one) => one[field]))

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(`${url}?demo=off#/recordings`)
    // This loads the screens' code.
    await measure(page, SMALL, 1)
    const [small, large] = [await measure(page, SMALL), await measure(page, LARGE)]
    for (const name of Object.keys(SCREENS)) {
      for (const [which, timeOf] of [
        ['first visit', (visits) => visits[0].first],
        ['median', (visits) => middle(visits, 'first')],
      ]) {
        const ratio = timeOf(large[name]) / timeOf(small[name])
        report({
          measure: `${name}: first useful paint at 1,000,000 events, ${which}`,
          ours: ms(timeOf(large[name])),
          beside: `${ms(timeOf(small[name]))} at 10,000`,
          result: `${ratio.toFixed(1)}×`,
          target: '≤ 3×',
          met: ratio <= 3,
        })
      }
      report({
        measure: `${name}: the whole answer at 1,000,000 events`,
        ours: ms(middle(large[name], 'whole')),
      })
    }
  })
