// The app's own heavy code, in bench/app/heavy.js, with the plugin's defaults and without the plugin. A round runs
// one piece of work several times, each in a task of its own, and takes the main thread's processor time. Each figure
// is the median of the rounds' ratios, with its 90% interval.
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'

const ROUNDS = roundsOr(15)
const WARM_UP = 2
const RUNS = 4
const WORK = [
  ['calls', 'Ten million method calls and property writes', 1.1],
  ['pixels', 'A loop over two million pixels', 1.1],
  ['pixelsAsync', 'Such a loop in an async function', 1.1],
  ['game', 'Twenty frames of a game with 1,000 colliding bodies', 1.1],
  ['particles', "Two million calls of another module's tiny methods", 1.1],
  ['writesToOneObject', '100,000 writes to one Vue `reactive`', 1.5],
  ['writesToRows', '100,000 writes to the 1,000 rows of one', 1.5],
]

async function run({ page, processorTime }, name) {
  const before = await processorTime()
  let result
  for (let runs = 0; runs < RUNS; runs++)
    result = await page.evaluate(async (name) => (await import('/heavy.js'))[name](), name)
  return { time: ((await processorTime()) - before) / RUNS, result }
}

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const [on, off] = [await open(watched), await open(unwatched)]
    for (const [name, measure, target] of WORK) {
      const all = await inTurn(WARM_UP + ROUNDS, { on: () => run(on, name), off: () => run(off, name) })
      const rounds = all.slice(WARM_UP)
      if (rounds.some(({ on, off }) => on.result !== off.result))
        throw new Error(`${name} gave another result.`)
      const typical = (side) => `${median(rounds.map((round) => round[side].time)).toFixed(1)} ms`
      const ratio = medianWithInterval(rounds.map(({ on, off }) => on.time / off.time))
      report({
        measure,
        ours: typical('on'),
        beside: `${typical('off')} unwatched`,
        result: withInterval(ratio, '×', 2),
        target: `${target}×`,
        met: ratio.value <= target,
      })
    }
  })
