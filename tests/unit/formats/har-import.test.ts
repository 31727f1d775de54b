import { describe, expect, onTestFinished, test } from 'vitest'
import { NETWORK_PHASES } from '../../../src/model/trace-event'
import { LIMITS } from '../../../src/formats/reading/limits'
import { totalPhaseTime } from '../../../src/recording/request-row'
import { durationOf } from '../../../src/recording/row'
import { eventsIn, harEntry, harOf, open, T0 } from '../../support/files'
import { dataOf, instruction } from '../../support/recording'

const phasesOf = ({ requests }) =>
  Object.fromEntries(
    NETWORK_PHASES.map((phase) => [phase, totalPhaseTime(requests, phase)]).filter(
      ([, time]) => time !== null,
    ),
  )
const rowOf = async (fields) => (await open(`\uFEFF${harOf(harEntry(fields))}`)).data.rows[0]

const TIMINGS = { blocked: 4, dns: -1, connect: 50, ssl: 30, send: 1, wait: 80, receive: 5 }
const INSIDE = { QUEUE: 4, CONNECT: 20, TLS: 30, SEND: 1, TTFB: 80, READ: 5 }
const REUSED = { SEND: 1, TTFB: 8, READ: 0 }

test.each([
  ['ssl lies inside connect', 140, TIMINGS, 140, INSIDE],
  ['with no time, the timings are summed', undefined, TIMINGS, 140, INSIDE],
  ['a time of -1 is none', -1, TIMINGS, 140, INSIDE],
  ['ssl is on top where the sum shows it', 170, TIMINGS, 170, { ...INSIDE, CONNECT: 50 }],
  ['a longer time that ssl does not explain shows nothing', 200, TIMINGS, 200, INSIDE],
  ['an ssl longer than connect is on top', undefined, { connect: 5, ssl: 9 }, 14, { CONNECT: 5, TLS: 9 }],
  [
    '0 for all of dns, connect and ssl is reuse',
    9,
    { dns: 0, connect: 0, ssl: 0, send: 1, wait: 8, receive: 0 },
    9,
    REUSED,
  ],
  [
    'null and a comment are no timings',
    9,
    { dns: null, send: 1, wait: 8, receive: 0, comment: 'x' },
    9,
    REUSED,
  ],
  ['0 for dns alone is a quick lookup', 5, { dns: 0, connect: 5 }, 5, { DNS: 0, CONNECT: 5 }],
  [
    'a time or timing of "n/a" is absent',
    'n/a',
    { dns: 'n/a', ssl: '-', connect: null, send: 1, wait: 8, receive: 0 },
    9,
    REUSED,
  ],
  ['numbers may be strings', '9', { send: '1', wait: '8.0', receive: '0' }, 9, REUSED],
  ['phases stop at the time', 10, { send: 1, wait: 80, receive: 5 }, 10, { SEND: 1, TTFB: 9, READ: 0 }],
  ['a cached entry has no timings', 0, {}, 0, {}],
])('%s', async (_, time, timings, duration, phases) => {
  const row = await rowOf({ time, timings })
  expect([durationOf(row), phasesOf(row)]).toEqual([duration, phases])
})

test.each([
  ['200 OK', 200],
  ['404 Not Found', 404],
])('a status of "%s" is its number', async (status, number) => {
  const { data, warnings } = await open(harOf(harEntry({ status })))
  const response = eventsIn(data).find(({ eventType }) => eventType === 'network.response_received')
  expect([response.payload.status, warnings]).toEqual([number, []])
})

test('an entry is one instruction, typed by method and folded path, with imported spans', async () => {
  const row = await rowOf({
    time: 140,
    timings: TIMINGS,
    response: { status: 200, httpVersion: 'h2', bodySize: -1, content: { size: 12 } },
  })
  expect(row).toMatchObject({
    type: 'GET /tasks/:id',
    start: T0,
    status: 'committed',
    requests: [{ status: 200, size: 12 }],
  })
  expect(row.requests[0].attempts).toMatchObject([
    {
      source: 'imported',
      terminal: 'COMPLETED',
      origin: 'https://api.example.com',
      protocol: 'h2',
      reusedConnection: false,
    },
  ])
})

