import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createCollector } from '../../../src/logging/collector/collector'
import { Segment } from '../../../src/logging/segment/segment'

beforeEach(
  () => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'performance'] }),
)
afterEach(() => void vi.useRealTimers())

function collecting(options = {}) {
  const outlet = {
    isFull: false,
    batches: [],
    dropped: 0,
    send(data, dropped) {
      const segment = data && new Segment(data)
      if (segment)
        this.batches.push(Array.from({ length: segment.count }, (_, index) => segment.event(index)))
      this.dropped += dropped
    },
  }
  const { collector, configure } = createCollector(outlet)
  configure(options)
  return { collector, outlet, events: () => (collector.flush(), outlet.batches.flat()) }
}

test('a batch goes at 100 events, and the rest 50 ms later', () => {
  const { collector, outlet } = collecting()
  const sizes = () => outlet.batches.map((batch) => batch.length)
  for (let count = 0; count < 230; count++) collector.emit({ eventType: 'tick' })
  vi.advanceTimersByTime(49)
  expect(sizes()).toEqual([100, 100])
  vi.advanceTimersByTime(1)
  expect(sizes()).toEqual([100, 100, 30])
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

test('a getter that emits while its payload is copied corrupts nothing', async () => {
  const { collector, events } = collecting()
  const payload = {
    get total() {
      collector.emit({ eventType: 'inner', payload: 'text' })
      collector.flush()
      return 3
    },
  }
  collector.emit({ eventType: 'outer', payload })
  await Promise.resolve()
  expect(events().map(({ payload }) => payload)).toEqual([{ total: 3 }, 'text'])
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

test('in Node, importing starts nothing, and using it says what to use instead', async () => {
  const { cpuEventCollector, cpuLogger } = await import('../../../src/logging/client')
  expect(globalThis[Symbol.for('frontcpu.logger')]).toBeUndefined()
  cpuEventCollector.emit({ eventType: 'a' })
  await expect(cpuLogger.getStats()).rejects.toThrow('In Node, use `Recording`')
  expect([cpuEventCollector.enabled, vi.getTimerCount()]).toEqual([false, 0])
})
