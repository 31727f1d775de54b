// What watching adds to the main thread of a Vue and Pinia app under Vite's dev server, with the plugin's
// defaults. An interval makes a call every 10 ms, so each call also pays for a root of its own. Requests are
// real, to a loopback server. A round is 100 calls and the 350 ms after them, on the processor (Chromium's
// ThreadTime), watched and unwatched in turn, after 3,000 calls to warm up. Each figure is the median of the
// rounds' differences, with its 90% interval. The floor takes its turn too: it is what bench/app/floor.js adds,
// which only times each call and posts its notes.
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { checkRecorded, pacedRounds } from '../paced.js'

const ROUNDS = roundsOr(40)
const WORKLOADS = [
  ['pipeline', 'task.update', 100, 'A pipeline instruction with its request, phases and call source'],
]

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const [on, off, bare] = [await open(watched), await open(unwatched), await open(unwatched)]
    for (const [workload, , target, measure] of WORKLOADS) {
      const rounds = await inTurn(ROUNDS, {
        on: await pacedRounds(on, workload),
        off: await pacedRounds(off, workload),
        bare: await pacedRounds(bare, workload, '/floor.js'),
      })
      const added = medianWithInterval(rounds.map((round) => round.on - round.off))
      const floor = medianWithInterval(rounds.map((round) => round.bare - round.off))
      report({
        measure,
        ours: `+${withInterval(added, ' µs')}`,
        beside: `${median(rounds.map((round) => round.off)).toFixed(0)} µs unwatched; floor +${withInterval(floor, ' µs')}`,
        result: `${(added.value / 100).toFixed(2)}% of the thread`,
        target: `under ${target} µs`,
        met: added.value < target,
      })
    }
    for (const [, instructionType] of WORKLOADS) await checkRecorded(on, instructionType, ROUNDS)
  })
