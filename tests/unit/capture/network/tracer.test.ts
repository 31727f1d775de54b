import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { afterEach, expect, test, vi } from 'vitest'
import { AttemptTrace } from '../../../../src/capture/network/attempt-trace'
import { Tracer } from '../../../../src/capture/network/tracer'
import { nextTask } from '../../../../src/model/next-task'
import { VirtualClock } from '../../../../src/model/virtual-clock'
import { simulatedNetwork, spell } from '../../../support/network'

afterEach(() => vi.restoreAllMocks())

function tracing() {
  const clock = new VirtualClock(1000)
  const tracer = new Tracer(clock, 'simulated')
  const trace = new AttemptTrace(tracer, { requestId: 'r', owner: 'me' }, 1, 'https://a.test', 1000)
  const read = (times = 1) => {
    for (let done = 0; done < times; done++) trace.end(trace.start('READ', 1001), 1002)
  }
  return { clock, tracer, trace, read }
}

test('events reach a listener in order, in a later task, with their owner', async () => {
  const { clock, tracer, read } = tracing()
  const listener = vi.fn()
  tracer.subscribe(listener)
  read()
  await nextTask()
  expect(listener).not.toHaveBeenCalled()

  await clock.advance()
  const shared = {
    schemaVersion: 1,
    requestId: 'r',
    attempt: 1,
    phase: 'READ',
    spanId: 1,
    phaseInstance: 0,
    originKey: 'https://a.test',
    connectionGeneration: 0,
    source: 'simulated',
  }
  expect(listener.mock.calls).toStrictEqual([
    [{ ...shared, edge: 'START', sequence: 0, monotonicNs: 1e6 }, 'me'],
    [{ ...shared, edge: 'END', sequence: 1, monotonicNs: 2e6 }, 'me'],
  ])
})

test('with no listener no event is built and no timer is set, and the snapshot is still whole', () => {
  const { clock, tracer, trace, read } = tracing()
  tracer.subscribe(() => {}).close()
  read(2)

  expect(trace.finish('COMPLETED', 1005)).toMatchObject({
    duration: 5,
    phases: { READ: { firstStartNs: 1e6, lastEndNs: 2e6, count: 2 } },
  })
  expect(tracer.sequence).toBe(0)
  expect(clock.step()).toBe(false)
})

test('a full ring drops the oldest and counts them, for that listener alone', () => {
  const { tracer, read } = tracing()
  const [small, standard] = [[], []]
  const subscriptions = [
    tracer.subscribe((event) => small.push(event.sequence), 3),
    tracer.subscribe((event) => standard.push(event.sequence)),
  ]
  read(515)
  for (const subscription of subscriptions) subscription.flush()

  expect(small).toEqual([1027, 1028, 1029])
  expect(standard).toEqual(Array.from({ length: 1024 }, (_, index) => index + 6))
  expect(subscriptions.map(({ droppedCount }) => droppedCount)).toEqual([1027, 6])
})

test('a ring that is filling up is emptied in the very next task', async () => {
  const { clock, tracer, read } = tracing()
  const subscription = tracer.subscribe(() => {}, 8)
  for (let round = 0; round < 10; round++) {
    read(3)
    await clock.advance(0)
  }
  expect(subscription.droppedCount).toBe(0)
})

test('after close there is no callback, even from the middle of a delivery', async () => {
  const { clock, tracer, read } = tracing()
  const listener = vi.fn(() => subscription.close())
  const subscription = tracer.subscribe(listener)
  read(2)
  await clock.advance()
  read()
  subscription.flush()
  expect(listener).toHaveBeenCalledTimes(1)
})

test('a closed subscription lets go of its listener', async () => {
  setFlagsFromString('--expose-gc')
  const { tracer, read } = tracing()
  const listener = new WeakRef(() => {})
  const subscription = tracer.subscribe(listener.deref())
  read()
  subscription.close()
  await nextTask()
  runInNewContext('gc')()

  expect(listener.deref()).toBeUndefined()
  expect(subscription.droppedCount).toBe(0)
})

test('a listener that throws is reported once and removed, and the others go on', async () => {
  const report = vi.spyOn(console, 'error').mockImplementation(() => {})
  const { network, finish, events } = simulatedNetwork()
  const broken = vi.fn(() => {
    throw new Error('broken')
  })
  network.subscribe(broken)

  expect(await finish('r')).toMatchObject({ status: 200 })
  expect(broken).toHaveBeenCalledTimes(1)
  expect(report).toHaveBeenCalledTimes(1)
  expect(events.at(-1).phase).toBe('COMPLETED')
})

test('an unknown phase passes through, and stays out of the fixed-size snapshot', () => {
  const { tracer, trace } = tracing()
  const events = []
  const subscription = tracer.subscribe((event) => events.push(event))
  trace.end(trace.start('__proto__', 1000), 1001)
  trace.start('__proto__', 1001)
  const { phases } = trace.finish('FAILED', 1002, 'no')
  subscription.flush()

  expect(spell(events)).toBe('+__proto__ -__proto__ +__proto__ FAILED(__proto__)')
  expect(events[2].phaseInstance).toBe(1)
  expect(phases).toEqual({})
})

test('origins go through the redaction policy', async () => {
  const { finish, events } = simulatedNetwork({ redactOrigin: (origin) => origin.replace(/\/\/\w+/, '//*') })
  await finish('r', { url: 'https://acme.example.com/tasks' })
  expect(new Set(events.map(({ originKey }) => originKey))).toEqual(new Set(['https://*.example.com']))
})

test('a ring with no room is refused', () => {
  expect(() => tracing().tracer.subscribe(() => {}, 0)).toThrow('a whole number above 0')
})
