import { afterEach, expect, test, vi } from 'vitest'
import { parseFrame } from '../../../src/capture/call-source'
import { setAmbientSink } from '../../../src/capture/event-sink'
import { Pipeline, VirtualClock } from '../../../src'
import { memorySink } from '../../support/memory-sink'
import { simulate, testPipeline, timedWork } from '../../support/pipeline'

afterEach(() => setAmbientSink(undefined))

const noop = { noop: { meta: {}, execute() {} } }
const load = { load: { meta: {}, request: { method: 'GET', url: '/a' } } } as const

test('an instruction that waits tells its whole story, each stage with its length', async () => {
  const run = await simulate(`
    A  serial x  at 0  takes 10
    B  serial x  at 4  takes 20  priority 3`)
  const story = run.events.filter(({ instructionType }) => instructionType === 'B')
  expect(
    story.map((e) => [e.timestamp, e.eventType, e.pipelineStage, e.instructionStatus, e.duration]),
  ).toEqual([
    [4, 'instruction.created', 'IF', 'pending', undefined],
    [4, 'scheduler.instruction_queued', 'SCH', 'pending', 0],
    [4, 'scheduler.conflict_detected', 'SCH', 'pending', undefined],
    [10, 'scheduler.instruction_dequeued', 'SCH', 'pending', undefined],
    [10, 'instruction.issued', 'SCH', 'issued', undefined],
    [10, 'instruction.executing', 'EX', 'executing', 6],
    [30, 'instruction.responded', 'RES', 'responded', 0],
    [30, 'instruction.committed', 'WB', 'committed', 0],
  ])
  expect(story[0]).toMatchObject({
    payload: { origin: 'test', slots: 10, locks: [{ id: 'x', mode: 'write', strategy: 'serial' }] },
    metadata: { resourceIds: ['x'], priority: 3, tags: ['B'] },
  })
  expect(story[2].metadata.tags).toEqual(['conflict', 'scheduler', 'B'])
  expect(story.at(-1).latency).toBe(26)
})

test('a pipeline without a sink records to a recorder that starts later', async () => {
  const pipeline = new Pipeline({ isa: noop })
  pipeline.start()
  await pipeline.dispatch('noop', undefined)
  const sink = memorySink()
  setAmbientSink(sink)
  await pipeline.dispatch('noop', undefined)
  expect(sink.events.filter(({ eventType }) => eventType === 'instruction.created')).toHaveLength(1)
})

test('with the sink off, nothing is recorded or sampled, and the trace is let go', async () => {
  const read = vi.fn()
  const optimistic = { enabled: true, apply() {}, rollback() {}, read }
  const run = testPipeline({ load: { ...load.load, optimistic } }, { server: () => ({}) })
  const subscribe = vi.spyOn(run.transport, 'subscribe')
  const loadOnce = () => Promise.all([run.send('load'), run.clock.advance()])
  run.sink.enabled = false
  await loadOnce()
  expect([run.events, read.mock.calls, subscribe.mock.calls]).toEqual([[], [], []])

  run.sink.enabled = true
  await loadOnce()
  const close = vi.spyOn(subscribe.mock.results[0].value, 'close')
  run.sink.enabled = false
  await loadOnce()
  expect(close).toHaveBeenCalledOnce()
})

test("the sink's flush collects the phases that wait in the ring of a transport that wraps ours", () => {
  const drains = []
  const sink = Object.assign(memorySink(), { beforeFlush: (drain) => (drains.push(drain), () => {}) })
  const { transport: inner, clock } = testPipeline(load, { server: () => ({}) })
  const transport = {
    send: (request) => inner.send(request),
    subscribe: (listener, options) => inner.subscribe((...all) => listener(...all), options),
  }
  const { send } = testPipeline(load, { transport, clock, sink })
  const phases = () => sink.events.filter(({ eventType }) => eventType === 'network.phase')
  void send('load')
  expect(phases()).toEqual([])
  drains[0]()
  expect(phases()[0].payload).toMatchObject({ phase: 'QUEUE', edge: 'START' })
})