test.each([
  [{ status: 304 }, 'committed', null, null],
  [{ status: 400, statusText: 'Bad Request' }, 'failed', 'http-4xx', 'HTTP 400 Bad Request'],
  [{ status: '503' }, 'failed', 'http-5xx', 'HTTP 503'],
  [{ status: 0, _error: 'net::ERR_TIMED_OUT' }, 'failed', 'timeout', 'net::ERR_TIMED_OUT'],
  [{ status: -1, _failureText: 'net::ERR_ABORTED' }, 'failed', 'cancelled', 'net::ERR_ABORTED'],
  [{ status: 0, _error: { message: 'Server disconnected' } }, 'failed', 'network', 'Server disconnected'],
  [null, 'failed', 'network', 'No response'],
  [
    { status: 200, _error: 'net::ERR_INCOMPLETE_CHUNKED_ENCODING' },
    'failed',
    'network',
    'net::ERR_INCOMPLETE_CHUNKED_ENCODING',
  ],
  [{ status: 206, _failureText: 'net::ERR_ABORTED' }, 'failed', 'cancelled', 'net::ERR_ABORTED'],
  [{ status: 200, _error: null }, 'committed', null, null],
  [{ status: 422, content: { text: '{"message":"No title"}' } }, 'failed', 'http-4xx', 'HTTP 422: No title'],
])('a response of %j is %s', async (response, status, reasonClass, error) => {
  expect(await rowOf({ response })).toMatchObject({ status, reasonClass, error })
})

test('entries may be unsorted, and a bad one costs only itself', async () => {
  const { data, warnings } = await open(
    harOf(
      harEntry({ at: 500 }),
      null,
      harEntry({ request: {} }),
      harEntry({ time: '1,234' }),
      harEntry({ startedDateTime: '2026-03-14T11:30:00.1250000+02:00' }),
    ),
  )
  expect(data.rows.map(({ start }) => start - T0)).toEqual([500, 125])
  expect(warnings).toEqual([
    'Skipped entry 2 (line 1): it is null, not an entry.',
    'Skipped entry 3 (line 1): it has no request URL.',
    'Skipped entry 4 (line 1): "1,234" in its times or status is not a plain number.',
  ])
})

describe('joining a HAR to a recording', () => {
  const entryFor = (id, fields) => harEntry({ headers: [{ name: 'x-correlation-id', value: id }], ...fields })
  const recording = () =>
    dataOf([
      ...instruction('A', 'save', [T0, 'created'], [T0 + 400, 'committed']),
      ...instruction('B', 'load', [T0, 'created'], [T0 + 50, 'committed']),
    ])

  test('gives instructions their requests, and leaves the recording as it was', async () => {
    const joinTo = recording()
    const har = harOf(
      entryFor('correlation-A', { status: 503 }),
      entryFor('correlation-A', { at: 200 }),
      harEntry(),
    )
    const { data, warnings } = await open(har, { joinTo })
    expect(data.rows.map((row) => [row.id, row.status, durationOf(row), phasesOf(row)])).toEqual([
      ['A', 'committed', 400, { SEND: 2, TTFB: 180, READ: 18 }],
      ['B', 'committed', 50, {}],
    ])
    expect(warnings).toEqual([expect.stringContaining('Left out 1 of 3 entries')])
    expect(joinTo.table.length).toBe(4)
    await expect(open(har, { joinTo: data })).rejects.toThrow('already have their network phases')
  })

  test('tells apart instructions that share a correlation id by their times', async () => {
    const shared = (id, at) =>
      instruction(id, 'save', [T0 + at, 'created'], [T0 + at + 105, 'committed']).map((event) => ({
        ...event,
        correlationId: 'both',
      }))
    const { data } = await open(harOf(entryFor('both', { at: 1002 })), {
      joinTo: dataOf([...shared('A', 0), ...shared('B', 1000)]),
    })
    expect(data.rows.map(({ requests }) => requests.length)).toEqual([0, 1])
  })

  test.each([undefined, 'r1'])(
    'adds only phases to a request that is known (its id: %s)',
    async (requestId) => {
      const joinTo = dataOf(
        instruction(
          'A',
          'save',
          [T0, 'created'],
          [T0, 'network.request_sent', { requestId, url: '/tasks/42' }],
          [T0 + 101, 'network.response_received', { requestId, status: 200 }],
        ),
      )
      const { data } = await open(harOf(entryFor('correlation-A')), { joinTo })
      expect(data.row('A').requests).toMatchObject([
        { sends: 1, status: 200, attempts: [{ terminal: 'COMPLETED' }] },
      ])
    },
  )

  test('is refused if nothing matches, or the file is no HAR', async () => {
    await expect(open(harOf(harEntry()), { joinTo: recording() })).rejects.toThrow('No entry of this HAR')
    await expect(open('{"eventType":"note","timestamp":1}', { joinTo: recording() })).rejects.toThrow(
      'Only a HAR',
    )
  })
})

