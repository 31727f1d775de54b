import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-web'
import { expect, onTestFinished, test } from 'vitest'
import { requestList } from '../../../src/analysis/network/request-list'
import { LIMITS } from '../../../src/formats/reading/limits'
import { durationOf, stagesOf } from '../../../src/recording/row'
import { eventsIn, open, save, T0 } from '../../support/files'
import { startCollector } from '../../support/otlp-collector'
import { dataOf } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const treeOf = (data) =>
  data.rows.map((row) => [
    data.row(row.parentId)?.type,
    row.kind,
    row.type,
    row.status,
    durationOf(row),
    row.error,
  ])

const span = (number, fields) => ({
  traceId: 'ab'.repeat(16),
  spanId: number.toString(16).padStart(16, '0'),
  name: `span ${number}`,
  startTimeUnixNano: `${T0}000000`,
  endTimeUnixNano: `${T0 + 5}500000`,
  ...fields,
})
const requestOf = (...spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })

test("what OpenTelemetry's own exporter sends becomes instructions with their parents", async () => {
  const collector = await startCollector()
  onTestFinished(collector.close)
  const exporter = new OTLPTraceExporter({ url: `${collector.url}/v1/traces` })
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] })
  const start = (name, at, options, parent) =>
    provider
      .getTracer('shop')
      .startSpan(
        name,
        { startTime: new Date(T0 + at), ...options },
        parent && trace.setSpan(ROOT_CONTEXT, parent),
      )
  const http = {
    'http.request.method': 'POST',
    'url.full': 'https://shop.test/orders/12?token=hunter2hunter2',
  }
  const checkout = start('checkout', 0, {
    attributes: { 'code.file.path': 'src/cart.ts', 'code.line.number': 9 },
  })
  const post = start(
    'POST',
    10,
    { kind: SpanKind.CLIENT, attributes: { ...http, 'http.response.status_code': 503 } },
    checkout,
  )
  const served = start('POST /orders/:id', 15, { kind: SpanKind.SERVER, attributes: http }, post)
  const publish = start('orders publish', 20, { kind: SpanKind.PRODUCER }, served)
  served.recordException(new Error('The database is away'), new Date(T0 + 80))
  served.setStatus({ code: SpanStatusCode.ERROR })
  for (const [index, each] of [publish, served, post, checkout].entries())
    each.end(new Date(T0 + 70 + 10 * index))
  await provider.shutdown()

  const { format, data, warnings } = await open(collector.requests[0].body)
  expect([format, warnings, treeOf(data)]).toEqual([
    'otlp',
    [],
    [
      [undefined, 'action', 'checkout', 'committed', 100, null],
      ['checkout', 'request', 'POST /orders/:id', 'failed', 80, 'HTTP 503'],
      ['POST /orders/:id', 'action', 'POST /orders/:id', 'failed', 65, 'The database is away'],
      ['POST /orders/:id', 'message', 'orders publish', 'committed', 50, null],
    ],
  ])
  expect(data.callSourceOf(data.rows[0])).toMatchObject({ file: 'src/cart.ts', line: 9 })
  expect(JSON.stringify(eventsIn(data))).not.toContain('hunter2')
})

// Sent from Chromium by OpenTelemetry's web SDK, with its fetch and user interaction instrumentations.
test("a browser's spans have their phases, and a status of 0 is unknown only where it may be opaque", async () => {
  const { data } = await open(readFileSync(new URL('../../fixtures/web-sdk.otlp.jsonl', import.meta.url)))
  const { rows } = requestList(data, { offset: 0, limit: 10 })
  const told = rows.map(({ instructionType, outcome, attempts }) => [
    instructionType,
    [outcome, ...attempts[0].spans.map(({ phase }) => phase)].join(' '),
  ])
  expect(Object.fromEntries(told)).toEqual({
    'GET /api/quick': 'completed QUEUE TTFB READ',
    'GET /api/redirect': 'completed QUEUE TTFB READ',
    'GET /api/missing/:id': 'failed QUEUE TTFB READ',
    'GET /api/hang': 'failed',
    'GET /api/drop': 'failed',
    'GET /slow': 'completed',
    'GET /opaque': 'opaque',
  })
  expect(new Set(rows.map(({ instructionId }) => data.row(data.row(instructionId).parentId).type))).toEqual(
    new Set(['click']),
  )
})

