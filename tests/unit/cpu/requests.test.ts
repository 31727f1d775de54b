import { expect, test, vi } from 'vitest'
import { HttpError, TimeoutError } from '../../../src'
import { eventTypes, testPipeline } from '../../support/pipeline'

const get = (url: string) => ({ method: 'GET', url }) as const

test('three dispatches with validate send three requests', async () => {
  const server = vi.fn(() => ({ body: 'ok' }))
  const validate = vi.fn(async () => true)
  const { send, clock } = testPipeline({ save: { meta: {}, validate, request: get('/a') } }, { server })
  const results = Promise.all([send('save'), send('save'), send('save')])
  await clock.advance()
  expect(await results).toEqual(['ok', 'ok', 'ok'])
  expect(server).toHaveBeenCalledTimes(3)
  expect(validate).toHaveBeenCalledTimes(3)
})

test('what validate refuses is neither applied nor sent', async () => {
  const [server, apply] = [vi.fn(), vi.fn()]
  const optimistic = { enabled: true, apply, rollback() {} }
  const { send } = testPipeline(
    { save: { meta: {}, validate: async () => false, optimistic, request: get('/a') } },
    { server },
  )
  expect((await send('save')).message).toMatch(/Validation failed/)
  expect([server.mock.calls, apply.mock.calls]).toEqual([[], []])
})

test('a request carries the correlation id, and the payload unless the definition gives a body', async () => {
  const server = vi.fn(() => ({}))
  const request = {
    method: 'PUT',
    url: ({ id }) => `/tasks/${id}`,
    headers: { Accept: 'text/plain' },
  } as const
  const isa = {
    whole: { meta: {}, request },
    part: { meta: {}, request: { ...request, body: ({ id }) => [id] } },
  }
  const { send, clock, events } = testPipeline(isa, { server })
  void send('whole', { id: 1 })
  await clock.advance()
  void send('part', { id: 2 })
  await clock.advance()
  expect(server.mock.calls.flat()).toMatchObject([
    {
      url: '/tasks/1',
      body: { id: 1 },
      headers: { Accept: 'text/plain', 'X-Correlation-ID': events[0].correlationId },
    },
    { url: '/tasks/2', body: [2] },
  ])
})

test.each([
  [404, 'http-4xx'],
  [409, 'conflict'],
  [503, 'http-5xx'],
])('status %i fails the instruction as %s', async (status, reasonClass) => {
  const server = () => ({ status, body: { error: 'No' } })
  const { send, clock, payloads } = testPipeline({ load: { meta: {}, request: get('/a') } }, { server })
  const result = send('load')
  await clock.advance()
  expect(await result).toBeInstanceOf(HttpError)
  expect(await result).toMatchObject({ status, body: { error: 'No' } })
  expect(payloads('network.response_received')).toMatchObject([{ status }])
  expect(payloads('instruction.failed')).toEqual([{ error: `HTTP ${status}: No`, reasonClass }])
})

test('a network failure names its phase, and the retries are counted', async () => {
  const run = testPipeline({ load: { meta: {}, request: get('/a') } }, { server: () => ({}) })
  run.transport.configure({ faults: { dns: 1 } })
  void run.send('load')
  await run.clock.advance()
  expect(run.payloads('network.error')).toMatchObject([{ phase: 'DNS' }])
  expect(run.ofType('instruction.failed')).toMatchObject([
    { payload: { reasonClass: 'network' }, metadata: { retryCount: 2 } },
  ])
})

test('a timeout aborts the request, and says where it was stuck', async () => {
  const server = () => ({ thinkTime: 5000 })
  const run = testPipeline({ load: { meta: { timeout: 200 }, request: get('/a') } }, { server })
  const result = run.send('load')
  await run.clock.advance()
  expect(await result).toBeInstanceOf(TimeoutError)
  expect(run.ofType('network.phase').at(-1)).toMatchObject({ timestamp: 200, payload: { phase: 'CANCELED' } })
  expect(run.payloads('network.error')).toMatchObject([{ phase: 'TTFB' }])
  expect(eventTypes(run.events, 'load').slice(-3)).toEqual([
    'network.error',
    'instruction.responded',
    'instruction.failed',
  ])
})

test.each([
  ['parallel', true],
  ['sequential', false],
] as const)('%s requests are combined in the order of the definition', async (mode, together) => {
  const server = ({ url }) => ({ body: url, thinkTime: url === '/a' ? 100 : 0 })
  const request = { mode, requests: [get('/a'), get('/b')], combineResults: (results) => results.join('+') }
  const { send, clock, ofType } = testPipeline({ load: { meta: {}, request } }, { server })
  const result = send('load')
  await clock.advance()
  expect(await result).toBe('/a+/b')
  expect(ofType('network.request_sent')[1].timestamp === 0).toBe(together)
})

test('when one of several parallel requests fails, the others are aborted', async () => {
  const server = ({ url }) => (url === '/a' ? { thinkTime: 5000 } : { status: 500 })
  const request = { mode: 'parallel', requests: [get('/a'), get('/b')] } as const
  const { send, clock, payloads } = testPipeline({ load: { meta: {}, request } }, { server })
  void send('load')
  await clock.advance()
  const terminals = payloads('network.phase').filter(({ phase }) => /COMPLETED|CANCELED/.test(phase))
  expect(terminals.map(({ phase }) => phase)).toEqual(['COMPLETED', 'CANCELED'])
})

test('a cancelled sequence sends no further request', async () => {
  const server = vi.fn(() => ({ thinkTime: 100 }))
  const request = { mode: 'sequential', requests: [get('/a'), get('/b')] } as const
  const { send, clock, pipeline } = testPipeline({ load: { meta: {}, request } }, { server })
  void send('load', {}, ['page'])
  await clock.advance(100)
  pipeline.flush('page')
  await clock.advance()
  expect(server).toHaveBeenCalledOnce()
})
