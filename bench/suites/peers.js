// The `fetch` of the pipeline suite, measured in the same way, beside Sentry's browser tracing and OpenTelemetry's
// web instrumentation with its zone context. Each peer samples everything, has a span around each call as we
// have a root, and sends to the loopback server. Neither records the write or a line of source.
import { withDevApp } from '../dev-app.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { checkRecorded, pacedRounds } from '../paced.js'

const ROUNDS = roundsOr(30)
/** Fewer calls than in the pipeline suite, where four sides would take minutes. */
const WARM_UP = 300

export default (report) =>
  withDevApp({ entries: ['sentry.js', 'opentelemetry.js'] }, async ({ watched, unwatched, open }) => {
    const ours = await open(watched)
    const rounds = await inTurn(ROUNDS, {
      ours: await pacedRounds(ours, 'fetch', undefined, WARM_UP),
      off: await pacedRounds(await open(unwatched), 'fetch', undefined, WARM_UP),
      Sentry: await pacedRounds(await open(unwatched), 'fetch', '/sentry.js', WARM_UP),
      OpenTelemetry: await pacedRounds(await open(unwatched), 'fetch', '/opentelemetry.js', WARM_UP),
    })
    await checkRecorded(ours, 'GET /api/tasks/:id', ROUNDS, WARM_UP)
    if (!unwatched.received.sentry || !unwatched.received.traces) throw new Error('A peer sent nothing.')

    const added = (side) => medianWithInterval(rounds.map((round) => round[side] - round.off))
    for (const peer of ['Sentry', 'OpenTelemetry']) {
      const share = medianWithInterval(
        rounds.map((round) => (round.ours - round.off) / (round[peer] - round.off)),
      )
      report({
        measure: `A \`fetch\`, its \`json()\` and the write, beside ${peer}`,
        ours: `+${withInterval(added('ours'), ' µs')}`,
        beside: `+${withInterval(added(peer), ' µs')}`,
        result: withInterval(share, '×', 2),
        target: 'a third',
        met: share.value <= 1 / 3,
      })
    }
  })
