import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { afterEach, expect, test, vi } from 'vitest'
import { reactive } from 'vue'
import { cancellableDelay, makeAbortable, Pipeline, Recording, VirtualClock } from '../../../src'
import { eventTypes, testPipeline, timedWork } from '../../support/pipeline'

afterEach(() => vi.restoreAllMocks())

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

function oneAtATime() {
  const clock = new VirtualClock()
  return testPipeline(
    { edit: { meta: { resourceIdentifier: () => ['x'] }, execute: timedWork(clock) } },
    { clock },
  )
}

test('an unknown type fails at IF, is recorded, and is told the known types', async () => {
  const { send, events } = oneAtATime()
  for (const type of ['edti', 'constructor', '__proto__']) {
    expect((await send(type)).message).toBe(
      `Unknown instruction type "${type}". Add it to the pipeline's \`isa\`, or use one of: edit.`,
    )
  }
  expect(eventTypes(events, 'edti')).toEqual(['instruction.created', 'instruction.failed'])
  expect(events[1].pipelineStage).toBe('IF')
})

test.each([
  [null, 'give it a `meta` object'],
  [{ meta: {} }, 'give it a `request` or an `execute` function'],
  [{ meta: { resourceIdentifier: ['x'] }, execute() {} }, 'make `resourceIdentifier` a function'],
  [{ meta: { schedulingStrategy: 'fifo' }, execute() {} }, 'one of serial, read-write, latest, out-of-order'],
  [{ meta: { priority: NaN }, execute() {} }, '`meta.priority`'],
  [{ meta: { timeout: -1 }, execute() {} }, '`meta.timeout`'],
  [{ meta: {}, execute() {}, optimistic: { enabled: true, apply() {} } }, '`rollback`'],
  [{ meta: {}, request: '/a' }, 'one of GET, POST'],
  [{ meta: {}, request: { method: 'get', url: '/a' } }, 'one of GET, POST'],
  [{ meta: {}, request: { method: 'PUT', url: '/a', body: {} } }, 'make `body` a function'],
  [{ meta: {}, request: { requests: [{ method: 'GET' }] } }, 'give the request a `url`'],
])('the bad definition %j is told what to change', (definition, remedy) => {
  expect(() => new Pipeline({ isa: { save: definition } })).toThrow('The definition of "save" cannot run')
  expect(() => new Pipeline({ isa: { save: definition } })).toThrow(remedy)
})

test('bad settings are told what to change', () => {
  expect(() => new Pipeline({ maxConcurrency: 0 })).toThrow('Make it 1 or more')
  expect(() => new Pipeline({ sink: { enabled: true, record() {} } })).toThrow('pipelineSink()')
  expect(() => new Pipeline({ defaultStrategy: 'fifo' })).toThrow('Use one of serial')
})

test.each([['x'], [[undefined]], [[{ mode: 'read' }]]])(
  'resources given as %j are refused',
  async (resources) => {
    const { send } = testPipeline({ edit: { meta: { resourceIdentifier: () => resources }, execute() {} } })
    expect((await send('edit')).message).toMatch('must return an array of ids')
  },
)

test('stop refuses new instructions, lets the running finish and keeps the queued for start', async () => {
  const { pipeline, send, clock } = oneAtATime()
  void send('edit', { takes: 10 })
  void send('edit', { takes: 10 })
  pipeline.stop()
  expect((await send('edit')).message).toBe(
    'Pipeline is not running: call start() before dispatching "edit".',
  )
  await clock.advance()
  expect(pipeline.getStatus()).toMatchObject({ totalCompleted: 1, schPendingSize: 1 })
  pipeline.start()
  await clock.advance()
  expect(pipeline.getStatus()).toMatchObject({ totalCompleted: 2, schPendingSize: 0 })
})

test('reset rejects everything, zeroes the status and leaves the locks free', async () => {
  const { pipeline, send, clock } = oneAtATime()
  const results = [send('edit', { takes: 10 }), send('edit', { takes: 10 })]
  pipeline.reset()
  expect(await Promise.all(results)).toMatchObject(Array(2).fill({ message: 'Pipeline was reset' }))
  expect(Object.values(pipeline.getStatus())).toEqual([0, 0, 0, 0, 0])
  pipeline.start()
  await Promise.all([send('edit'), clock.advance()])
  expect(pipeline.getStatus().totalCompleted).toBe(1)
})

test('tags are inspected and flushed, whatever their names', async () => {
  const { pipeline, send, clock } = oneAtATime()
  for (const tags of [['page', '__proto__'], ['page'], ['other']]) void send('edit', { takes: 10 }, tags)
  expect(pipeline.getActiveTags()).toEqual(['page', '__proto__', 'other'])
  expect(Object.entries(pipeline.getTagStats()).flat()).toEqual(['page', 2, '__proto__', 1, 'other', 1])
  expect(JSON.parse(JSON.stringify(pipeline.getSCHPendingQueue()))).toMatchObject([
    { status: 'pending' },
    { tags: ['other'] },
  ])
  expect(pipeline.flush(['page', 'absent'])).toBe(2)
  await clock.advance()
  expect(pipeline.getStatus()).toMatchObject({ totalCompleted: 1, totalCancelled: 2 })
})

