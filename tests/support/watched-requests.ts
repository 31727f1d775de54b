import { T0 } from './files'
import { instruction } from './recording'

/**
 * The events of one `fetch`, as a watched page records them. Times count from its sending, `at` ms after `T0`.
 * `phases` are `[phase, from, to]`. With neither `takes` nor `error` it never ends.
 */
export function fetched(id, options = {}) {
  const {
    at = 0,
    method = 'GET',
    url = `https://app.test/api/${id}`,
    type = `${method} /api/${id}`,
  } = options
  const { takes, status = 200, error, reasonClass, phases = [], provoked, parentId } = options
  const { body, sent, firstByte, response } = options
  const start = T0 + at
  const edge = (phase, kind, time, more) => [
    start + time,
    'network.phase',
    { requestId: id, attempt: 1, phase, edge: kind, spanId: phase, source: 'measured', ...more },
  ]
  const steps = [
    [start, 'created', { kind: 'request', parentId, payload: { url, body } }],
    [start, 'executing'],
    [start, 'network.request_sent', { requestId: id, method, url, type, ...sent }],
    ...phases.flatMap(([phase, from, to]) =>
      phase === 'TTFB'
        ? [edge(phase, 'SINGLE', to, { waitNs: (to - from) * 1e6, ...firstByte })]
        : [edge(phase, 'START', from), ...(to === undefined ? [] : [edge(phase, 'END', to)])],
    ),
  ]
  const end = start + takes
  if (provoked) steps.push([end, 'provoke.applied', { requestId: id, mode: 'slow', delay: provoked }])
  if (error) {
    steps.push(
      edge('FAILED', 'SINGLE', takes, { error, failedPhase: 'TTFB' }),
      [end, 'network.error', { requestId: id, error }],
      [end, 'failed', { error, reasonClass }],
    )
  } else if (takes !== undefined) {
    steps.push(
      [end, 'network.response_received', { requestId: id, status, ...response }],
      edge('COMPLETED', 'SINGLE', takes),
      [end, 'committed'],
    )
  }
  return instruction(id, type, ...steps)
}
