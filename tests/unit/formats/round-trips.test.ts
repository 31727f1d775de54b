import { describe, expect, test } from 'vitest'
import { findingsOf } from '../../../src/checks/finding'
import { instructionDetail } from '../../../src/analysis/instruction/instruction-detail'
import { networkSummary } from '../../../src/analysis/network/network-summary'
import { requestList } from '../../../src/analysis/network/request-list'
import { instructionResults } from '../../../src/analysis/query/query-results'
import { exportFile } from '../../../src/formats'
import { startJob } from '../../../src/model/job'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { Segment } from '../../../src/recording/segment/segment'
import { open, save, saveJson, T0 } from '../../support/files'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'
import { fetched } from '../../support/watched-requests'

const OPENED = ['fcpu', 'json', 'har', 'otlp']
const liveAt = (time, state) => ({ live: true, wallClock: () => T0 + time, ...state })
const again = async (data, format, selection) => (await open(await save(data, format, selection))).data
const round = (time) => Math.round(time * 100) / 100

/** What the Network panel shows of each request, oldest first. */
const requestsIn = (data) =>
  requestList(data, { offset: 0, limit: 100 })
    .rows.toReversed()
    .map(({ type, outcome, start, end, provoked, mainThread, attempts }) => ({
      type,
      outcome,
      times: [end - start, provoked, mainThread].map(round),
      phases: attempts.flatMap(({ spans }) =>
        spans.map((span) => [span.phase, round(span.start - start), span.end && round(span.end - start)]),
      ),
    }))

describe('a request that hangs', () => {
  test.each(OPENED)('is as long stuck when it comes back from %s, and again', async (format) => {
    const live = dataOf([...fetched('quick', { takes: 5 }), ...fetched('hang', { at: 10 })], liveAt(45_010))
    const data = await again(await again(live, format), format)
    expect(findingsOf(data)).toMatchObject([{ kind: 'stuck', cost: 45_000 }])
    expect(requestsIn(data)[1].times[0]).toBe(45_000)
    const { instruction } = instructionDetail(data, { id: data.rows[1].id }).diagnosis
    expect(instruction.end - instruction.start).toBe(45_000)
  })

  test.each(OPENED)('in its body is still reading in %s', async (format) => {
    const phases = [
      ['TTFB', 0, 20],
      ['READ', 25],
    ]
    const data = await again(dataOf(fetched('stream', { phases }), liveAt(9_000)), format)
    expect(requestsIn(data)).toMatchObject([
      { times: [9_000, 0, 0], phases: [phases[0], ['READ', 25, null]] },
    ])
  })

  test.each(OPENED)('until a reload waited only until then, and is no leak, in %s', async (format) => {
    const events = [
      ...fetched('cut', { phases: [['QUEUE', 0, 1]] }),
      { eventType: 'note', timestamp: T0 + 2_000 },
      ...fetched('later', { at: 60_000, takes: 5 }),
    ]
    const data = await again(
      dataOf(events, liveAt(90_000, { marks: [{ kind: 'reload', time: T0 + 2_100 }] })),
      format,
    )
    expect(requestsIn(data)[0]).toMatchObject({ outcome: 'interrupted', times: [2_000, 0, 0] })
    expect(instructionDetail(data, { id: data.rows[0].id }).diagnosis.instruction.end).toBe(T0 + 2_000)
    expect([networkSummary(data, {}).leaks, findingsOf(data)]).toEqual([0, []])
  })
})

test.each(OPENED)("the demo's export as %s is marked as simulated, and no other is", async (format) => {
  const demo = dataOf(await runDemo({ events: 200 }))
  const file = await exportFile(demo, format, {}, startJob(), { simulated: true })
  expect((await open(file)).simulated).toBe(true)
  expect((await open(await save(dataOf(fetched('a', { takes: 1 })), format))).simulated).toBe(false)
})

describe('requests whose phases tell only a part of their time', () => {
  const CASES = {
    hidden: { takes: 1_000, phases: [['READ', 975, 1_000]] },
    timeout: { takes: 5_000, error: 'signal timed out', reasonClass: 'timeout' },
    redirect: {
      takes: 573,
      phases: [
        ['QUEUE', 500, 501],
        ['TTFB', 501, 571],
        ['READ', 571, 573],
      ],
    },
    opaque: { takes: 74, status: 0, phases: [['TTFB', 0, 74]] },
    busy: {
      takes: 602,
      phases: [
        ['TTFB', 0, 70],
        ['DISPATCH', 70, 600],
        ['READ', 600, 602],
      ],
    },
    provoked: { takes: 810, provoked: 800, phases: [['TTFB', 0, 10]] },
  }
  const lengths = Object.values(CASES).map(({ takes }) => takes)
  const data = dataOf(Object.entries(CASES).flatMap(([id, options], at) => fetched(id, { at, ...options })))

  test('keep their whole lengths in a HAR, a trace and OTLP', async () => {
    const [har, trace, otlp] = await Promise.all(
      ['har', 'chrome-trace', 'otlp'].map((one) => saveJson(data, one)),
    )
    expect(har.log.entries.map(({ time }) => time)).toEqual(lengths)
    const slices = trace.traceEvents.filter(({ args }) => args['url.full'])
    expect(slices.map(({ dur }) => dur / 1_000)).toEqual(lengths)
    const clients = otlp.resourceSpans[0].scopeSpans[0].spans.filter(({ kind }) => kind === 3)
    const lengthOf = (span) => Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6
    expect(clients.map(lengthOf)).toEqual(lengths)
  })

  test('do not blame the server for provoking or the main thread in a HAR', async () => {
    const [busy, provoked] = (await saveJson(data, 'har')).log.entries.slice(-2).map(({ timings }) => timings)
    expect(busy).toMatchObject({
      blocked: 530,
      wait: 70,
      receive: 2,
      comment: expect.stringMatching(/main thread/),
    })
    expect(provoked).toMatchObject({ blocked: 800, wait: 10, comment: expect.stringMatching(/provoking/) })
  })

  test.each(OPENED)('come back from %s with the same outcomes, phases and delays', async (format) => {
    const outcomes = ['completed', 'failed', 'completed', 'opaque', 'completed', 'completed']
    expect(requestsIn(data).map(({ outcome }) => outcome)).toEqual(outcomes)
    const back = await again(data, format)
    expect(requestsIn(back)).toEqual(requestsIn(data))
    expect(back.rows.map(({ reasonClass }) => reasonClass)).toEqual(
      data.rows.map(({ reasonClass }) => reasonClass),
    )
  })
})

