import { afterAll, beforeEach, expect, test, vi } from 'vitest'
import { setAmbientSink } from '../../../src/capture/event-sink'
import { FetchTransport, Pipeline, setHttpClient } from '../../../src'
import { watchRequests } from '../../../src/sources/requests'
import { startLoopbackServer } from '../../support/loopback-server'
import { useRecorder } from './support'

const server = await startLoopbackServer()
afterAll(() => server.close())

const { events, rows, payloads, untilTheEnd } = useRecorder()
const original = { fetch, json: Response.prototype.json }
let stop
beforeEach(() => {
  stop = untilTheEnd(watchRequests({ ignore: (url) => url.pathname === '/analytics' }))
})

const get = (path, init) => fetch(server.origin + path, init)
const outcomes = () => rows().map(({ type, status, reasonClass }) => [type, status, reasonClass])
const eventually = (read) => expect.poll(read, { timeout: 20_000 })

test('a request is an instruction of its own, with the line that made it', async () => {
  const response = await get('/tasks/17', {
    method: 'PATCH',
    body: '{"done":true}',
    headers: [['X-Correlation-ID', 'c']],
  })
  expect(await response.json()).toMatchObject({ body: '{"done":true}', correlationId: 'c' })

  expect(rows()).toMatchObject([
    {
      type: 'PATCH /tasks/:id',
      status: 'committed',
      correlationId: 'c',
      requests: [
        { status: 200, size: expect.any(Number), attempts: [{ terminal: 'COMPLETED', source: 'measured' }] },
      ],
    },
  ])
  expect(events[0].callSource.file).toMatch(/requests\.test\.ts$/)
})

test('it lasts until the body that the app asked for has come', async () => {
  const response = await get('/stream')
  const body = response.json()
  expect(outcomes()).toEqual([['GET /stream', 'executing', null]])
  expect(await body).toEqual([1, 2])
  expect(outcomes()).toEqual([['GET /stream', 'committed', null]])
})

test('a body that the app does not read is left untouched, and the request ends with its headers', async () => {
  const response = await get('/endless')
  await eventually(outcomes).toEqual([['GET /endless', 'committed', null]])
  expect(rows()[0].end).toBe(rows()[0].requests[0].end)

  expect([response.bodyUsed, response.body.locked]).toEqual([false, false])
  const reader = response.body.getReader()
  expect(new TextDecoder().decode((await reader.read()).value)).toBe('[1,')
  await reader.cancel()
})

test.each([
  ['/tasks?status=409', 'conflict', null],
  ['/not-json?status=502', 'http-5xx', 'DECODE'],
  ['/reset', 'network', 'TTFB'],
  ['/cut', 'network', 'READ'],
  ['/not-json', 'other', 'DECODE'],
])('%s fails as %s, and the app sees what it would without us', async (path, reasonClass, failedPhase) => {
  const load = () =>
    get(path)
      .then((response) => response.json())
      .catch(String)
  const watched = await load()
  stop()
  expect(watched).toEqual(await load())
  await eventually(rows).toMatchObject([
    { status: 'failed', reasonClass, requests: [{ attempts: [{ failedPhase }] }] },
  ])
})

test('an abort is a cancellation and keeps its reason; a timeout is a failure', async () => {
  const controller = new AbortController()
  const reason = { why: 'left the page' }
  const aborted = fetch(new Request(`${server.origin}/hang`, { signal: controller.signal }))
  controller.abort(reason)
  await expect(aborted).rejects.toBe(reason)
  await expect(get('/hang', { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  })

  expect(outcomes()).toEqual([
    ['GET /hang', 'cancelled', 'cancelled'],
    ['GET /hang', 'failed', 'timeout'],
  ])
})

test('a Request keeps its body, and headers that can be read once still arrive', async () => {
  const request = new Request(`${server.origin}/tasks`, { method: 'POST', body: 'text' })
  const response = await fetch(request, { headers: new Map([['X-Correlation-ID', 'c']]).entries() })
  expect(await response.json()).toMatchObject({ method: 'POST', body: 'text', correlationId: 'c' })
})

test('bad arguments are refused by fetch itself', async () => {
  await expect(fetch('http://')).rejects.toThrow('Failed to parse URL')
  expect(events).toEqual([])
})

test("the dev server's own requests, inline URLs and ignored ones are not recorded", async () => {
  for (const path of ['/base/@vite/client', '/__open-in-editor?file=a', '/__cpu/index.html', '/analytics'])
    await get(path)
  await get('/', { headers: { Accept: 'text/x-vite-ping' } })
  await fetch('data:,text')
  expect(events).toEqual([])
})

test('watching twice records once', async () => {
  untilTheEnd(watchRequests())
  await (await get('/tasks')).json()
  expect(payloads('request_sent')).toHaveLength(1)
})

test.each([
  ['its transport', () => ({ transport: new FetchTransport() })],
  [
    'a client that sends later',
    () => {
      setHttpClient({ get: async (url, config) => (await null, (await fetch(url, config)).json()) })
      untilTheEnd(() => setHttpClient(undefined))
    },
  ],
])('a request that our pipeline makes through %s is recorded once', async (_, configure) => {
  const isa = { load: { meta: {}, request: { method: 'GET', url: `${server.origin}/tasks` } } }
  const pipeline = new Pipeline({ isa, ...configure() })
  pipeline.start()
  await pipeline.dispatch('load', {})
  expect(rows()).toMatchObject([{ type: 'load', requests: [{ status: 200 }] }])
})

test('with no recorder, fetch is only passed on', async () => {
  setAmbientSink(undefined)
  expect((await get('/tasks')).status).toBe(200)
})

test('removal puts everything back', () => {
  stop()
  expect({ fetch, json: Response.prototype.json }).toEqual(original)
})

test("removal leaves a later wrapper of the app's in place", async () => {
  const wrapper = vi.fn(fetch)
  globalThis.fetch = wrapper
  untilTheEnd(() => (globalThis.fetch = original.fetch))
  stop()

  expect((await get('/tasks')).status).toBe(200)
  expect(wrapper).toHaveBeenCalledOnce()
  expect(events).toEqual([])
})

test('watching twice records a request once, and can be undone in the order it was done', async () => {
  const stopSecond = untilTheEnd(watchRequests())
  await (await get('/tasks')).json()
  expect(outcomes()).toEqual([['GET /tasks', 'committed', null]])
  stop()
  stopSecond()
  expect({ fetch, json: Response.prototype.json }).toEqual(original)
})
