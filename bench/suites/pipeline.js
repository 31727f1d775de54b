// What recording a pipeline adds to the main thread, in an app under Vite's dev server with the plugin's defaults.
// An interval dispatches every 10 ms, so each instruction also pays for a root of its own. Requests are real, to a
// loopback server. A round is 100 calls and the 350 ms after them, on the processor (Chromium's ThreadTime),
// watched and unwatched in turn, after 3,000 calls to warm up. The figure is the median of the rounds' differences,
// with its 90% interval. The floor takes its turn too: it is what bench/app/floor.js adds, which only times each
// call, reads its Resource Timing and posts its notes.
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { checkRecorded, pacedRounds } from '../paced.js'

const ROUNDS = roundsOr(40)
/** At 100 calls a second. */
const MICROSECONDS_PER_PERCENT = 100

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const ours = await open(watched)
    const rounds = await inTurn(ROUNDS, {
      on: await pacedRounds(ours, 'pipeline'),
      off: await pacedRounds(await open(unwatched), 'pipeline'),
      floor: await pacedRounds(await open(unwatched), 'pipeline', '/floor.js'),
    })
    await checkRecorded(ours, 'task.update', ROUNDS)

    const share = (side) =>
      medianWithInterval(rounds.map((round) => (round[side] - round.off) / MICROSECONDS_PER_PERCENT))
    const unwatchedTime = median(rounds.map(({ off }) => off)).toFixed(0)
    report({
      measure: 'A pipeline instruction with its request, at 100 a second',
      ours: `${withInterval(share('on'), '%', 2)} of the main thread`,
      beside: `${unwatchedTime} µs a call unwatched; floor ${withInterval(share('floor'), '%', 2)}`,
      target: 'under 1%',
      met: share('on').value < 1,
    })
  })
