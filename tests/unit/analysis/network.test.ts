import { expect, test } from 'vitest'
import { networkSummary, openRequests } from '../../../src/analysis/network/network-summary'
import { requestList } from '../../../src/analysis/network/request-list'
import { requestTraces } from '../../../src/analysis/network/request-trace'
import { request } from '../../support/panels'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'
import { fetched } from '../../support/watched-requests'

const PAGE = { offset: 0, limit: 100 }
const liveAt = (now) => ({ live: true, wallClock: () => now })
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat()

test('the p99 is blamed on the phase that grows, not on the one that is always long', () => {
  const data = dataOf(
    many(100, (index) =>
      request(`r${index}`, index, index < 98 ? { TTFB: 500, READ: 10 } : { TLS: 300, TTFB: 500, READ: 10 }),
    ),
  )
  const { tail, duration, phases } = networkSummary(data, {})
  expect(duration).toMatchObject({ count: 100, p50: 510, p99: 810 })
  expect(tail).toMatchObject({ phase: 'TLS', slowest: { count: 2, duration: 810 }, typical: { count: 98 } })
  expect(phases.filter(({ time }) => time).map(({ phase, time }) => [phase, time.count, time.p99])).toEqual([
    ['TLS', 2, 300],
    ['TTFB', 100, 500],
    ['READ', 100, 10],
  ])
})

test('in flaky-network reading makes the p99, and each figure lists what it counts', async () => {
  const data = dataOf(await runDemo({ scenario: 'flaky-network', duration: 60_000 }))
  const summary = networkSummary(data, {})
  const countBehind = (filter) => requestList(data, { ...PAGE, ...filter }).total
  expect(summary.tail.phase).toBe('READ')
  expect(summary.retried).toBeGreaterThan(0)
  expect(summary.leaks).toBe(0)
  expect(countBehind({ atLeast: summary.duration.p99 })).toBe(summary.tail.slowest.count)
  expect(countBehind({ atMost: summary.tail.median })).toBe(summary.tail.typical.count)
  for (const kind of ['retried', 'failed', 'reused']) expect(countBehind({ kind })).toBe(summary[kind])
  for (const { phase, time } of summary.phases)
    expect(countBehind({ phase, atLeast: 0 })).toBe(time?.count ?? 0)
})

test('in stale-connection one request waits for its first byte on a reused connection', async () => {
  const events = await runDemo({ scenario: 'stale-connection', duration: 5000, finish: false })
  const [stuck] = openRequests(dataOf(events), {}).oldest
  expect(stuck).toMatchObject({
    instructionType: 'schedule.update',
    current: { phase: 'TTFB' },
    reusedConnection: true,
  })
  expect(stuck.end - stuck.current.since).toBeGreaterThan(3000)
})

test('its trace has the failed attempt, cut short in that phase, and the retry on a later connection', async () => {
  const data = dataOf(await runDemo({ scenario: 'stale-connection', duration: 8000 }))
  const [{ attempts }] = requestList(data, { ...PAGE, order: 'slowest' }).rows
  expect(attempts).toMatchObject([
    { outcome: 'failed', failedPhase: 'TTFB', source: 'simulated' },
    { outcome: 'completed' },
  ])
  expect(attempts[1].generation).toBeGreaterThan(attempts[0].generation)
  expect(attempts[0].spans.at(-1)).toMatchObject({ phase: 'TTFB', cutShort: true })
})

test('a request that the browser makes is awaiting headers until its phases are known', () => {
  const events = instruction(
    'A',
    'load',
    [0, 'created'],
    [5, 'network.request_sent', { method: 'GET', url: '/a' }],
  )
  expect(openRequests(dataOf(events, liveAt(3000)), {}).oldest).toMatchObject([
    { end: 3000, current: { phase: 'HEADERS', since: 5 } },
  ])
})

test.each([
  ['open while its instruction runs', false, liveAt(9000), 'open'],
  ['open just after its instruction ended, since phases come late', true, liveAt(100), 'open'],
  ['a leak after that', true, liveAt(9000), 'leak'],
  ['interrupted if its page went first', false, { closed: true }, 'interrupted'],
  ['incomplete if events were dropped', true, { dropped: 3 }, 'incomplete'],
])('an attempt with no terminal is %s', (_, ends, state, outcome) => {
  const data = dataOf(request('A', 0, { SEND: 1, TTFB: 20, READ: null }, { ends }), state)
  const [{ attempts }] = requestTraces(data, data.rows[0])
  expect(attempts[0].outcome).toBe(outcome)
  expect(attempts[0].spans.at(-1)).toMatchObject({ phase: 'READ', end: null })
  expect(networkSummary(data, {})).toMatchObject({
    leaks: Number(outcome === 'leak'),
    incomplete: Number(outcome === 'incomplete'),
    interrupted: { requests: Number(outcome === 'interrupted') },
    duration: null,
  })
})