test.each(['hot-resource', 'flaky-network', 'race'])(
  'our export of %s comes back with the same latencies and stages',
  async (scenario) => {
    const data = dataOf(await runDemo({ scenario, duration: 6_000 }))
    const { data: back, warnings } = await open(await save(data, 'otlp'))
    expect([back.rows.length, warnings]).toEqual([data.rows.length, []])
    for (const row of data.rows) {
      const twin = back.row(row.id)
      expect(twin).toMatchObject({ type: row.type, status: row.status, reasonClass: row.reasonClass })
      expect(durationOf(twin)).toBeCloseTo(durationOf(row), 3)
      for (const [stage, time] of Object.entries(stagesOf(row) ?? {}))
        expect(stagesOf(twin)[stage]).toBeCloseTo(time, 2)
      expect(twin.conflicts.flatMap(({ blockers }) => blockers)).toEqual(
        row.conflicts.flatMap(({ blockers }) => blockers),
      )
    }
  },
)

const [parent, child] = [
  span(1),
  span(2, { parentSpanId: span(1).spanId, status: { code: 2, message: 'no' } }),
]
const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64')
const snakeCase = (text) =>
  text.replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`))

test.each(
  Object.entries({
    "a collector's file, one request to a line": `${requestOf(child)}\r\n${requestOf(parent)}\r\n`,
    gzipped: gzipSync(requestOf(child, parent)),
    "protobuf's own names": snakeCase(requestOf(child, parent)).replace(
      '"code":2',
      '"code":"STATUS_CODE_ERROR"',
    ),
    "Jaeger's answer": `{"result":${requestOf(child, parent)}}`,
    "Tempo's answer": requestOf(child, parent)
      .replace('"resourceSpans":[{', '"batches":[{"resource":{},')
      .replace(/"([\da-f]{16}|[\da-f]{32})"/g, (_, hex) => `"${base64(hex)}"`),
  }),
)('%s opens', async (_, file) => {
  const { data, warnings } = await open(file)
  expect([warnings, treeOf(data).sort()]).toEqual([
    [],
    [
      [undefined, 'action', 'span 1', 'committed', 5.5, null],
      ['span 1', 'action', 'span 2', 'failed', 5.5, 'no'],
    ],
  ])
})

test('a bad span, a repeated one and a cut-off line each cost only themselves', async () => {
  const lines = [
    requestOf(span(1), span(2, { startTimeUnixNano: 'soon' }), span(1)),
    requestOf(span(3), span(4)).slice(0, -30),
  ]
  const { data, warnings } = await open(lines.join('\n'))
  expect(data.rows.map(({ type }) => type)).toEqual(['span 1', 'span 3'])
  expect(warnings).toEqual(
    [/span 2 \(line 1\).*"soon"/, /cut off at span 2 \(line 2\)/, /repeat/].map((text) =>
      expect.stringMatching(text),
    ),
  )
})

test('parents in a circle, or that are missing, open and export', async () => {
  const under = (number, above) => span(number, { parentSpanId: span(above).spanId })
  const { data } = await open(requestOf(under(1, 2), under(2, 1), under(3, 3), under(4, 9)))
  for (const format of ['otlp', 'json'])
    expect((await open(await save(data, format))).data.rows).toHaveLength(4)
  await save(data, 'chrome-trace')
})

test('the limits on input hold', async () => {
  const deep = JSON.parse(`${'{"arrayValue":{"values":['.repeat(80)}${']}}'.repeat(80)}`)
  await expect(open(requestOf(span(1, { attributes: [{ key: 'a', value: deep }] })))).rejects.toThrow(
    '200 levels',
  )
  const { events } = LIMITS
  onTestFinished(() => void Object.assign(LIMITS, { events }))
  LIMITS.events = 10
  await expect(open(requestOf(...[1, 2, 3, 4, 5, 6].map((number) => span(number))))).rejects.toThrow(
    'over the limit',
  )
})
