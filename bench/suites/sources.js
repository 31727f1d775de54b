// What each adapter adds to one call of the app's, with the real recorder running, in Chromium. A round is 40
// calls in turn, few enough that the Pinia adapter compares the whole state (100 tasks) every time. `fetch` is
// replaced by one that answers at once, so that the time is the main thread's. Each figure is the median of 41
// rounds, watched and unwatched in turn, after 10 to warm up.
import { median, withBuiltPage } from '../harness.js'

const CALLS = 40
const WARM_UP = 10
const ROUNDS = 41
const MEASURES = {
  fetch: 'One fetch and its json()',
  pinia: 'One Pinia action',
  'front-cpu': 'One front-cpu instruction',
}

export default (report) =>
  withBuiltPage('bench/pages/sources.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(url)
    await page.evaluate(() => window.frontcpu.ready)
    for (const [source, measure] of Object.entries(MEASURES)) {
      const time = (watched) => page.evaluate((all) => window.timeCalls(...all), [source, CALLS, watched])
      const rounds = []
      while (rounds.length < WARM_UP + ROUNDS) rounds.push([await time(true), await time(false)])
      const [watched, unwatched] = [0, 1].map((side) =>
        median(rounds.slice(WARM_UP).map((round) => round[side])),
      )
      report({
        measure: `${measure}, watched`,
        ours: `${watched.toFixed(0)} µs`,
        beside: `${unwatched.toFixed(0)} µs unwatched`,
        result: `+${(watched - unwatched).toFixed(0)} µs`,
      })
    }
  })
