import { parse } from 'csv-parse/sync'
import { describe, expect, onTestFinished, test } from 'vitest'
import { OTLP_REQUEST } from '../../../src/formats/otlp/write-otlp'
import { durationOf, stagesOf } from '../../../src/recording/row'
import { harEntry, harOf, open, save, saveJson, T0 } from '../../support/files'
import { readByChrome, validHarEntries } from '../../support/readers'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const demos = await Promise.all(
  ['hot-resource', 'flaky-network', 'stale-connection'].map(async (scenario) => [
    scenario,
    dataOf(await runDemo({ scenario, duration: 8_000, finish: false }), { closed: true }),
  ]),
)
const odd = Object.entries({
  nothing: [],
  'no instruction': [{ eventType: 'note', timestamp: T0 }],
  'a partial one': instruction(
    'A',
    'load',
    [T0, 'network.response_received', { status: 200 }],
    [T0 + 1, 'committed'],
  ),
  'a hostile name with no stages': instruction('A', '__proto__', [T0, 'created'], [T0 + 1, 'failed']),
  'a response after the end': instruction(
    'A',
    '<img src=x>',
    [T0, 'created'],
    [T0 + 1, 'network.request_sent', { method: 'POST', url: '/x' }],
    [T0 + 5, 'failed', { error: 'timeout' }],
    [T0 + 20, 'network.response_received', { status: 200, size: 1.5 }],
  ),
}).map(([name, events]) => [name, dataOf(events, { closed: true })])
const attemptsIn = (data) =>
  data.rows.flatMap(({ requests }) =>
    requests.flatMap(({ attempts }) => (attempts.length > 0 ? attempts : [null])),
  )

const queue = dataOf([
  ...instruction(
    'A',
    'task.move',
    [T0 + 0.001, 'created'],
    [T0 + 1, 'issued'],
    [T0 + 1, 'executing'],
    [T0 + 40, 'committed'],
  ),
  ...instruction(
    'B',
    'task.update',
    [T0 + 10, 'created'],
    [T0 + 10, 'scheduler.instruction_queued'],
    [
      T0 + 10,
      'scheduler.conflict_detected',
      { conflictingInstructions: ['A'], conflictingResources: ['task:1'] },
    ],
    [T0 + 40, 'scheduler.instruction_dequeued'],
    [T0 + 40, 'executing'],
    [T0 + 41, 'network.request_sent', { method: 'PATCH', url: 'https://api.example.com/tasks/1' }],
    [T0 + 90, 'network.response_received', { status: 409 }],
    [T0 + 90, 'failed', { error: 'HTTP 409' }],
  ),
])

describe('CSV', () => {
  const read = async (data, selection) =>
    parse(Buffer.from(await (await save(data, 'csv', selection)).arrayBuffer()), { bom: true, columns: true })
  const failedWith = (error) =>
    dataOf(
      instruction(
        'A',
        'save',
        [T0, 'created', {}, { metadata: { priority: -5 } }],
        [T0 + 1, 'failed', { error }],
      ),
    )

  test('lists its lines in the order asked for', async () => {
    const column = async (name, selection) => (await read(queue, selection)).map((line) => line[name])
    expect(await column('instructionId', {})).toEqual(['A', 'B'])
    expect(await column('instructionId', { sort: '-wait' })).toEqual(['B', 'A'])
    const events = await read(queue, { results: 'events' })
    expect(await read(queue, { results: 'events', sort: '-start' })).toEqual(events.reverse())
  })

  test('has a BOM, CRLF, and a row per result with its stages', async () => {
    const bytes = Buffer.from(await (await save(queue, 'csv')).arrayBuffer())
    expect(bytes.toString()).toMatch(/^\uFEFFinstructionId,[^\n]*\r\n(?:[^\n]*\r\n){2}$/)
    expect(await read(queue, { query: 'status:failed' })).toMatchObject([
      {
        instructionId: 'B',
        start: '2026-03-14T09:30:00.010Z',
        duration: '80',
        IF: '0',
        SCH: '30',
        EX: '50',
        httpStatus: '409',
        DNS: '',
      },
    ])
    expect(await read(queue, { query: 'event:instruction.failed', results: 'events' })).toMatchObject([
      {
        eventType: 'instruction.failed',
        pipelineStage: 'WB',
        latency: '80',
        payload: '{"error":"HTTP 409"}',
      },
    ])
  })

  test.each(['=1+1\nand more', '+1', '-5', '@SUM(A1)', '\tx', '\rx', ' =1', '＝1'])(
    'neutralises the text %j, and not the number −5',
    async (error) => {
      expect(await read(failedWith(error))).toMatchObject([{ error: `'${error}`, priority: '-5', EX: '' }])
    },
  )

  test.each(['指令执行失败，请重试', 'said "no", twice;=1\r\nthen left'])(
    'keeps %j as it is',
    async (error) => {
      expect(await read(failedWith(error))).toMatchObject([{ error }])
    },
  )
})

