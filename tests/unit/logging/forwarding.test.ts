import { expect, onTestFinished, test } from 'vitest'
import { Forwarder } from '../../../src/logging/forwarding/forwarder'
import { checkedOtlp } from '../../../src/logging/forwarding/settings'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { Segment } from '../../../src/recording/segment/segment'
import { saveJson, T0 } from '../../support/files'
import { startCollector } from '../../support/otlp-collector'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const whole = (type) => instruction(type, type, [T0, 'created'], [T0 + 1, 'committed'])
const sourceOf = (createdAt) => ({ data: dataOf([], { live: true }), manifest: { createdAt, begun: 0 } })
function add({ data, manifest }, events) {
  encodeEvents(events).forEach((segment) => data.append(new Segment(segment)))
  manifest.begun += events.filter(({ eventType }) => eventType === 'instruction.created').length
}

/** A forwarder whose every wait is noted, and is over at once. */
async function forwarding({ replies = [], earlier = [], options = {}, timeout } = {}) {
  const collector = await startCollector(...replies)
  const sources = { own: sourceOf(0) }
  add(sources.own, earlier)
  const [waits, warnings] = [[], []]
  const after = (delay, callback) => {
    if (delay !== 500) waits.push(delay)
    const timer = setTimeout(callback, 1)
    return () => clearTimeout(timer)
  }
  let saved
  const host = {
    page: 'page',
    sources: async () => new Map(Object.entries(sources)),
    save: async (progress) => void (saved = structuredClone(progress)),
    timeout,
    warn: (message) => warnings.push(message),
    clock: { after },
  }
  const start = () =>
    new Forwarder(checkedOtlp({ url: collector.url, ...options }), host, {
      earlier: saved,
      own: {
        id: 'own',
        begun: sources.own.manifest.begun,
        inFlight: sources.own.data.rows.filter(({ end }) => end === null).map(({ id }) => id),
      },
    })
  let forwarder = start()
  onTestFinished(async () => {
    forwarder.stop()
    await collector.close()
  })
  const reaches = (status) =>
    expect.poll(() => forwarder.status, { timeout: 30_000, interval: 5 }).toMatchObject(status)
  return {
    collector,
    sources,
    apply: (url) => forwarder.configure(checkedOtlp({ url })),
    stopAndStart() {
      const { status } = forwarder
      forwarder.stop()
      forwarder = start()
      return status
    },
    reload() {
      const left = saved
      forwarder.stop()
      saved = left
      forwarder = start()
    },
    waits,
    warnings,
    reaches,
    record: (events) => add(sources.own, events),
  }
}

test('sends the same spans as the export, in small batches, with the headers and the name given', async () => {
  const { collector, sources, record, reaches } = await forwarding({
    options: { headers: { Authorization: 'Basic x' }, serviceName: 'board' },
  })
  record(await runDemo({ scenario: 'hot-resource', duration: 8_000 }))
  await reaches({ sent: sources.own.data.rows.length, queued: 0, dropped: 0, problem: undefined })
  const exported = (await saveJson(sources.own.data, 'otlp')).resourceSpans[0].scopeSpans[0].spans
  expect(collector.requests.flatMap(({ spans }) => spans)).toEqual(exported)
  expect(collector.requests.length).toBeGreaterThan(1)
  for (const request of collector.requests) expect(request.spans.length).toBeLessThan(320)
  expect(collector.requests[0]).toMatchObject({
    path: '/v1/traces',
    headers: { authorization: 'Basic x', 'content-type': 'application/json' },
    resource: { attributes: [{ key: 'service.name', value: { stringValue: 'board' } }] },
  })
})

test("sends a write's place, and neither its values nor any payload", async () => {
  const { collector, record, reaches } = await forwarding()
  const [created, committed] = whole('save').map((event) => ({ ...event, payload: { payload: 'PRIVATE' } }))
  const values = { before: 'PRIVATE', after: { name: 'PRIVATE' }, changes: [{ path: ['PRIVATE'] }] }
  const payload = { placeId: '1', place: 'user.name', source: 'vue', ...values }
  record([created, { ...created, eventId: undefined, eventType: 'state.write', payload }, committed])
  await reaches({ sent: 1 })
  const sent = JSON.stringify(collector.requests)
  expect([sent.includes('user.name'), sent.includes('PRIVATE')]).toEqual([true, false])
})

