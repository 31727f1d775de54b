// The floor under the cost suite's figures, measured in the same way: what bench/app/floor.js adds, which only
// times each call and posts its notes. A thread that wakes every 10 ms finds its caches cold, and pays for that.
import { withDevApp } from '../dev-app.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { pacedRounds } from '../paced.js'

const WORKLOADS = { smallStore: 'a Pinia action', fetch: 'a `fetch` and its `json()`' }

export default (report) =>
  withDevApp({}, async ({ unwatched, open }) => {
    const [bare, off] = [await open(unwatched), await open(unwatched)]
    for (const [workload, words] of Object.entries(WORKLOADS)) {
      const rounds = await inTurn(roundsOr(40), {
        bare: await pacedRounds(bare, workload, '/floor.js'),
        off: await pacedRounds(off, workload),
      })
      const added = medianWithInterval(rounds.map((round) => round.bare - round.off))
      report({
        measure: `The least that a recorder adds to ${words}`,
        ours: `+${withInterval(added, ' µs')}`,
      })
    }
  })
