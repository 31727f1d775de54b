import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { reactive, ref } from 'vue'
import { EventLog, nobody } from '../../../src/capture/event-log'
import { pipelineSink } from '../../../src/capture/pipeline/observer'
import { Pipeline } from '../../../src/cpu/pipeline'
import { Outbox } from '../../../src/logging/client/outbox'
import { collecting } from '../../support/collecting'

beforeEach(
  () => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'performance'] }),
)
afterEach(() => void vi.useRealTimers())

test('a batch goes at 2,000 events, and the rest 250 ms later', () => {
  const { collector, outlet } = collecting()
  const sizes = () => outlet.batches.map((batch) => batch.length)
  for (let count = 0; count < 4_030; count++) collector.emit({ eventType: 'tick' })
  vi.advanceTimersByTime(249)
  expect(sizes()).toEqual([2000, 2000])
  vi.advanceTimersByTime(1)
  expect(sizes()).toEqual([2000, 2000, 30])
})

test('a hidden tab, whose timers are slowed, sends without one', async () => {
  vi.stubGlobal('document', { hidden: true })
  const { collector, outlet } = collecting()
  collector.emit({ eventType: 'tick' })
  vi.unstubAllGlobals()
  await new Promise((resolve) => setImmediate(resolve))
  expect(outlet.batches).toHaveLength(1)
})

test('the helpers tag their events, and a slow response brings a warning', () => {
  const { collector, events } = collecting({ thresholds: { latency: 500 } })
  const subject = ['a', 'save', 'c']
  collector.onInstructionCreated({
    id: 'a',
    type: 'save',
    payload: 1,
    tags: ['x'],
    context: { correlationId: 'c' },
  })
  collector.onSchedulerConflict(...subject, ['b'], ['task:1'], 12)
  collector.onOptimisticApplied(...subject, { count: 2 }, { after: 3 })
  collector.onNetworkRequest(...subject, 'PUT', '/tasks/1')
  collector.onNetworkResponse(...subject, 200, 500, 10)
  collector.onNetworkResponse(...subject, 409, 501, 10)
  collector.onOptimisticRolledBack(...subject, { count: 2 }, 'conflict', new Error('HTTP 409'))
  expect(events().map(({ eventType, metadata }) => `${eventType} ${metadata?.tags ?? ''}`)).toEqual([
    'instruction.created x',
    'scheduler.conflict_detected conflict,scheduler',
    'optimistic.applied ',
    'network.request_sent network',
    'network.response_received network',
    'network.response_received network',
    'performance.warning performance,warning',
    'optimistic.rolled_back rollback,failure',
  ])
  expect(new Set(events().map(({ correlationId }) => correlationId))).toEqual(new Set(['c']))
  expect(events()[6].payload).toMatchObject({ metric: 'latency', threshold: 500, actual: 501 })
  expect(events()[7].payload).toEqual({ snapshot: { count: 2 }, reason: 'conflict', error: 'HTTP 409' })
})

test('what is no event is counted, never thrown, and costs the others nothing', () => {
  const { collector, outlet, events } = collecting()
  const { proxy: revoked, revoke } = Proxy.revocable({}, {})
  revoke()
  for (const junk of [
    null,
    undefined,
    7,
    {},
    revoked,
    { eventType: 'a', instructionId: Object.create(null) },
  ]) {
    collector.emit(junk)
  }
  collector.onInstructionCreated(null)
  collector.emit({ eventType: 'fine', timestamp: NaN })
  expect(events()).toMatchObject([{ eventType: 'fine', timestamp: expect.closeTo(Date.now(), -4) }])
  expect(outlet.dropped).toBe(7)
})

test("a proxy's trap that emits while its payload is copied corrupts nothing", async () => {
  const { collector, events } = collecting()
  const ownKeys = (target) => {
    collector.emit({ eventType: 'inner', payload: 'text' })
    collector.flush()
    return Reflect.ownKeys(target)
  }
  const payload = new Proxy({ total: 3 }, { ownKeys })
  collector.emit({ eventType: 'outer', payload })
  await Promise.resolve()
  expect(events().map(({ payload }) => payload)).toEqual(['text', { total: 3 }])
})

test('while switched off or full, it reads no payload', () => {
  const { collector, outlet, events } = collecting()
  const read = vi.fn()
  const event = { eventType: 'a', payload: Object.defineProperty({}, 'a', { get: read, enumerable: true }) }
  collector.setEnabled(false)
  collector.emit(event)
  collector.setEnabled(true)
  outlet.isFull = true
  collector.emit(event)
  expect([events(), outlet.dropped, read.mock.calls]).toEqual([[], 1, []])
})