test('sends what ends from now on, once, even if it ends twice', async () => {
  const [begun, ended] = whole('in flight')
  const { collector, record, reaches } = await forwarding({ earlier: [...whole('earlier'), begun] })
  record([ended])
  await reaches({ sent: 1 })
  record([ended, ...whole('later')])
  await reaches({ sent: 2 })
  expect(collector.instructions()).toEqual(['in flight', 'later'])
})

test('goes on after a clear, in a new recording, and in one that the page follows', async () => {
  const { collector, sources, record, reaches } = await forwarding({ earlier: whole('earlier') })
  sources.own.data.clear()
  record(whole('cleared'))
  await reaches({ sent: 1 })
  sources.created = sourceOf(Date.now() + 1)
  add(sources.created, whole('created'))
  sources.followed = sourceOf(0)
  add(sources.followed, whole('before it was followed'))
  await reaches({ sent: 2 })
  add(sources.followed, whole('followed'))
  await reaches({ sent: 3 })
  expect(collector.instructions()).toEqual(['cleared', 'created', 'followed'])
})

test('retries 429, 502, 503, 504 and a reset, waiting twice as long each time', async () => {
  const { collector, record, reaches, waits, warnings } = await forwarding({
    replies: [...[429, 502, 503, 504, 503, 503].map((status) => ({ status })), { reset: true }],
  })
  record(whole('save'))
  await reaches({ sent: 1, dropped: 0, problem: undefined })
  expect(collector.instructions()).toEqual(['save'])
  expect(waits.map((wait, index) => Math.abs(wait / Math.min(30_000, 1000 * 2 ** index) - 1) <= 0.2)).toEqual(
    Array(7).fill(true),
  )
  expect(warnings).toEqual([expect.stringContaining('HTTP 429')])
})

test('waits as long as Retry-After says, in seconds or as a date', async () => {
  const replies = ['120', new Date(Date.now() + 3_600_000).toUTCString()].map((after) => ({
    status: 429,
    headers: { 'Retry-After': after },
  }))
  const { record, reaches, waits } = await forwarding({ replies })
  record(whole('save'))
  await reaches({ sent: 1 })
  expect([waits[0], Math.round(waits[1] / 600_000)]).toEqual([120_000, 6])
})

test.each([400, 401, 413, 500])('gives up a batch that got a %i, says so, and goes on', async (status) => {
  const { collector, record, reaches } = await forwarding({ replies: [{ status, json: { message: 'No.' } }] })
  record(whole('refused'))
  await reaches({ dropped: 1 })
  record(whole('taken'))
  await reaches({ sent: 1, dropped: 1, problem: { kind: 'refused', detail: `HTTP ${status}: No.` } })
  expect(collector.requests).toHaveLength(2)
})

const five = () => [1, 2, 3, 4, 5].flatMap((n) => whole(`i${n}`))
async function fiveWaiting() {
  const tab = await forwarding({ replies: Array(1e5).fill({ status: 503 }) })
  tab.record(five())
  await tab.reaches({ queued: 5, problem: { kind: 'retrying' } })
  return tab
}

test('what waits behind a 503 goes to an address that is applied meanwhile', async () => {
  const { apply, reaches } = await fiveWaiting()
  const other = await startCollector()
  onTestFinished(other.close)
  apply(other.url)
  await reaches({ sent: 5, queued: 0, dropped: 0, problem: undefined })
  expect(other.instructions()).toHaveLength(5)
})

