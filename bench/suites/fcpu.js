// The `fcpu` file beside JSON, in the dashboard's production build with the overview on screen. The demo generates
// 1,000,000 events. They are exported in each format and imported again, which includes redacting and storing them.
import { withBuiltPage } from '../harness.js'
import { generate, roundTrip } from '../round-trip.js'

const EVENTS = 1_000_000
const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(`${url}?demo=off`)
    await generate(page, EVENTS)
    const fcpu = await page.evaluate(roundTrip, 'fcpu')
    const json = await page.evaluate(roundTrip, 'json')
    for (const [name, figure, print] of [
      ['Size', 'bytes', megabytes],
      ['Export', 'exporting', seconds],
      ['Import', 'importing', seconds],
    ]) {
      const ratio = json[figure] / fcpu[figure]
      report({
        measure: `${name} of 1,000,000 events as fcpu`,
        ours: print(fcpu[figure]),
        beside: `${print(json[figure])} as JSON`,
        result: `${ratio.toFixed(1)}× less`,
        target: '≥ 10×',
        met: ratio >= 10,
      })
    }
    const result = fcpu.identical ? 'identical' : 'different'
    report({
      measure: 'Figures after the round trip',
      ours: result,
      target: 'identical',
      met: fcpu.identical,
    })
  })