test.each([
  '2026-03-14T10:30:00.123+01:00[Europe/Paris]',
  '2026-03-14 10:30:00.123 +0100 CET',
  '2026-03-14T09:30:00.123+00:00Z',
])('a start of %s, which says its zone twice, is read', async (startedDateTime) => {
  expect((await rowOf({ startedDateTime })).start).toBe(T0 + 123)
})

test.each([
  ['as text', (text) => ({ text })],
  ['in base64', (text) => ({ text: btoa(text), encoding: 'base64' })],
])('operations on one URL are types of their own, and errors with no data fail, %s', async (_, contentOf) => {
  const operation = (query, reply) =>
    harEntry({
      request: {
        method: 'POST',
        url: 'https://app.test/graphql',
        postData: { text: JSON.stringify({ query }) },
      },
      response: { status: 200, content: contentOf(JSON.stringify(reply)) },
    })
  const errors = [{ message: 'No reviews' }]
  const { data } = await open(
    harOf(
      operation('query Books { books }', { data: { books: [] } }),
      operation('mutation Rate { rate }', { data: { rate: 1 }, errors }),
      operation('query Reviews { reviews }', { data: null, errors }),
    ),
  )
  expect(
    data.rows.map(({ type, status, error, requests }) => [type, status, error, requests[0].read]),
  ).toEqual([
    ['Books', 'committed', null, true],
    ['Rate', 'committed', null, false],
    ['Reviews', 'failed', 'No reviews', true],
  ])
})

describe("a socket's messages", () => {
  const socket = (messages) =>
    harOf(harEntry({ url: 'wss://app.test/rooms/7', status: 101, _webSocketMessages: messages }))
  const messagesIn = ({ data }) =>
    data.rows
      .slice(1)
      .map((row) => [row.type, row.start - T0, data.payloadOf(row, 'instruction.created').payload.data])

  test.each([
    ["Chrome's seconds", 1_000],
    ["Playwright's milliseconds", 1],
  ])('are children of their socket, timed in %s', async (_, unit) => {
    const at = (time) => (T0 + time) / unit
    const imported = await open(
      socket([
        { type: 'send', time: at(120.5), opcode: 1, data: 'hello' },
        { type: 'receive', time: at(130), opcode: 2, data: btoa('12345') },
        { type: 'receive', time: at(140), opcode: 9, data: '' },
        { type: 'error', time: at(150), opcode: -1, data: 'closed' },
      ]),
    )
    expect([imported.warnings, messagesIn(imported)]).toEqual([
      [],
      [
        ['WS send /rooms/:id', 120.5, 'hello'],
        ['WS receive /rooms/:id', 130, '[5 bytes]'],
      ],
    ])
    const { rows } = imported.data
    expect(rows.slice(1)).toMatchObject(Array(2).fill({ kind: 'message', parentId: rows[0].id }))
  })

  test('lose their secrets and their length, and a bad one costs only itself', async () => {
    const sent = (data) => ({ type: 'send', time: T0, opcode: 1, data })
    const imported = await open(
      socket([sent('{"password":"hunter2hunter2"}'), null, sent('word '.repeat(1e5))]),
    )
    const [[, , secret], [, , long]] = messagesIn(imported)
    expect([secret.includes('hunter2'), long.length < 2_100]).toEqual([false, true])
    expect(imported.warnings).toEqual([expect.stringContaining('socket message 2 of entry 1')])
  })

  test('count against the limit on events', async () => {
    const { events } = LIMITS
    onTestFinished(() => void Object.assign(LIMITS, { events }))
    LIMITS.events = 100
    await expect(open(socket(Array(60).fill({ type: 'send', time: T0, data: '' })))).rejects.toThrow(
      'over the limit',
    )
  })
})