test('what waits behind a 503 is sent after a reload, and is counted as dropped by a stop', async () => {
  const reloaded = await fiveWaiting()
  reloaded.reload()
  await reloaded.reaches({ sent: 0, queued: 5, dropped: 0 })
  reloaded.collector.replies.length = 0
  await reloaded.reaches({ sent: 5, queued: 0, dropped: 0 })

  const stopped = await fiveWaiting()
  const { unanswered = 0 } = stopped.stopAndStart()
  await stopped.reaches({ sent: 0, queued: 0, dropped: 5 - unanswered })
})

test('what is evicted, cleared or deleted before its turn is counted as dropped', async () => {
  const { sources, record, reaches } = await forwarding()
  sources.own.data.state.maxEvents = 20
  record(Array.from({ length: 100 }, (_, n) => whole(`i${n}`)).flat())
  const left = sources.own.data.rows.length
  await reaches({ sent: left, queued: 0, dropped: 100 - left })
  record(five())
  sources.own.data.clear()
  await reaches({ sent: left, queued: 0, dropped: 105 - left })
})

test('an instruction whose page went away is sent too', async () => {
  const { collector, sources, record, reaches } = await forwarding()
  record(whole('cut off').slice(0, 1))
  sources.own.data.state.closed = true
  await reaches({ sent: 1, queued: 0 })
  expect(collector.instructions()).toEqual(['cut off'])
})

test('a collector that answers too late is given longer, and what it may have twice is counted', async () => {
  const { record, reaches, warnings } = await forwarding({ replies: [{ hang: true }], timeout: 300 })
  record(five())
  await reaches({ sent: 5, resent: 5, problem: undefined })
  expect(warnings).toEqual([expect.stringContaining('may double spans')])
})

test('a web page with status 200 is no collector', async () => {
  const { record, reaches } = await forwarding({ replies: [{ headers: { 'Content-Type': 'text/html' } }] })
  record(five())
  await reaches({ sent: 0, dropped: 5, problem: { kind: 'not-a-collector' } })
})

test('reports a partial success, and does not retry it', async () => {
  const { collector, record, reaches, warnings } = await forwarding({
    replies: [{ json: { partialSuccess: { rejectedSpans: '1', errorMessage: 'too old' } } }],
  })
  record(whole('save'))
  await reaches({ sent: 1, queued: 0, rejectedSpans: 1, problem: { kind: 'partial', detail: 'too old' } })
  expect([collector.requests.length, warnings]).toEqual([1, [expect.stringContaining('too old')]])
})

test('through an outage keeps the latest 10,000 instructions, counts the rest, and sends them after', async () => {
  const { collector, record, reaches } = await forwarding()
  await collector.close()
  record(whole('first'))
  await reaches({ problem: { kind: 'retrying' } })
  record(Array.from({ length: 10_050 }, (_, n) => whole(`i${n}`)).flat())
  await reaches({ sent: 0, queued: 10_001, dropped: 50 })
  await collector.reopen()
  await reaches({ sent: 10_001, queued: 0, dropped: 50, problem: undefined })
  expect(collector.instructions().slice(0, 2)).toEqual(['first', 'i50'])
})

test.each([
  [{ url: 'localhost:4318' }, 'must start with http://'],
  [{}, 'must start with http://'],
  [{ url: 'https://ann:pw@collector.example' }, 'may not hold credentials'],
  [{ url: 'https://collector.example', headers: { 'X-Team': '任务' } }, '"X-Team" is not allowed'],
])('%j is refused at once', (options, cause) => {
  expect(() => checkedOtlp(options)).toThrow(cause)
})

test('a new address takes effect while the old one hangs, and a stop says what may have arrived', async () => {
  const { collector, record, reaches, apply, stopAndStart } = await forwarding({
    replies: [{ hang: true }],
    timeout: 600_000,
  })
  const other = await startCollector({}, { hang: true })
  onTestFinished(other.close)
  record(whole('first'))
  await expect.poll(() => collector.requests.length).toBe(1)
  apply(other.url)
  await reaches({ sent: 1, queued: 0, resent: 0, problem: undefined })
  record(whole('second'))
  await reaches({ queued: 1, unanswered: 1 })
  stopAndStart()
  await reaches({ sent: 1, dropped: 0 })
})
