// The pipeline beside front-cpu 0.1.2, in Chromium, from one production build, with logging and printing off on
// both sides. Every instruction is an empty async `execute`, and all of a round are dispatched in one go.
// "Main-thread time" is the thread's CPU time as Chromium counts it, garbage collection included; the other
// figures are wall time. Each is the median of several rounds after one to warm up, but for the two in which
// front-cpu mostly waits for its timer, which it runs once. The queue-length rounds each run 100,000 in all.
import { median, withBuiltPage } from '../harness.js'

const microseconds = (milliseconds, count) => `${((1000 * milliseconds) / count).toFixed(1)} µs`

export default (report) =>
  withBuiltPage('bench/pages/pipeline.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(url)
    const session = await context.newCDPSession(page)
    await session.send('Performance.enable')
    const threadTime = async () => {
      const { metrics } = await session.send('Performance.getMetrics')
      return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value
    }

    async function once(options) {
      await page.evaluate(() => window.gc())
      const before = await threadTime()
      const wall = await page.evaluate((options) => window.runNoops(options), options)
      return { wall, thread: (await threadTime()) - before }
    }
    async function typical(options, rounds = 5) {
      await once(options)
      const results = []
      for (let round = 0; round < rounds; round++) results.push(await once(options))
      return {
        wall: median(results.map(({ wall }) => wall)),
        thread: median(results.map(({ thread }) => thread)),
      }
    }

    const chain = { count: 200, oneResource: true }
    const ourChain = (await typical({ library: 'ours', ...chain })).wall
    const theirChain = (await once({ library: 'theirs', ...chain })).wall
    report({
      measure: '200 instructions on one resource',
      ours: `${ourChain.toFixed(2)} ms`,
      beside: `${theirChain.toFixed(0)} ms, front-cpu`,
      result: `${(theirChain / ourChain).toFixed(0)}× sooner`,
      target: '100× sooner',
      met: theirChain / ourChain >= 100,
    })

    for (const slots of [10_000, 10]) {
      const burst = { count: 10_000, slots }
      const ours = (await typical({ library: 'ours', ...burst })).thread
      const theirs = (await (slots === 10 ? once : typical)({ library: 'theirs', ...burst }, 3)).thread
      report({
        measure: `Main-thread time each, 10,000 independent, ${slots.toLocaleString('en')} slots`,
        ours: microseconds(ours, burst.count),
        beside: `${microseconds(theirs, burst.count)}, front-cpu`,
        result: `${(ours / theirs).toFixed(3)}×`,
        target: '0.2×',
        met: ours / theirs <= 0.2,
      })
    }

    const total = 100_000
    const shortQueue = { library: 'ours', count: 1000, repeat: total / 1000 }
    for (const [oneResource, waitingFor] of [
      [true, 'one resource'],
      [false, '10 slots'],
    ]) {
      const short = (await typical({ ...shortQueue, oneResource })).thread
      const long = (await typical({ library: 'ours', count: total, oneResource })).thread
      report({
        measure: `Main-thread time each, 100,000 queued for ${waitingFor}`,
        ours: microseconds(long, total),
        beside: `${microseconds(short, total)} with 1,000 queued`,
        result: `${(long / short).toFixed(2)}×`,
        target: '2×',
        met: long / short <= 2,
      })
    }

    const single = { library: 'ours', count: 1, repeat: 20_000 }
    const [on, off] = [await typical({ ...single, recording: true }), await typical(single)]
    report({
      measure: "Main-thread time each, building its events and finding its caller's line",
      ours: microseconds(on.thread, single.repeat),
      beside: `${microseconds(off.thread, single.repeat)} with recording off`,
    })

    const { elapsed, longestSlice } = await page.evaluate(() => window.runGenerate(1_000_000))
    report({
      measure: 'Generating 1,000,000 demo events into a sink that discards them',
      ours: `${(elapsed / 1000).toFixed(1)} s, longest slice ${longestSlice.toFixed(0)} ms`,
    })
  })
