// What recording adds to an instruction's latency and takes from a pipeline's throughput, in the app of the
// pipeline suite. The network is simulated, on the real clock, with the `wifi` profile over HTTP/2, and both sides of
// a round have the same seed. Each figure is the median of the rounds, with its 90% interval.
//
// - Latency is the mean time from dispatch to commit of 100 instructions, one every 10 ms.
// - Throughput is of instructions that are dispatched at once: 300 with the default 10 slots, where the network sets
//   the pace, and 2,000 with no limit, where the processor does.
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'

const ROUNDS = roundsOr(11)
const BURSTS = [
  ['Throughput with 10 slots', { count: 300, slots: 10 }],
  ['Throughput with no limit', { count: 2000, slots: Infinity }],
]

const run = ({ page }, name, options) =>
  page.evaluate(
    async ([name, options]) => {
      const result = await (await import('/simulated.js'))[name](options)
      await window.frontcpu?.logger.flush()
      return result
    },
    [name, options],
  )

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const [on, off] = [await open(watched), await open(unwatched)]
    for (const side of [on, off]) await run(side, 'throughput', { count: 3000, slots: Infinity })
    const roundsOf = (name, options) =>
      inTurn(ROUNDS, {
        on: (seed) => run(on, name, { ...options, seed }),
        off: (seed) => run(off, name, { ...options, seed }),
      })
    const typical = (rounds, side) => median(rounds.map((round) => round[side]))

    const latencies = await roundsOf('latency', { count: 100 })
    report({
      measure: "An instruction's latency",
      ours: `${typical(latencies, 'on').toFixed(2)} ms`,
      beside: `${typical(latencies, 'off').toFixed(2)} ms unwatched`,
      result: `${withInterval(medianWithInterval(latencies.map(({ on, off }) => on - off)), ' ms', 2)} more`,
    })
    for (const [measure, options] of BURSTS) {
      const rates = await roundsOf('throughput', options)
      report({
        measure,
        ours: `${typical(rates, 'on').toFixed(0)} a second`,
        beside: `${typical(rates, 'off').toFixed(0)} unwatched`,
        result: `${withInterval(medianWithInterval(rates.map(({ on, off }) => 100 - (100 * on) / off)), '%', 1)} less`,
      })
    }
    const { dropped } = await on.page.evaluate(() => window.frontcpu.logger.getStats())
    if (dropped > 0) throw new Error(`${dropped} events were dropped.`)
  })
