/**
 * Export and import, in the dashboard's production build with the overview on screen.
 *
 * The demo generates 100,000 and then 1,000,000 events. Each recording is exported as JSON, and the file is
 * imported again, which includes storing it. The figures of both recordings must be identical. Main-thread
 * tasks are those that the Long Tasks API reports, which are the ones over 50 ms. The peer is the way that
 * `front-cpu` exports, one `JSON.stringify` on the main thread, given the 100,000 events once and ten times.
 * Last, a file just past each limit is timed to its refusal.
 */
import { withBuiltPage } from '../harness.js'
import { generate, roundTrip } from '../round-trip.js'

const SMALL = 100_000
const LARGE = 1_000_000
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`

async function stringified() {
  const data = await window.frontcpu.logger.exportData()
  return [1, 10].map((times) => {
    const events = Array(times).fill(data.events).flat()
    const start = performance.now()
    try {
      JSON.stringify({ ...data, events })
      return `one task of ${Math.round(performance.now() - start)} ms`
    } catch (error) {
      return `throws a ${error.name}`
    }
  })
}

async function refusals() {
  const event = (payload) => `{"eventType":"note","timestamp":1,"payload":${payload}}\n`
  const repeated = (text, times) => new Blob(Array(times).fill(new Blob([text])))
  const gzipped = (blob) => new Response(blob.stream().pipeThrough(new CompressionStream('gzip'))).blob()
  const files = {
    '1 GB': () => gzipped(repeated(event(`"${'x'.repeat(2 ** 20)}"`), 1025)),
    '2,000,000 events': () => new Blob([repeated(event(0).repeat(10_000), 200), event(0)]),
    '16 MB': () => event(`"${'x'.repeat(2 ** 24)}"`),
    '200 levels': () => event('['.repeat(200) + ']'.repeat(200)),
  }
  const results = []
  for (const [limit, make] of Object.entries(files)) {
    const file = new File([await make()], 'over.json')
    const start = performance.now()
    const { message = '' } = await window.frontcpu.recordings.import(file).catch((error) => error)
    results.push({ limit, time: performance.now() - start, named: message.includes(limit) })
  }
  return results
}

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(`${url}?demo=off`)
    await generate(page, SMALL)
    const small = await page.evaluate(roundTrip, 'json')
    const peers = await page.evaluate(stringified)
    // Reloading frees what the peer left on the main thread's heap.
    await page.reload()
    await generate(page, LARGE)
    const large = await page.evaluate(roundTrip, 'json')

    for (const [index, [events, { exporting, importing, bytes, longest, identical }]] of [
      [SMALL, small],
      [LARGE, large],
    ].entries()) {
      const size = `${events.toLocaleString('en')} events`
      report({
        measure: `Export and import ${size} (${Math.round(bytes / 1e6)} MB)`,
        ours: `${seconds(exporting)} + ${seconds(importing)}`,
        result: identical ? 'identical figures' : 'different figures',
        target: 'identical figures',
        met: identical,
      })
      report({
        measure: `Longest main-thread task, ${size}`,
        ours: longest > 0 ? `${longest} ms` : 'under 50 ms',
        beside: `JSON.stringify: ${peers[index]}`,
        target: '≤ 50 ms',
        met: longest <= 50,
      })
    }
    const [shorter, longer] = [small, large].map(({ exporting, importing }) => exporting + importing)
    report({
      measure: `Growth in time for ${LARGE / SMALL}× the events`,
      ours: seconds(longer),
      beside: seconds(shorter),
      result: `${(longer / shorter).toFixed(1)}×`,
      target: '≤ 12×',
      met: longer / shorter <= 12,
    })
    for (const { limit, time, named } of await page.evaluate(refusals)) {
      report({
        measure: `Refusing a file past the limit of ${limit}`,
        ours: seconds(time),
        result: named ? 'by name' : 'not by name',
        target: 'by name, ≤ 10 s',
        met: named && time <= 10_000,
      })
    }
  })