test('a burst of 2,000 requests loses no phase', async () => {
  const run = testPipeline(load, { server: () => ({}), maxConcurrency: Infinity })
  for (let count = 0; count < 2000; count++) void run.send('load')
  await run.clock.advance()
  const sequences = run.payloads('network.phase').map(({ sequence }) => sequence)
  expect(sequences.at(-1) - sequences[0] + 1).toBe(sequences.length)
  expect(run.payloads('network.phase').filter(({ phase }) => phase === 'COMPLETED')).toHaveLength(2000)
})

test('pipelines that share a transport each record only their own requests', async () => {
  const first = testPipeline(load, { server: () => ({}) })
  const second = testPipeline(load, { transport: first.transport, clock: first.clock })
  await Promise.all([first.send('load'), second.send('load'), first.clock.advance()])
  for (const { events } of [first, second]) expect(new Set(events.map((e) => e.instructionId)).size).toBe(1)
})

test('ids differ between pipelines, unless they share a seed', async () => {
  const firstId = async (config) => {
    const { send, events } = testPipeline(noop, config)
    await send('noop')
    return events[0].instructionId
  }
  expect(await firstId({})).not.toBe(await firstId({}))
  expect(await firstId({ seed: 7 })).toBe(await firstId({ seed: 7 }))
})

test('the created event names the line that dispatched', async () => {
  const { pipeline, events } = testPipeline(noop, { callSources: true })
  const limit = Error.stackTraceLimit
  const [here] = [parseFrame(new Error().stack, 0), await pipeline.dispatch('noop', {})]
  expect(events[0].callSource).toMatchObject({
    file: expect.stringMatching(/events\.test\.ts$/),
    line: here.line,
  })
  expect(Error.stackTraceLimit).toBe(limit)
})

test.each([
  'Error\n    at save (http://localhost:5173/src/App.vue?t=17:42:7)',
  'Error\n    at http://localhost:5173/src/App.vue:42:7',
  'Error\n    at async Proxy.save [as click] (http://localhost:5173/src/App.vue:42:7)',
  'save@http://localhost:5173/src/App.vue:42:7',
])('a frame is read from %j', (stack) => {
  expect(parseFrame(stack, 0)).toEqual({ file: 'http://localhost:5173/src/App.vue', line: 42, column: 7 })
})

test('a slow response is warned of, and the wait behind it is a bottleneck in SCH', async () => {
  const run = await simulate(`
    A  serial x  at 0  takes 1800
    B  serial x  at 0  takes 200`)
  expect(run.payloads('performance.warning')).toMatchObject([
    { metric: 'latency', threshold: 1000, actual: 1800 },
  ])
  expect(run.payloads('performance.bottleneck')).toEqual([
    { stage: 'EX', duration: 1800, percentage: 100 },
    { stage: 'SCH', duration: 1800, percentage: 90 },
  ])
})

test('thresholds are settings', async () => {
  const run = await simulate('A serial x takes 50', { thresholds: { latency: 40 } })
  expect(run.payloads('performance.warning')).toMatchObject([{ threshold: 40, actual: 50 }])
})

test('a stuck holder brings a warning of a deep queue, once, and of collapsed throughput', async () => {
  const clock = new VirtualClock()
  const run = testPipeline(
    { edit: { meta: { resourceIdentifier: () => ['x'] }, execute: timedWork(clock) } },
    { clock },
  )
  for (let n = 0; n < 100; n++)
    clock.after(n * 100, () => run.send('edit', { takes: n === 40 ? 60_000 : 10 }))
  await clock.advance(7000)
  expect(run.payloads('performance.warning')).toMatchObject([
    { metric: 'throughput', actual: 0 },
    { metric: 'queue_depth', threshold: 20, actual: 21 },
  ])
})
