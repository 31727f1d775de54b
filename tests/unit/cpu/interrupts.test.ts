import { afterEach, expect, test, vi } from 'vitest'
import { VirtualClock } from '../../../src'
import { testPipeline, timedWork } from '../../support/pipeline'

afterEach(() => vi.restoreAllMocks())

function saving() {
  const clock = new VirtualClock()
  const happened: string[] = []
  const optimistic = { enabled: true, apply: () => ({}), rollback: () => happened.push('rolled back') }
  const run = testPipeline(
    { save: { meta: { timeout: 100 }, optimistic, execute: timedWork(clock) } },
    { clock },
  )
  run.pipeline.on('saved', () => happened.push('delivered'))
  const echo = () => run.pipeline.interrupt({ type: 'saved', correlationId: run.events[0].correlationId })
  return { ...run, happened, echo }
}

test.each([
  ['before', 5],
  ['after', 50],
])('the echo of a commit is dropped when it comes %s the response', async (_, at) => {
  const { send, clock, echo, happened, ofType, events } = saving()
  void send('save', { takes: 10 })
  clock.after(at, echo)
  await clock.advance()
  expect(happened).toEqual([])
  expect(ofType('interrupt.deduplicated')).toMatchObject([
    {
      timestamp: Math.max(at, 10),
      instructionId: events[0].instructionId,
      pipelineStage: 'INT',
      payload: { type: 'saved' },
    },
  ])
})

test.each([
  ['fails', { takes: 10, fails: true }, false],
  ['times out', { takes: 500 }, false],
  ['is cancelled', { takes: 500 }, true],
])('the echo of an instruction that %s is delivered after the rollback', async (_, payload, cancel) => {
  const { send, clock, echo, happened, pipeline, ofType, events } = saving()
  void send('save', payload, ['page'])
  clock.after(5, echo)
  if (cancel) clock.after(8, () => pipeline.flush('page'))
  await clock.advance()
  expect(happened).toEqual(['rolled back', 'delivered'])
  expect(ofType('interrupt.dispatched')).toMatchObject([{ instructionId: events[0].instructionId }])
})

test('an id is forgotten 10 s after its instruction ends', async () => {
  const { send, clock, echo, happened, ofType } = saving()
  void send('save', { takes: 10 })
  await clock.advance(10_009)
  echo()
  expect(happened).toEqual([])
  await clock.advance(1)
  echo()
  expect(happened).toEqual(['delivered'])
  expect(ofType('interrupt.dispatched')).toMatchObject([{ instructionId: '' }])
})

test("one handler's error does not reach the next", async () => {
  const print = vi.spyOn(console, 'error').mockImplementation(() => {})
  const { pipeline } = testPipeline({})
  const [last, removed, other] = [vi.fn(), vi.fn(), vi.fn()]
  pipeline.on('news', () => JSON.parse('{'))
  pipeline.on('news', async () => JSON.parse('{'))
  pipeline.on('news', removed)()
  pipeline.on('weather', other)
  pipeline.on('news', last)
  pipeline.interrupt({ type: 'news', data: 1 })
  await Promise.resolve()
  expect(last).toHaveBeenCalledExactlyOnceWith({ type: 'news', data: 1 })
  expect([removed.mock.calls, other.mock.calls]).toEqual([[], []])
  expect(print).toHaveBeenCalledTimes(2)
})

test('a source is read by event name or by envelope, until it is disconnected', () => {
  const { pipeline } = testPipeline({})
  const source = new EventTarget()
  const onMessage = vi.fn()
  const disconnect = pipeline.connect(source)
  pipeline.on('named', () => {})
  pipeline.registerInterruptHandler('sse', { onMessage })
  const push = (name, data) => source.dispatchEvent(new MessageEvent(name, { data }))
  push('message', '{"type":"saved","correlationId":"c1","data":{"id":1}}')
  push('named', '{"correlation_id":"c2","id":2}')
  push('message', 'plain text')
  push('message', 'null')
  disconnect()
  push('message', 'unheard')
  expect(onMessage.mock.calls.flat()).toEqual([
    { type: 'saved', correlationId: 'c1', data: { id: 1 } },
    { type: 'named', correlationId: 'c2', data: { correlation_id: 'c2', id: 2 } },
    { type: 'message', data: 'plain text' },
    { type: 'message', data: null },
  ])
})

test('registering is recorded only once something listens for push', async () => {
  const { send, pipeline, ofType } = testPipeline({ save: { meta: {}, execute() {} } })
  await send('save')
  expect(ofType('interrupt.registered')).toHaveLength(0)
  pipeline.on('saved', () => {})
  await send('save')
  expect(ofType('interrupt.registered')).toHaveLength(1)
})

test('the echo of a request is dropped even if the first handler was added after its commit', async () => {
  const { pipeline, send, clock, events } = testPipeline(
    { save: { meta: {}, request: { method: 'PUT', url: 'https://api.test/tasks/1' } } },
    { server: () => ({ status: 200, body: {} }) },
  )
  void send('save')
  await clock.advance(1000)
  const handler = vi.fn()
  pipeline.on('saved', handler)
  pipeline.interrupt({ type: 'saved', correlationId: events[0].correlationId })
  expect(handler).not.toHaveBeenCalled()
  expect(events.at(-1).eventType).toBe('interrupt.deduplicated')
})
