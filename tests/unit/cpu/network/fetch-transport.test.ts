import { afterAll, expect, test, vi } from 'vitest'
import { FetchTransport } from '../../../../src/cpu/network/fetch-transport'
import { startLoopbackServer } from '../../../support/loopback-server'
import { spell } from '../../../support/network'

const server = await startLoopbackServer()
afterAll(() => server.close())

function client(options = {}) {
  const transport = new FetchTransport({ baseUrl: server.origin, ...options })
  const events = []
  const subscription = transport.subscribe((event) => events.push(event))
  return {
    send: (url, request = {}) =>
      transport.send({ requestId: 'r', method: 'GET', url, headers: {}, ...request }),
    story() {
      subscription.flush()
      return spell(events)
    },
  }
}

test('objects go and come as JSON', async () => {
  const { send, story } = client()
  const response = await send('/tasks', {
    method: 'patch',
    body: { a: 1 },
    headers: { 'X-Correlation-ID': 'c' },
  })

  expect(response.body).toEqual({
    method: 'PATCH',
    url: '/tasks',
    body: '{"a":1}',
    type: 'application/json',
    correlationId: 'c',
  })
  expect(story()).toContain('TTFB +READ -READ +DECODE -DECODE +DISPATCH -DISPATCH COMPLETED')
})

test('a body that fetch can send itself is left as it is', async () => {
  const { body } = await client().send('/tasks', { method: 'POST', body: new URLSearchParams({ a: '1' }) })
  expect(body).toMatchObject({ body: 'a=1', type: expect.stringContaining('x-www-form-urlencoded') })
})

test("the base URL keeps its path, and a request's headers win over the defaults", async () => {
  const { send } = client({
    baseUrl: `${server.origin}/v1/`,
    init: { headers: { 'x-correlation-id': 'default' } },
  })
  expect((await send('/tasks')).body).toMatchObject({ url: '/v1/tasks', correlationId: 'default' })
  const { body } = await send(`${server.origin}/tasks`, { headers: { 'X-Correlation-ID': 'own' } })
  expect(body).toMatchObject({ url: '/tasks', correlationId: 'own' })
})

test.each([
  ['/text', { status: 200, body: '任务', size: 6 }],
  ['/empty', { status: 204, body: undefined, size: 0 }],
  ['/not-json?status=502', { status: 502, body: '<html>' }],
  ['/redirect', { status: 200, body: { url: '/tasks' } }],
  ['/stream', { body: [1, 2] }],
])('%s is a response', async (url, response) => {
  expect(await client().send(url)).toMatchObject(response)
})

test.each([
  ['/reset', 'TTFB'],
  ['/cut', 'READ'],
  ['/not-json', 'DECODE'],
])('%s fails in %s', async (url, phase) => {
  const { send, story } = client()
  await expect(send(url)).rejects.toMatchObject({
    name: 'NetworkError',
    phase,
    diagnostics: { terminal: 'FAILED' },
  })
  expect(story()).toContain(`FAILED(${phase})`)
})

test.each([
  ['/hang', '', 'CANCELED(TTFB)'],
  ['/endless', 'TTFB +READ', 'TTFB +READ CANCELED(READ)'],
])('aborting %s rejects with the reason', async (url, before, after) => {
  const { send, story } = client()
  const controller = new AbortController()
  const response = send(url, { signal: controller.signal })
  await vi.waitFor(() => expect(story()).toBe(before), { timeout: 20_000 })
  controller.abort('enough')

  await expect(response).rejects.toBe('enough')
  expect(story()).toContain(after)
})

test('a relative URL outside a page says what is missing', async () => {
  await expect(client({ baseUrl: undefined }).send('/tasks')).rejects.toThrow(
    'Give the FetchTransport a baseUrl.',
  )
})
