// How well what-if predicts. For each scenario and each of 20 seeds, a minute of the demo is recorded, what-if
// predicts the p95 under a change, and the demo is really run again with that change. The people act at the same
// times in both runs, but the network and the server draw their delays afresh. The error is
// |predicted − rerun| ÷ rerun; beside it are the error of assuming that the change does nothing, and the noise floor:
// the same error for a second real rerun, with the same people and other draws. The faster type is
// made by halving its time on the server, on the LAN profile, where that is nearly all of its service time.
// The last rows time both questions of the screen on a million events; in the dashboard they run in the worker.
import { median, withBuiltPage } from '../harness.js'

const SEEDS = 20
const SCHEDULING = {
  '3 slots': { slots: 3 },
  '12 slots': { slots: 12 },
  'task:* out-of-order': { resource: { pattern: 'task:*', strategy: 'out-of-order' } },
}
/** The type behind each scenario's delays. */
const SLOW_TYPES = { 'hot-resource': 'schedule.rebuild', 'rollback-storm': 'task.move', race: 'task.refresh' }

const percent = (share) => `${(100 * share).toFixed(1)}%`
const errorOf = (results, guess) =>
  median(results.map((result) => Math.abs(result[guess] / result.actual - 1)))

export default (report) =>
  withBuiltPage('bench/pages/what-if.html', async ({ context, url }) => {
    const page = await context.newPage()
    await page.goto(url)
    const tryChanges = (...args) => page.evaluate((args) => window.tryChanges(...args), args)

    for (const scenario of await page.evaluate(() => window.scenarios)) {
      const faster = { type: SLOW_TYPES[scenario] ?? 'task.update', factor: 2 }
      const runs = []
      for (let seed = 1; seed <= SEEDS; seed++) {
        runs.push([
          ...(await tryChanges({ scenario, seed }, Object.values(SCHEDULING))),
          ...(await tryChanges({ scenario, seed, profile: 'lan' }, [{ faster }])),
        ])
      }
      const byChange = [...Object.keys(SCHEDULING), `${faster.type} 2× faster`].map(
        (name, index) =>
          `${name}: ${percent(
            errorOf(
              runs.map((run) => run[index]),
              'predicted',
            ),
          )}`,
      )
      const error = errorOf(runs.flat(), 'predicted')
      report({
        measure: `Median error of the predicted p95, ${scenario}`,
        ours: percent(error),
        beside: `${percent(errorOf(runs.flat(), 'recorded'))} assuming no effect; ${percent(errorOf(runs.flat(), 'again'))} between two reruns`,
        result: byChange.join('; '),
        target: '10%',
        met: error <= 0.1,
      })
    }

    const { instructions, ...questions } = await page.evaluate(() => window.timeLargeRecording(1_000_000))
    for (const [name, { elapsed, longestSlice }] of Object.entries(questions)) {
      report({
        measure: `The ${name} on 1,000,000 events (${instructions.toLocaleString('en')} instructions)`,
        ours: `${elapsed.toFixed(0)} ms, longest slice ${longestSlice.toFixed(0)} ms`,
      })
    }
  })
