// The events of an ordinary app, as its sources record them.
import { instruction } from '../../../support/recording'

const loose = (timestamp, eventType, payload, fields = {}) => ({ timestamp, eventType, payload, ...fields })

export const line = (number) => ({ callSource: { file: 'src/App.vue', line: number, column: 1 } })

export const click = (rootId, time, target = 'button Save', more = {}) => [
  loose(
    time,
    'root.started',
    { rootId, rootKind: 'interaction', target, trigger: 'click', ...more },
    line(3),
  ),
]

export const idle = (rootId, time) => [loose(time, 'root.idle', { rootId })]

export const timed = (rootId, time, inputDelay, handlerTime, toPaint) => [
  loose(time, 'root.timed', { rootId, inputDelay, handlerTime, toPaint }),
]

export const longFrame = (time, duration, functionName) => [
  loose(time, 'frame.long', {
    duration,
    scripts: [{ invoker: 'BUTTON.onclick', functionName, offset: 0, duration, source: line(40).callSource }],
  }),
]

export const write = (time, place, before, after, cause, fields = {}) => [
  loose(
    time,
    'state.write',
    { placeId: `p-${place}`, place, source: 'vue', before, after, ...cause },
    { ...line(12), ...fields },
  ),
]

/** A request as an instruction of its own. With a null `end` it has not ended. */
export function request(
  id,
  name,
  start,
  end,
  { status = 200, error = undefined, steps = [], ...cause } = {},
) {
  const [method, path] = name.split(' ')
  const type = `${method} ${path.replace(/\?.*/, '').replace(/\d+/g, ':id')}`
  const ending = [
    [end, 'network.response_received', { requestId: id, status, error }],
    [end, status < 400 ? 'committed' : 'failed', { error }],
  ]
  return instruction(
    id,
    type,
    [start, 'created', { kind: 'request', ...cause }, line(10)],
    [start, 'executing'],
    [
      start,
      'network.request_sent',
      { requestId: id, method, url: `https://app.test${path}`, type, ...cause },
      line(10),
    ],
    ...steps.map(([time, eventType, payload]) => [time, eventType, { requestId: id, ...payload }]),
    ...(end === null ? [] : ending),
  )
}

export const span = (phase, start, end) => [
  [start, 'network.phase', { phase, edge: 'START', source: 'measured' }],
  [end, 'network.phase', { phase, edge: 'END', source: 'measured' }],
]

export const heldBack = (start, delay) => [
  [start, 'provoke.applied', { mode: 'reorder' }],
  [start + delay, 'provoke.applied', { mode: 'reorder', delay }],
]

export const action = (id, type, start, end, cause, kind = 'action', ...steps) =>
  instruction(
    id,
    type,
    [start, 'created', { kind, ...cause }, line(8)],
    [start, 'executing'],
    ...steps,
    ...(end === null ? [] : [[end, 'committed']]),
  )

/** The reply for "pe" comes after that for "pear", and is shown. */
export const searchRace = () => [
  ...click('older', 0, 'input Search', { trigger: 'input' }),
  ...request('pe', 'GET /search?q=pe', 1, 400, { rootId: 'older' }),
  ...click('newer', 100, 'input Search', { trigger: 'input' }),
  ...request('pear', 'GET /search?q=pear', 101, 150, { rootId: 'newer' }),
  ...write(151, 'results', [], ['pear'], { rootId: 'newer', afterRequest: 'pear', fromReply: 'whole' }),
  ...idle('newer', 160),
  ...write(401, 'results', ['pear'], ['peach', 'pear'], {
    rootId: 'older',
    afterRequest: 'pe',
    fromReply: 'whole',
  }),
  ...idle('older', 410),
]
