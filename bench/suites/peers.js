// A `fetch` and the write of its result, measured as in the pipeline suite, beside Sentry's browser tracing and OpenTelemetry's
// web instrumentation with its zone context. Each peer samples everything, has a span around each call as we
// have a root, and sends to the loopback server. Neither records the write or a line of source.
import { withDevApp } from '../dev-app.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { checkRecorded, pacedRounds } from '../paced.js'

const ROUNDS = roundsOr(30)
/** Fewer calls than in the pipeline suite, where five sides would take minutes. */
const WARM_UP = 300

export default (report) =>
  withDevApp({ entries: ['sentry.js', 'opentelemetry.js'] }, async ({ watched, unwatched, open }) => {
    const ours = await open(watched)
    const rounds = await inTurn(ROUNDS, {
      ours: await pacedRounds(ours, 'fetch', undefined, WARM_UP),
      off: await pacedRounds(await open(unwatched), 'fetch', undefined, WARM_UP),
      floor: await pacedRounds(await open(unwatched), 'fetch', '/floor.js', WARM_UP),
      Sentry: await pacedRounds(await open(unwatched), 'fetch', '/sentry.js', WARM_UP),
      OpenTelemetry: await pacedRounds(await open(unwatched), 'fetch', '/opentelemetry.js', WARM_UP),
    })
    await checkRecorded(ours, 'GET /api/tasks/:id', ROUNDS, WARM_UP)
    if (!unwatched.received.sentry || !unwatched.received.traces) throw new Error('A peer sent nothing.')

    const added = (side) => medianWithInterval(rounds.map((round) => round[side] - round.off))
    const [peer, dearer] = ['Sentry', 'OpenTelemetry'].sort((a, b) => added(a).value - added(b).value)
    const share = (side) =>
      medianWithInterval(rounds.map((round) => (round[side] - round.off) / (round[peer] - round.off)))
    const cost = (side) => `${side} +${withInterval(added(side), ' µs')}`
    report({
      measure: 'A `fetch`, its `json()` and a write, beside the cheaper peer',
      ours: `+${withInterval(added('ours'), ' µs')}`,
      beside: [peer, dearer, 'floor'].map(cost).join('; '),
      result: withInterval(share('ours'), '×', 2),
      target: '0.25×',
      met: share('ours').value <= 0.25,
    })
  })