describe('HAR', () => {
  test.each(odd.filter(([, data]) => attemptsIn(data).length === 0))(
    'of %s is refused, as it would be empty',
    (_, data) => expect(save(data, 'har')).rejects.toThrow('There are no requests'),
  )

  test.each([...demos, ...odd].filter(([, data]) => attemptsIn(data).length > 0))(
    'of %s passes the schema, with an entry for each attempt',
    async (_, data) => {
      expect(await validHarEntries(data)).toHaveLength(attemptsIn(data).length)
    },
  )

  test.each([
    '/tasks?filter[a]=1|2&q=100%',
    'http://[::1]:8080/任务 x',
    'data:text/plain,a b',
    'http://[',
    '',
    undefined,
  ])('makes a valid URL of %j', async (url) => {
    expect(
      await validHarEntries(dataOf(instruction('A', 'load', [T0, 'network.request_sent', { url }]))),
    ).toHaveLength(1)
  })

  test('gives back the entry that was imported', async () => {
    const timings = { blocked: 4, dns: -1, connect: 50, ssl: 30, send: 1, wait: 80, receive: 5 }
    const entry = harEntry({ time: 140, timings, status: 404, headers: [{ name: 'Accept', value: '*/*' }] })
    expect(await validHarEntries((await open(harOf(entry))).data)).toMatchObject([entry])
  })
})

describe('a Chrome trace', () => {
  test('is in microseconds, with stages inside instructions and an arrow for a conflict', async () => {
    const { slices, nodes, flows } = await readByChrome(queue)
    const pathOf = (slice) => [nodes.get(slice).parent?.entry.name, slice.name, slice.dur]
    expect(slices.map(pathOf)).toEqual([
      [undefined, 'task.move', 39_999],
      ['task.move', 'IF', 999],
      ['task.move', 'EX', 39_000],
      [undefined, 'task.update', 80_000],
      ['task.update', 'SCH', 30_000],
      ['task.update', 'EX', 50_000],
      [undefined, 'PATCH https://api.example.com/tasks/1', 49_000],
    ])
    expect(flows.map((flow) => flow.map((slice) => pathOf(slice)[0]))).toEqual([['task.move', 'task.update']])
  })

  test.each([...demos, ...odd])(
    "of %s loses no slice in Chrome's parser, since they all nest",
    async (_, data) => {
      const { traceEvents, slices, nodes } = await readByChrome(data)
      expect(slices).toHaveLength(traceEvents.filter(({ ph }) => ph === 'X' || ph === 'I').length)
      expect(slices.filter((slice) => !nodes.has(slice))).toEqual([])
      expect(slices.filter(({ args }) => args['frontcpu.instruction.id'])).toHaveLength(data.rows.length)
      const blockers = data.rows.flatMap(({ conflicts }) =>
        conflicts.flatMap((conflict) => conflict.blockers),
      )
      expect(traceEvents.filter(({ ph }) => ph === 'f')).toHaveLength(blockers.length)
    },
  )
})