test('each origin has its own percentiles and reuse, and can be looked at alone', () => {
  const data = dataOf([
    ...many(4, (index) => request(`a${index}`, index, { TTFB: 10 }, { reusedConnection: index > 0 })),
    ...request('b', 0, { TTFB: 70 }, { origin: '__proto__', timingHidden: true }),
  ])
  expect(networkSummary(data, {}).origins).toMatchObject([
    { origin: 'https://api.test', requests: 4, reuse: 0.75, duration: { p99: 10 }, timingHidden: false },
    { origin: '__proto__', requests: 1, reuse: null, duration: { p99: 70 }, timingHidden: true },
  ])
  expect(networkSummary(data, { origin: '__proto__' })).toMatchObject({
    requests: 1,
    tail: { phase: 'TTFB' },
  })
})

test('a range with no requests differs from a recording with none', () => {
  const range = { start: 500, end: 600 }
  expect(networkSummary(dataOf(request('A', 0, { TTFB: 10 })), { range })).toMatchObject({
    recorded: true,
    requests: 0,
  })
  expect(networkSummary(dataOf(instruction('A', 'load', [0, 'created'])), {}).recorded).toBe(false)
})

test('what provoking or the main thread added is told apart, and is in no figure of the network', () => {
  const data = dataOf([
    ...fetched('held', { takes: 810, provoked: 800, phases: [['TTFB', 0, 10]] }),
    ...fetched('busy', {
      takes: 600,
      phases: [
        ['TTFB', 0, 70],
        ['DISPATCH', 70, 600],
      ],
    }),
  ])
  expect(networkSummary(data, {})).toMatchObject({
    duration: { p50: 10, max: 70 },
    tail: { phase: 'TTFB' },
    provoked: { requests: 1, total: 800 },
    mainThread: { requests: 1, total: 530 },
  })
  expect(requestList(data, { offset: 0, limit: 5, atLeast: 100 }).total).toBe(0)
})

test('backoff is a line of its own, with which the phases sum to the whole', async () => {
  const data = dataOf(await runDemo({ scenario: 'flaky-network', duration: 15_000 }))
  const { rows } = requestList(data, { offset: 0, limit: 100, kind: 'retried' })
  const inTurn = rows.filter(({ gaps }) => gaps.some(({ cause }) => cause === 'BACKOFF'))
  expect(inTurn.length).toBeGreaterThan(0)
  for (const { start, end, attempts, gaps } of inTurn) {
    // Spans that race count once.
    let [covered, reached] = [0, start]
    for (const part of [...attempts.flatMap(({ spans }) => spans), ...gaps].sort(
      (a, b) => a.start - b.start,
    )) {
      covered += Math.max(0, part.end - Math.max(part.start, reached))
      reached = Math.max(reached, part.end)
    }
    expect(covered).toBeCloseTo(end - start, 0)
  }
})

test('thousands of requests that one action has open at once each keep their own reply and phases', () => {
  const owned = Array.from({ length: 2_000 }, (_, n) =>
    fetched(`r${n}`, { takes: 100 + n, phases: [['TTFB', 0, 99 + n]] }),
  )
    .flat()
    .filter(({ eventType }) => eventType.startsWith('network.'))
    .map((event) => ({ ...event, instructionId: 'A' }))
  const data = dataOf(owned.sort((a, b) => a.timestamp - b.timestamp))
  expect(networkSummary(data, {})).toMatchObject({ requests: 2_000, duration: { count: 2_000, max: 2_099 } })
  expect(requestTraces(data, data.rows[0]).at(-1).url).toContain('r1999')
  expect(requestList(data, { offset: 0, limit: 1, order: 'slowest' }).rows).toMatchObject([
    { url: 'https://app.test/api/r1999', attempts: [{ spans: [{ phase: 'TTFB' }] }] },
  ])
})