test('a flush first takes what sources hold back, even if one of them throws', () => {
  const { collector, events } = collecting()
  collector.beforeFlush(() => {
    throw new Error('broken source')
  })
  const stop = collector.beforeFlush(() => collector.emit({ eventType: 'held' }))
  expect(events()).toHaveLength(1)
  stop()
  expect(events()).toHaveLength(1)
})

const draft = (payload, eventType = 'instruction.created') => ({ eventType, instructionId: 'a', payload })

/** Records it as our own sources do. */
const note = (collector, { eventType, instructionId: id, payload, latency }, at) =>
  new EventLog({}, collector).active().emit({ ...nobody('IF'), id }, eventType, payload, { at, latency })

test("a source's own event is stored just as one from outside, in order, whatever then happens to its payload", () => {
  const makers = [
    () => new Date(5),
    () => new Map([['token', 1]]),
    () => reactive({ count: ref(1), list: [ref('a')] }),
    () => ({ password: 'hunter2', headers: [{ name: 'Cookie', value: 'a' }, ['authorization', 'b']] }),
    () => JSON.parse('{"__proto__": {"a": 1}}'),
    () => Array.from({ length: 1200 }, (_, id) => ({ id })),
    () => 'long '.repeat(5000),
    () => [10n, undefined, NaN, Symbol.iterator, Math.max],
    () => ((cycle) => Object.assign(cycle, { cycle }))({}),
    () => Object.defineProperty({}, 'broken', { enumerable: true, get: () => JSON.parse('') }),
  ]
  const value = fc.oneof(
    fc.constantFrom(...makers),
    fc.jsonValue({ maxDepth: 10 }).map((json) => () => structuredClone(json)),
  )
  const spoil = (value, seen = new Set()) => {
    if (typeof value !== 'object' || value === null || seen.has(value)) return
    for (const key of Object.keys(value)) if (key !== 'broken') spoil(value[key], seen.add(value))
    if (value instanceof Date) value.setTime(0)
    else if (Array.isArray(value)) value.push('late')
    else value.late = true
  }
  const storedBy = (steps, methodOf) => {
    const { collector, events } = collecting()
    steps.forEach(([make, method], at) => {
      const payload = { payload: make() }
      const given = payload.payload
      if (methodOf(method) === 'note') note(collector, draft(payload), at)
      else collector.record(draft(payload), at)
      spoil(given)
    })
    return events().map(({ payload }) => payload)
  }
  const steps = fc.array(fc.tuple(value, fc.constantFrom('note', 'note', 'note', 'record')), {
    maxLength: 6,
  })
  const property = fc.property(steps, (steps) => {
    expect(storedBy(steps, (method) => method)).toEqual(storedBy(steps, () => 'record'))
  })
  fc.assert(property, { seed: 11, numRuns: 150 })
})

test('a steady stream needs no timer to fire', () => {
  const { collector, outlet } = collecting()
  for (let count = 0; count < 32; count++) {
    vi.advanceTimersByTime(7.5)
    note(collector, draft({}, 'instruction.issued'), 1)
  }
  expect([outlet.batches.map((batch) => batch.length), vi.getTimerCount()]).toEqual([[32], 0])
})

test('a flush at the very end of the stack loses no batch', () => {
  const { collector, outlet, events } = collecting()
  const { send } = outlet
  const sent = []
  const sendFromDepth = (depth, args) => (depth > 0 ? sendFromDepth(depth - 1, args) : sent.push(args))
  outlet.send = (...args) => sendFromDepth(50, args)
  for (let count = 0; count < 100; count++) collector.emit({ eventType: 'tick' })
  function recurse() {
    try {
      recurse()
    } finally {
      collector.flush()
    }
  }
  expect(recurse).toThrow(RangeError)
  for (const args of sent) send.apply(outlet, args)
  expect(events()).toHaveLength(100)
})

test('a new rule leaves events that wait whole, and holds for the next', () => {
  const { collector, events, configure } = collecting()
  note(collector, draft({ card: 1 }), 1)
  configure({ redact: { keys: ['card'] } })
  note(collector, draft({ card: 2 }), 2)
  expect(events().map(({ payload }) => payload.card)).toEqual([1, '[redacted]'])
})

test("a pipeline's events hold its values as they were, and name the line that dispatched", async () => {
  const { collector, events } = collecting()
  const [payload, snapshot, result] = [{ title: 'new' }, { title: 'old' }, { version: 1 }]
  const optimistic = { enabled: true, apply: () => snapshot, rollback() {} }
  let line
  const execute = (_, context) => ((line = context.callSource.line), result)
  const pipeline = new Pipeline({
    isa: { save: { meta: {}, optimistic, execute } },
    sink: pipelineSink(collector),
  })
  pipeline.start()
  const saved = pipeline.dispatch('save', payload)
  payload.title = snapshot.title = 'changed'
  await saved
  result.version = 2

  const of = (type) => events().find(({ eventType }) => eventType === type)
  expect(of('instruction.created').payload.payload).toEqual({ title: 'new' })
  expect(of('optimistic.applied').payload.snapshot).toEqual({ title: 'old' })
  expect(of('instruction.committed').payload.result).toEqual({ version: 1 })
  expect(of('instruction.created').callSource).toEqual({
    file: expect.stringMatching(/collector\.test\.ts$/),
    line,
    column: expect.any(Number),
  })
})