describe('OTLP', () => {
  const spansOf = async (data) => (await saveJson(data, 'otlp')).resourceSpans[0].scopeSpans[0].spans
  const attributesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))
  const lengthOf = (span) => Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6

  test('has exact nanoseconds, a link to the blocker, and the conventions of an HTTP client', async () => {
    const spans = await spansOf(queue)
    const [move, update, patch] = ['task.move', 'task.update', 'PATCH'].map((name) =>
      spans.find((span) => span.name === name),
    )
    expect(move.startTimeUnixNano).toBe(`${T0}001000`)
    expect(update).toMatchObject({
      kind: 1,
      status: { code: 2, message: 'HTTP 409' },
      links: [{ traceId: move.traceId, spanId: move.spanId }],
    })
    expect(spans.find(({ spanId }) => spanId === patch.parentSpanId)).toMatchObject({
      name: 'EX',
      parentSpanId: update.spanId,
    })
    expect(patch).toMatchObject({ kind: 3, status: { code: 2 } })
    expect(attributesOf(patch)).toEqual({
      'http.request.method': 'PATCH',
      'url.full': 'https://api.example.com/tasks/1',
      'server.address': 'api.example.com',
      'server.port': '443',
      'http.response.status_code': '409',
      'error.type': '409',
    })
  })

  test.each([{ url: 'https://api.example.com/tasks/43' }, { at: 1 }, { status: 500 }, { time: 101 }])(
    'of two HARs that differ by %j shares no id, and of one HAR is the same each time',
    async (difference) => {
      const idsOf = async (fields) =>
        (await spansOf((await open(harOf(harEntry(fields)))).data)).flatMap((span) => [
          span.traceId,
          span.spanId,
        ])
      const [one, same, other] = await Promise.all([{}, {}, difference].map(idsOf))
      expect([same, other.filter((id) => one.includes(id))]).toEqual([one, []])
    },
  )

  test("is cut into requests within a collector's limit, one to a line, and opens again", async () => {
    const [, data] = demos[0]
    const whole = await spansOf(data)
    const { bytes } = OTLP_REQUEST
    expect(bytes).toBeLessThan(20 * 2 ** 20 - 1_000)
    onTestFinished(() => void (OTLP_REQUEST.bytes = bytes))
    OTLP_REQUEST.bytes = 50_000
    const file = await save(data, 'otlp')
    const lines = (await file.text()).trim().split('\n')
    expect(lines.length).toBeGreaterThan(2)
    expect(Math.max(...lines.map((line) => Buffer.byteLength(line)))).toBeLessThan(51_000)
    expect(lines.flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans[0].spans)).toEqual(whole)
    expect((await open(file)).data.rows).toHaveLength(data.rows.length)
  })

  test('holds no half of an emoji', async () => {
    const cut = '😀😀'.slice(0, 3)
    const [span] = await spansOf(
      dataOf(instruction('A', cut, [T0, 'created'], [T0, 'failed', { error: cut }])),
    )
    const texts = [span.name, span.status.message, attributesOf(span)['frontcpu.instruction.type']]
    expect(texts).toEqual(Array(3).fill('😀\uFFFD'))
  })

  test.each(demos)('of %s is a forest of well-formed spans with the recorded lengths', async (_, data) => {
    const spans = await spansOf(data)
    const byId = new Map(spans.map((span) => [span.spanId, span]))
    expect(byId.size).toBe(spans.length)
    for (const span of spans) {
      expect(`${span.traceId} ${span.spanId}`).toMatch(/^(?!0{32})[\da-f]{32} (?!0{16})[\da-f]{16}$/)
      expect(lengthOf(span)).toBeGreaterThanOrEqual(0)
      const parent = span.parentSpanId && byId.get(span.parentSpanId)
      if (span.parentSpanId) expect(parent.traceId).toBe(span.traceId)
      const row = data.row(attributesOf(parent ?? span)['frontcpu.instruction.id'])
      if (row?.end) expect(lengthOf(span)).toBeCloseTo(parent ? stagesOf(row)[span.name] : durationOf(row), 2)
    }
    expect(spans.filter(({ parentSpanId }) => !parentSpanId)).toHaveLength(data.rows.length)
    expect(spans.filter(({ kind }) => kind === 3)).toHaveLength(attemptsIn(data).length)
    expect(byId.get(spans.find(({ name }) => name === 'TTFB').parentSpanId).kind).toBe(3)
  })
})

describe('a secret in a file', () => {
  const url = 'https://ann:s3cr3t@api.example.com/tasks?access_token=s3cr3t&pin=s3cr3t'
  const files = {
    events: JSON.stringify(
      instruction(
        'A',
        'login',
        [T0, 'created', { payload: { password: 's3cr3t', pin: 's3cr3t' } }],
        [T0, 'optimistic.applied', { snapshot: { apiKey: 's3cr3t' } }],
        [T0, 'network.request_sent', { url, headers: { Authorization: 's3cr3t' } }],
        [T0 + 1, 'failed', { error: `Failed to fetch ${url}` }],
      ),
    ),
    har: harOf(
      harEntry({
        url,
        headers: [
          { name: 'Cookie', value: 's3cr3t' },
          { name: ':path', value: '/tasks?token=s3cr3t' },
        ],
        response: {
          status: 200,
          headers: [{ name: 'set-cookie', value: 's3cr3t' }],
          content: { text: 's3cr3t' },
        },
      }),
    ),
  }

  test.each(Object.entries(files))('of %s is not stored, and is in no export', async (_, file) => {
    const { data } = await open(file, { redact: { keys: ['pin'] } })
    expect(data.table.segments.map((segment) => segment.data.text).join()).not.toContain('s3cr3t')
    for (const format of ['json', 'csv', 'har', 'chrome-trace', 'otlp']) {
      const text = await (await save(data, format)).text()
      expect(text).toContain('api.example.com')
      expect(text).not.toContain('s3cr3t')
    }
  })
})