test.each([undefined, null, 'text', Object.create(null)])(
  'a callback that throws %j fails only its instruction',
  async (thrown) => {
    const fail = () => {
      throw thrown
    }
    const meta = { resourceIdentifier: () => ['x'] }
    const isa = {
      resources: { meta: { resourceIdentifier: fail }, execute() {} },
      validate: { meta, validate: fail, execute() {} },
      apply: { meta, optimistic: { enabled: true, apply: fail, rollback() {} }, execute() {} },
      url: { meta, request: { method: 'GET', url: fail } },
      execute: { meta, execute: fail },
      commit: { meta, execute() {}, commit: fail },
    }
    const { pipeline } = testPipeline(isa)
    const results = await Promise.allSettled(Object.keys(isa).map((type) => pipeline.dispatch(type, {})))
    expect(results).toEqual(Array(6).fill({ status: 'rejected', reason: thrown }))
    expect(pipeline.getStatus()).toMatchObject({ totalFailed: 6, schActiveSize: 0, schPendingSize: 0 })
  },
)

test('a status subscriber that throws disturbs neither the pipeline nor the next subscriber', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const { pipeline, send, clock } = oneAtATime()
  const active = []
  pipeline.status.subscribe(() => JSON.parse('{'))
  pipeline.status.subscribe(({ schActiveSize }) => active.push(schActiveSize))
  await Promise.all([send('edit'), clock.advance()])
  expect(active).toEqual([1, 0])
})

test('a pipeline and its instructions work from inside a reactive store', async () => {
  const { pipeline, clock } = oneAtATime()
  const store = reactive({ pipeline, running: [] })
  const result = store.pipeline.dispatch('edit', { takes: 10 })
  store.running = store.pipeline.getSCHActiveInstructions()
  store.running[0].abortController.abort('Enough')
  await clock.advance()
  await expect(result).rejects.toThrow('Enough')
})

test('finished instructions are released', async () => {
  const optimistic = { enabled: true, apply: () => ({}), rollback() {} }
  const isa = {
    save: {
      meta: { resourceIdentifier: () => ['x'], timeout: 500 },
      optimistic,
      request: { method: 'PUT', url: '/a' },
    },
  }
  const sink = { enabled: true, record() {} }
  const { pipeline, send, clock } = testPipeline(isa, { server: () => ({}), sink })
  pipeline.on('saved', () => {})
  const payloads = Array.from({ length: 20 }, (_, index) => {
    const payload = {}
    void send('save', payload, index % 2 ? ['odd'] : [])
    return new WeakRef(payload)
  })
  pipeline.flush('odd')
  await clock.advance()
  const retained = () => {
    collectGarbage()
    return payloads.filter((payload) => payload.deref())
  }
  // One collection may leave an object that the engine itself still holds, as while it compiles.
  await expect.poll(retained, { timeout: 10_000 }).toHaveLength(0)
  expect(pipeline.getStatus().totalCompleted).toBe(10)
})

test('makeAbortable and cancellableDelay settle, or reject when the signal aborts', async () => {
  const controller = new AbortController()
  expect(await makeAbortable(Promise.resolve(1), controller.signal)).toBe(1)
  await cancellableDelay(0, controller.signal)
  const waiting = [
    makeAbortable(new Promise(() => {}), controller.signal),
    cancellableDelay(1e6, controller.signal),
  ]
  controller.abort()
  for (const promise of [...waiting, cancellableDelay(0, controller.signal)]) {
    await expect(promise).rejects.toThrow('Operation was aborted')
  }
})

test('tags are kept when the origin is left as null', () => {
  const { pipeline } = oneAtATime()
  void pipeline.dispatch('edit', {}, null, { tags: ['page'] })
  expect(pipeline.flush('page')).toBe(1)
})

test('a sink that throws costs its events, and no instruction', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  const record = () => JSON.stringify(1n)
  const { send } = testPipeline(
    { edit: { meta: { resourceIdentifier: () => ['x'] }, execute: () => 'done' } },
    { sink: { enabled: true, record } },
  )
  expect(await Promise.all([send('edit'), send('edit')])).toEqual(['done', 'done'])
  expect(printed).toHaveBeenCalledWith('[frontcpu] The sink threw:', expect.any(TypeError))
})

test('a pipeline can record into a Recording', async () => {
  const recording = new Recording()
  const record = (event, timestamp) => recording.ingestBatch([{ ...event, timestamp }])
  const { send } = testPipeline(
    { ping: { meta: {}, execute: () => 'pong' } },
    { sink: { enabled: true, record } },
  )
  await Promise.all([send('ping'), send('ping')])
  expect(recording.analyzeInstructionPerformance('ping')).toMatchObject({ count: 2, successRate: 1 })
  expect(new Set(recording.query().map(({ eventId }) => eventId)).size).toBe(10)
})

test('a recorder does not keep alive a pipeline that the app has dropped', async () => {
  const drains = new Set<() => void>()
  const sink = {
    enabled: true,
    record() {},
    beforeFlush: (drain) => (drains.add(drain), () => drains.delete(drain)),
  }
  async function useOnce() {
    const isa = { save: { meta: {}, request: { method: 'PUT', url: '/a' } } }
    const { send, clock } = testPipeline(isa, { server: () => ({}), sink })
    await Promise.all([send('save'), clock.advance()])
  }
  await useOnce()
  expect(drains.size).toBe(1)
  await new VirtualClock().advance()
  collectGarbage()
  for (const drain of drains) drain()
  expect(drains.size).toBe(0)
})
