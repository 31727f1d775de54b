import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NETWORK_PROFILES } from '../../../../src/cpu/network/simulated-network'
import { TERMINALS } from '../../../../src/model/trace-event'
import { simulatedNetwork } from '../../../support/network'

const rate = fc.constantFrom(0, 0, 0.1, 0.5)
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 })
const profile = fc.constantFrom(...Object.keys(NETWORK_PROFILES))
const FAULTS = ['dns', 'connect', 'ipv6', 'tls', 'stale', 'reset', 'body', 'decode']

const workloads = fc.record({
  settings: fc.record({
    seed: fc.integer(),
    profile,
    faults: fc.record(Object.fromEntries(FAULTS.map((fault) => [fault, rate]))),
    proxy: fc.boolean(),
    retry: fc.record({ attempts: fc.integer({ min: 1, max: 4 }), backoff: fc.nat(200) }),
    hedgeAfter: maybe(fc.nat(500)),
    watchdog: fc.integer({ min: 1, max: 3000 }),
  }),
  requests: fc.array(
    fc.record({
      at: fc.nat(1500),
      method: fc.constantFrom('GET', 'PUT', 'POST', 'PATCH'),
      url: fc.constantFrom('/plain', '/plain', '/stream', '/near', '/far', 'http://other.test/plain'),
      abortAfter: maybe(fc.nat(800)),
    }),
    { maxLength: 25, size: 'max' },
  ),
  upsets: fc.array(
    fc.record({ at: fc.nat(2000), what: fc.oneof(fc.constantFrom('stale', 'close'), profile) }),
  ),
})

const REPLIES = {
  '/stream': { size: 30_000, stream: { chunks: 3, interval: 40 } },
  '/near': { status: 307, location: '/plain' },
  '/far': { status: 307, location: 'http://other.test/plain' },
}

async function play({ settings, requests, upsets }) {
  const run = simulatedNetwork({ ...settings, server: ({ url }) => REPLIES[url] ?? { thinkTime: 30 } })
  const { clock, network } = run
  const outcomes = new Map()
  requests.forEach(({ at, method, url, abortAfter }, index) => {
    const controller = new AbortController()
    clock.after(at, async () => {
      outcomes.set(`${index}`, await run.send(`${index}`, { method, url, signal: controller.signal }))
    })
    if (abortAfter !== undefined) clock.after(at + abortAfter, () => controller.abort('aborted'))
  })
  for (const { at, what } of upsets) {
    clock.after(at, () => {
      if (what === 'stale') network.makeConnectionsStale()
      else if (what === 'close') network.closeConnections()
      else network.configure({ profile: what })
    })
  }
  await clock.advance()
  const attempts = new Map()
  for (const event of run.events) {
    const key = `${event.requestId}/${event.attempt}`
    attempts.set(key, [...(attempts.get(key) ?? []), event])
  }
  return { ...run, requests, outcomes, attempts: [...attempts.values()] }
}

const holds = (check) =>
  fc.assert(
    fc.asyncProperty(workloads, async (workload) => check(await play(workload))),
    { seed: 3, numRuns: 150 },
  )

/** The snapshot's figures, worked out from nothing but the events. */
function fold(events) {
  const terminal = events.at(-1)
  const phases = {}
  for (const { phase, edge, monotonicNs } of events.slice(0, -1)) {
    phases[phase] ??= { firstStartNs: monotonicNs, count: 0 }
    if (edge !== 'END') phases[phase].count++
    if (edge !== 'START') phases[phase].lastEndNs = monotonicNs
  }
  const connects = events.filter(({ phase, edge }) => phase === 'CONNECT' && edge === 'START')
  return {
    attempt: terminal.attempt,
    terminal: terminal.phase,
    phases,
    duration: expect.closeTo((terminal.monotonicNs - events[0].monotonicNs) / 1e6, 4),
    protocol: events.findLast((event) => 'protocol' in event)?.protocol,
    reusedConnection: events.findLast((event) => 'reusedConnection' in event)?.reusedConnection,
    connectionAttempts: connects.filter((event) => !('parentSpanId' in event)).length,
  }
}

test('every request settles, and every attempt has one terminal, as its last event', () =>
  holds(({ requests, outcomes, attempts }) => {
    expect(outcomes.size).toBe(requests.length)
    for (const events of attempts) {
      expect(events.filter(({ phase }) => TERMINALS.includes(phase))).toEqual([events.at(-1)])
    }
  }))

test('time never goes back in an attempt, every end has its start, and a completed attempt leaves none open', () =>
  holds(({ attempts }) => {
    for (const events of attempts) {
      const times = events.map(({ monotonicNs }) => monotonicNs)
      expect(times).toEqual(times.toSorted((a, b) => a - b))
      const open = new Set()
      for (const { edge, spanId, phase } of events) {
        if (edge === 'START') open.add(`${phase} ${spanId}`)
        if (edge === 'END') expect(open.delete(`${phase} ${spanId}`)).toBe(true)
      }
      if (events.at(-1).phase === 'COMPLETED') expect(open.size).toBe(0)
    }
  }))

test('the snapshot equals the same figures folded from the events', () =>
  holds(({ outcomes, eventsOf }) => {
    for (const [requestId, { diagnostics }] of outcomes) {
      if (diagnostics) expect(diagnostics).toEqual(fold(eventsOf(requestId, diagnostics.attempt)))
    }
  }))

test('a request that is not idempotent is sent by one attempt at most, and applied once at most', () =>
  holds(({ requests, events, served }) => {
    requests.forEach(({ method }, index) => {
      if (method !== 'POST' && method !== 'PATCH') return
      const sends = events.filter(({ requestId, phase }) => requestId === `${index}` && phase === 'SEND')
      const applied = served.filter(
        ({ requestId, url }) => requestId === `${index}` && !REPLIES[url]?.location,
      )
      expect(new Set(sends.map(({ attempt }) => attempt)).size).toBeLessThanOrEqual(1)
      expect(applied.length).toBeLessThanOrEqual(1)
    })
  }))

test('no connection stays held: afterwards six requests start without queueing', () =>
  holds(async ({ network, send, clock }) => {
    network.configure({ profile: '3g', faults: {}, watchdog: 1e6, hedgeAfter: undefined })
    await clock.advance(60_000)
    const sent = Array.from({ length: 6 }, (_, index) => send(`later-${index}`))
    await clock.advance()
    for (const { diagnostics } of await Promise.all(sent)) {
      expect(diagnostics.phases.QUEUE.lastEndNs).toBe(diagnostics.phases.QUEUE.firstStartNs)
    }
  }))