test("a sink that wraps the collector's `record` sees every event", async () => {
  const { collector, events } = collecting()
  const record = vi.fn((event, at) => collector.record(event, at))
  const isa = { save: { meta: {}, execute() {} } }
  const pipeline = new Pipeline({ isa, sink: pipelineSink({ ...collector, record }) })
  pipeline.start()
  await pipeline.dispatch('save', {})
  expect(record).toHaveBeenCalledTimes(5)
  expect(events()[0].callSource).toEqual(record.mock.calls[0][0].callSource)
})

test.each(['emit', 'note'])(
  'an app that overflows its stack, with %s at every level, corrupts nothing',
  (method) => {
    const { collector, outlet, events } = collecting()
    // Decoding at the end of the stack would fail in the test itself.
    const { send } = outlet
    const sent = []
    outlet.send = (...args) => sent.push(args)
    let depth = 0
    function recurse() {
      const event = { ...draft({ depth }), instructionId: `i${depth}`, latency: depth++ }
      if (method === 'emit') collector.emit(event)
      else note(collector, event, 1)
      recurse()
    }
    expect(recurse).toThrow(RangeError)
    collector.emit({ eventType: 'after' })
    collector.flush()
    for (const args of sent) send.apply(outlet, args)

    const stored = events()
    expect(stored.pop().eventType).toBe('after')
    // The deepest calls could not even begin.
    expect(stored.length + outlet.dropped).toBeGreaterThan(depth - 5)
    expect(stored.length + outlet.dropped).toBeLessThanOrEqual(depth)
    const isWhole = ({ instructionId, latency, payload }) =>
      instructionId === `i${latency}` && (payload.depth === latency || payload === '[Unreadable]')
    expect(stored.filter((event) => !isWhole(event))).toEqual([])
  },
)

test('a phase is stored as it was, though its transport uses the object again', async () => {
  const { collector, events } = collecting()
  const listeners = []
  const transport = {
    subscribe: (listener) => (listeners.push(listener), { flush() {}, close() {} }),
    async send({ owner }) {
      const event = { requestId: 'r', attempt: 1, monotonicNs: 0 }
      for (const phase of ['DNS', 'SEND']) listeners[0](Object.assign(event, { phase }), owner)
      return { status: 200 }
    },
  }
  const isa = { load: { meta: {}, request: { method: 'GET', url: '/' } } }
  const pipeline = new Pipeline({ isa, transport, sink: pipelineSink(collector) })
  pipeline.start()
  await pipeline.dispatch('load', {})
  expect(events().flatMap(({ payload }) => payload.phase ?? [])).toEqual(['DNS', 'SEND'])
})

test('a bulk sender waits only while the outbox is crowded', async () => {
  const outbox = new Outbox(() => {})
  await outbox.room()
  for (let batch = 0; batch < 100; batch++) outbox.send({ count: 1, size: 190_000 }, 0)
  const hasRoom = vi.fn()
  void outbox.room().then(hasRoom)
  outbox.confirm(1)
  await vi.advanceTimersByTimeAsync(0)
  expect(hasRoom).not.toHaveBeenCalled()
  outbox.confirm(50)
  await vi.advanceTimersByTimeAsync(0)
  expect(hasRoom).toHaveBeenCalled()
})

test('`cpuEventCollector` hands events to a running collector whose `record` has been wrapped', async () => {
  const { cpuEventCollector } = await import('../../../src/logging/client')
  const record = vi.fn()
  vi.stubGlobal(Symbol.for('frontcpu.logger'), { client: { collector: { enabled: true, record } } })
  const pipeline = new Pipeline({ isa: { save: { meta: {}, execute() {} } }, sink: cpuEventCollector })
  pipeline.start()
  await pipeline.dispatch('save', {})
  vi.unstubAllGlobals()
  expect(record).toHaveBeenCalledTimes(5)
  expect(record.mock.calls[0][0].callSource.file).toMatch(/collector\.test\.ts$/)
})

test('in Node, importing starts nothing, and using it says what to use instead', async () => {
  const { cpuEventCollector, cpuLogger } = await import('../../../src/logging/client')
  expect(globalThis[Symbol.for('frontcpu.logger')]).toBeUndefined()
  cpuEventCollector.emit({ eventType: 'a' })
  await expect(cpuLogger.getStats()).rejects.toThrow('In Node, use `Recording`')
  expect([cpuEventCollector.enabled, vi.getTimerCount()]).toEqual([false, 0])
})