describe('a HAR', () => {
  test('has a page that every entry names, as Firefox requires', async () => {
    const { pages, entries } = (await saveJson(dataOf(fetched('a', { takes: 1 })), 'har')).log
    expect(entries.map(({ pageref }) => pageref)).toEqual(pages.map(({ id }) => id))
  })

  test.each([
    ['plain', { size: 85 }, undefined, [85, 85]],
    ['compressed', { size: 85, encoding: 'gzip' }, 50_000, [85, 50_000]],
    ['compressed, of a size that the browser hides', { size: 85, encoding: 'br' }, undefined, [85, -1]],
    ['chunked', {}, 50_000, [-1, 50_000]],
  ])('tells the sizes of a body that is %s', async (_, response, decodedSize, expected) => {
    const data = dataOf(
      fetched('a', { takes: 9, phases: [['TTFB', 0, 5]], response, firstByte: { decodedSize } }),
    )
    for (const source of [data, await again(data, 'har')]) {
      const [{ bodySize, content }] = (await saveJson(source, 'har')).log.entries.map((one) => one.response)
      expect(content.size).toBe(expected[1])
      if (source === data) expect(bodySize).toBe(expected[0])
    }
  })

  test("holds a request's body, less its secrets", async () => {
    const body = JSON.stringify({ title: 'Milk', password: 'hunter2hunter2' })
    const [{ request }] = (await saveJson(dataOf(fetched('a', { takes: 1, method: 'POST', body })), 'har'))
      .log.entries
    expect(JSON.parse(request.postData.text)).toEqual({
      title: 'Milk',
      password: expect.stringMatching(/redacted/i),
    })
  })

  test('holds messages as Chrome does, and gives them back', async () => {
    const message = (id, type, at, payload) =>
      instruction(id, type, [T0 + at, 'created', { kind: 'message', payload }], [T0 + at, 'committed'])
    const data = dataOf([
      ...message('a', 'WS send /chat', 1, { url: 'wss://app.test/chat', direction: 'send', data: 'hi' }),
      ...message('b', 'WS receive /chat', 2.5, {
        url: 'wss://app.test/chat',
        direction: 'receive',
        data: 'ho',
      }),
      ...message('c', 'SSE receive /feed', 3, {
        url: 'https://app.test/feed',
        direction: 'receive',
        data: '1',
        event: 'tick',
      }),
      ...message('d', 'BEACON send /log', 4, { url: 'https://app.test/log', direction: 'send', data: 'bye' }),
    ])
    expect((await saveJson(data, 'har')).log.entries).toMatchObject([
      {
        response: { status: 101 },
        _webSocketMessages: [{ type: 'send', time: (T0 + 1) / 1000, opcode: 1, data: 'hi' }, { data: 'ho' }],
      },
      { _eventSourceMessages: [{ eventName: 'tick', data: '1' }] },
      { request: { method: 'POST', postData: { text: 'bye' } } },
    ])
    const factsOf = ({ rows }) =>
      rows.map(({ type, start, status, parentId }) => [type, start, status, parentId])
    expect(factsOf(await again(data, 'har'))).toEqual(factsOf(data))
  })
})

test.each(['csv', 'json'])(
  '%s of a paused list holds what it counted, though those have moved on',
  async (format) => {
    const data = dataOf([...fetched('done', { takes: 1 }), ...fetched('open', { at: 2 })], liveAt(10))
    const range = { start: T0, end: T0 + 10 }
    const results = ['status:executing', 'status:committed'].map((query) => ({
      query,
      range,
      resultId: instructionResults(data, { query, range }).resultId,
    }))
    data.append(new Segment(encodeEvents(instruction('open', 'GET /api/open', [T0 + 50, 'committed']))[0]))
    const [running, done] = await Promise.all(
      results.map(async (result) => (await save(data, format, result)).text()),
    )
    expect([running, done].map((text) => [...new Set(text.match(/\/api\/\w+/g))])).toEqual([
      ['/api/open'],
      ['/api/done'],
    ])
  },
)
