// A collector builds a source's events when their batch goes. They must be what they would have been at once.
import fc from 'fast-check'
import { createPinia, defineStore } from 'pinia'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createApp } from 'vue'
import { Pipeline, pipelineSink, SimulatedNetwork, VirtualClock } from '../../../src'
import { withCause } from '../../../src/capture/causes/context'
import { Root } from '../../../src/capture/causes/root'
import { setAmbientSink } from '../../../src/capture/event-sink'
import { frontcpuPinia } from '../../../src/sources/pinia'
import { collecting } from '../../support/collecting'

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance', 'Date'] }))
afterEach(() => {
  vi.runAllTimers()
  vi.useRealTimers()
  setAmbientSink(undefined)
})

function newStore() {
  const pinia = createPinia().use(frontcpuPinia())
  createApp({}).use(pinia)
  return defineStore('board', {
    state: () => ({ value: null, list: [] }),
    actions: {
      set(value) {
        return (this.value = value)
      },
      add(value) {
        this.list.push(value)
      },
      nest(value) {
        this.set(value)
        this.set(0)
        this.add(value)
      },
      fail(value) {
        this.value = value
        throw 'refused'
      },
    },
  })(pinia)
}

function click(act) {
  try {
    withCause({ root: new Root('interaction', () => ({ target: 'button Save' })) }, act)
  } catch (error) {
    if (error !== 'refused') throw error
  }
}

/** Ids are numbered as they first appear, and times run from the first event. */
function comparable(events) {
  const ids = new Map()
  const text = JSON.stringify(
    events.map((event) => ({
      ...event,
      eventId: 0,
      callSource: 0,
      timestamp: event.timestamp - events[0].timestamp,
    })),
    (_, value) =>
      typeof value === 'string' && /^(?:[rp]-)?\w{6,8}-\d+$/.test(value)
        ? (ids.get(value) ?? ids.set(value, `id ${ids.size}`).get(value))
        : value && typeof value === 'object' && !Array.isArray(value)
          ? Object.fromEntries(Object.entries(value).sort())
          : value,
  )
  return JSON.parse(text)
}

const value = fc.oneof(
  fc.nat(),
  fc.constantFrom(null, true, 'text', 'x'.repeat(300)),
  fc.record({ id: fc.nat(2), title: fc.constantFrom('a', 'b') }),
)
const calls = fc.array(fc.tuple(fc.constantFrom('set', 'add', 'nest', 'fail'), value, fc.nat(120)), {
  minLength: 1,
  maxLength: 12,
})

test("actions, writes and roots are the same events in a batch as at once, whatever then happens to the app's values", () => {
  function record(script, isBatched) {
    const { collector, events } = collecting()
    setAmbientSink(
      isBatched ? collector : { enabled: true, record: (event, at) => collector.record(event, at) },
    )
    const store = newStore()
    for (const [name, given, pause] of structuredClone(script)) {
      click(() => store[name](given))
      if (given?.title) given.title = 'changed afterwards'
      vi.advanceTimersByTime(pause)
    }
    vi.runAllTimers()
    return comparable(events())
  }
  fc.assert(
    fc.property(calls, (script) => {
      const batched = record(script, true)
      expect(batched.length).toBeGreaterThanOrEqual(6 * script.length)
      expect(batched).toEqual(record(script, false))
    }),
    { seed: 17, numRuns: 60 },
  )
})

test("a pipeline's events are the same when its instructions are read with the batch as at once", async () => {
  async function record(script, seed, isBatched) {
    const { collector, events } = collecting()
    const clock = new VirtualClock(Date.now())
    const server = ({ body }) => ({ status: body.key === 2 ? 500 : 200, body: { ...body } })
    const definitionFor = (schedulingStrategy) => ({
      meta: { schedulingStrategy, timeout: 4000, resourceIdentifier: ({ key }) => [key] },
      request: { method: 'PUT', url: '/a' },
      optimistic: { enabled: true, apply: ({ key }) => ({ key }), rollback() {}, read: ({ key }) => key },
    })
    const pipeline = new Pipeline({
      isa: { serial: definitionFor('serial'), latest: definitionFor('latest') },
      transport: new SimulatedNetwork({ clock, seed, profile: 'bad-3g', server }),
      sink: pipelineSink(
        isBatched ? collector : { enabled: true, record: (...all) => collector.record(...all) },
      ),
      maxConcurrency: 2,
      clock,
      seed,
    })
    pipeline.start()
    const spoil = (value) => (value.title = 'changed afterwards')
    for (const [type, key, pause] of script) {
      const payload = { key, title: 'a' }
      pipeline.dispatch(type, payload, { tags: key ? [] : ['first'] }).then(spoil, () => {})
      await clock.advance(pause)
      spoil(payload)
    }
    await clock.advance()
    return comparable(events())
  }
  const script = fc.array(fc.tuple(fc.constantFrom('serial', 'latest'), fc.nat(2), fc.nat(2000)), {
    minLength: 1,
  })
  await fc.assert(
    fc.asyncProperty(script, fc.nat(), async (script, seed) => {
      const batched = await record(script, seed, true)
      expect(batched.length).toBeGreaterThanOrEqual(2 * script.length)
      expect(batched).toEqual(await record(script, seed, false))
    }),
    { seed: 17, numRuns: 25 },
  )
})

test('when the wall clock jumps within a batch, each action has the time at which it ran', () => {
  const { collector, events } = collecting()
  setAmbientSink(collector)
  const store = newStore()
  const before = Date.now()
  click(() => store.set(1))
  vi.setSystemTime(before + 3_600_000)
  click(() => store.set(2))

  const ends = events().filter(({ eventType }) => eventType === 'instruction.committed')
  expect(ends.map(({ timestamp }) => Math.round((timestamp - before) / 1000))).toEqual([0, 3600])
})

test("while no more can be held, an action's events are counted and its argument is not read", () => {
  const { collector, outlet, events } = collecting()
  setAmbientSink(collector)
  const store = newStore()
  const read = vi.fn()
  outlet.isFull = true
  click(() => store.set(1, Object.defineProperty({}, 'title', { get: read, enumerable: true })))

  expect(events()).toEqual([])
  // The root's start, the action's four steps and its write.
  expect([outlet.dropped, read.mock.calls.length]).toEqual([6, 0])
})
