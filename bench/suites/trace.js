// What the network trace costs, in Chromium, from a production build. "Hooks" calls the twelve hooks of a
// request on a reused connection 100,000 times; with a listener, the time includes delivery to one that does
// nothing. "Simulated request" sends 20,000 requests in turn over the wifi profile on the virtual clock. Each
// figure is the median of seven rounds, with and without a listener in turn, after a round to warm up.
import { median, withBuiltPage } from '../harness.js'

const ATTEMPTS = 100_000
const REQUESTS = 20_000

async function alternate(page, name, count) {
  const rounds = { without: [], with: [] }
  const run = (listening) =>
    page.evaluate(([name, ...rest]) => window[name](...rest), [name, count, listening])
  for (let round = 0; round <= 7; round++) {
    rounds.without.push(await run(false))
    rounds.with.push(await run(true))
  }
  return (side, field) => median(rounds[side].slice(1).map((result) => result[field]))
}

export default (report) =>
  withBuiltPage('bench/pages/trace.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(url)
    const hooks = await alternate(page, 'timeHooks', ATTEMPTS)
    const simulation = await alternate(page, 'timeSimulation', REQUESTS)

    const compare = (measure, figures, field, unit) =>
      report({
        measure,
        ours: `${figures('without', field).toFixed(1)} ${unit}`,
        beside: `${figures('with', field).toFixed(1)} ${unit} with a listener`,
        result: `${(figures('without', field) / figures('with', field)).toFixed(2)}×`,
      })
    compare('One trace hook, no listener', hooks, 'nanoseconds', 'ns')
    report({
      measure: `Events built for ${ATTEMPTS.toLocaleString('en')} attempts, no listener`,
      ours: hooks('without', 'eventsBuilt'),
      beside: `${hooks('with', 'eventsBuilt').toLocaleString('en')} with a listener`,
      target: '0',
      met: hooks('without', 'eventsBuilt') === 0,
    })
    compare('One simulated request, no listener', simulation, 'microseconds', 'µs')
    compare('Timers per simulated request, no listener', simulation, 'timers', 'timers')
  })
