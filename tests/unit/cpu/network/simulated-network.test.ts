import { describe, expect, test } from 'vitest'
import { NETWORK_PROFILES, SimulatedNetwork } from '../../../../src/cpu/network/simulated-network'
import { NetworkError } from '../../../../src/capture/network/transport'
import { VirtualClock } from '../../../../src/model/virtual-clock'
import { simulatedNetwork, STEADY } from '../../../support/network'

const QUEUE = '+QUEUE -QUEUE'
const HANDSHAKE = '+DNS -DNS +CONNECT -CONNECT +TLS -TLS'
const SEND = '+SEND -SEND'
const BODY = '+READ -READ +DECODE -DECODE +DISPATCH -DISPATCH'
const COLD = `${QUEUE} ${HANDSHAKE} ${SEND} TTFB ${BODY} COMPLETED`
const WARM = `${QUEUE} ${SEND} TTFB ${BODY} COMPLETED`
const HTTP1 = { ...STEADY, protocol: 'http/1.1' } as const
const ONCE = { attempts: 1, backoff: 0 }

const milliseconds = (event) => event.monotonicNs / 1e6
const lengthOf = ({ diagnostics }, phase) =>
  (diagnostics.phases[phase].lastEndNs - diagnostics.phases[phase].firstStartNs) / 1e6

describe('connections', () => {
  test('the first request goes through all nine phases, and the second reuses its connection', async () => {
    const { finish, story } = simulatedNetwork()
    const first = await finish('first')
    const second = await finish('second')

    expect(story('first')).toBe(COLD)
    expect(story('second')).toBe(WARM)
    expect(first).toMatchObject({ status: 200, body: 'ok', size: 2 })
    expect(first.diagnostics).toMatchObject({
      protocol: 'h2',
      reusedConnection: false,
      connectionAttempts: 1,
    })
    expect(second.diagnostics).toMatchObject({ reusedConnection: true, connectionAttempts: 0 })
    expect(second.diagnostics.duration).toBeCloseTo(100.5, 1)
  })

  test('HTTP/1.1 opens six connections, and a seventh request queues for one of them', async () => {
    const { send, clock } = simulatedNetwork({ profile: HTTP1 })
    const sent = Array.from({ length: 7 }, (_, index) => send(`r${index}`))
    await clock.advance()
    const responses = await Promise.all(sent)

    expect(responses.map((response) => response.diagnostics.connectionAttempts)).toEqual([
      1, 1, 1, 1, 1, 1, 0,
    ])
    expect(lengthOf(responses[6], 'QUEUE')).toBeCloseTo(responses[0].diagnostics.duration)
  })

  test('HTTP/2 requests wait for one handshake, then share the connection', async () => {
    const { send, clock, events } = simulatedNetwork()
    const sent = Array.from({ length: 20 }, (_, index) => send(`r${index}`))
    await clock.advance()

    expect(Math.max(...events.map((event) => event.connectionGeneration))).toBe(1)
    for (const response of await Promise.all(sent))
      expect(response.diagnostics.duration).toBeCloseTo(400.5, 1)
  })

  test('each origin has its own pool, and plain HTTP has no TLS', async () => {
    const { finish, story, eventsOf } = simulatedNetwork()
    await finish('first')
    await finish('other', { url: 'http://user:secret@files.example.com:8080/a?token=secret' })

    expect(story('other')).toBe(COLD.replace(' +TLS -TLS', ''))
    expect(eventsOf('other')[0].originKey).toBe('http://files.example.com:8080')
  })

  test('an idle connection closes before the DNS cache forgets its host', async () => {
    const { finish, story, clock } = simulatedNetwork()
    await finish('first')
    await clock.advance(40_000)
    await finish('cached')
    await clock.advance(40_000)
    await finish('expired')

    expect(story('cached')).toBe(COLD.replace(' +DNS -DNS', ''))
    expect(story('expired')).toBe(COLD)
  })

  test('after closeConnections the next request starts cold', async () => {
    const { finish, story, network } = simulatedNetwork()
    await finish('first')
    network.closeConnections()
    await finish('second')
    expect(story('second')).toBe(COLD)
  })

  test('a proxy tunnel is a CONNECT span inside the connection to the proxy', async () => {
    const { finish, eventsOf } = simulatedNetwork({ proxy: true })
    const { diagnostics } = await finish('r')
    const [outer, tunnel] = eventsOf('r').filter(({ phase }) => phase === 'CONNECT')

    expect(tunnel).toMatchObject({ edge: 'START', parentSpanId: outer.spanId, phaseInstance: 1 })
    expect(diagnostics).toMatchObject({ connectionAttempts: 1, phases: { CONNECT: { count: 2 } } })
  })

  test('in a Happy Eyeballs race the spans overlap, and pair by their ids', async () => {
    const { finish, eventsOf } = simulatedNetwork({ faults: { ipv6: 1 } })
    const { diagnostics } = await finish('r')
    const [startA, startB, endB, endA] = eventsOf('r').filter(({ phase }) => phase === 'CONNECT')

    expect([endA.spanId, endB.spanId]).toEqual([startA.spanId, startB.spanId])
    expect(milliseconds(endA) - milliseconds(startA)).toBe(350)
    expect(milliseconds(endB) - milliseconds(startB)).toBe(100)
    expect([endA.error, endB.error]).toEqual(['IPv4 connected first', undefined])
    expect(diagnostics.connectionAttempts).toBe(2)
  })
})

describe('responses', () => {
  test('a redirect sends again within the attempt', async () => {
    const { finish, story, served } = simulatedNetwork({
      server: ({ url }) => (url === '/old' ? { status: 303, location: '/new' } : { body: 'moved' }),
    })
    expect(await finish('r', { method: 'POST', url: '/old', body: {} })).toMatchObject({ body: 'moved' })
    expect(story('r')).toBe(`${QUEUE} ${HANDSHAKE} ${SEND} TTFB ${SEND} TTFB ${BODY} COMPLETED`)
    expect(served.map(({ method, url }) => `${method} ${url}`)).toEqual(['POST /old', 'GET /new'])
  })

  test('a redirect to another origin connects to it', async () => {
    const { finish, story, events } = simulatedNetwork({
      server: ({ url }) => (url === '/old' ? { status: 307, location: 'https://cdn.example.com/new' } : {}),
    })
    await finish('r', { url: '/old' })
    expect(story('r')).toBe(`${QUEUE} ${HANDSHAKE} ${SEND} TTFB ${COLD}`)
    expect(events.at(-1).originKey).toBe('https://cdn.example.com')
  })

  test('a redirect loop fails', async () => {
    const { finish, served } = simulatedNetwork({ server: () => ({ status: 302, location: '/tasks' }) })
    expect(await finish('r')).toMatchObject({ message: 'Too many redirects' })
    expect(served).toHaveLength(21)
  })

  test('a streamed body repeats READ, DECODE and DISPATCH', async () => {
    const { finish, story, eventsOf } = simulatedNetwork({
      server: () => ({ stream: { chunks: 3, interval: 50 } }),
    })
    await finish('r')
    const reads = eventsOf('r').filter(({ phase, edge }) => phase === 'READ' && edge === 'START')

    expect(story('r')).toContain(`TTFB ${BODY} ${BODY} ${BODY} COMPLETED`)
    expect(reads.map(({ phaseInstance }) => phaseInstance)).toEqual([0, 1, 2])
  })

  test('bandwidth sets the length of READ', async () => {
    const { finish } = simulatedNetwork({ server: () => ({ size: 500_000 }) })
    expect(lengthOf(await finish('r'), 'READ')).toBeCloseTo(500)
  })

  test('an error status is a response and is not retried; a server that throws answers 500', async () => {
    const { finish, served } = simulatedNetwork({
      server() {
        throw new Error('out of disk')
      },
    })
    expect(await finish('r')).toMatchObject({ status: 500, body: { error: 'Error: out of disk' } })
    expect(served).toHaveLength(1)
  })
})

describe('failures', () => {
  test.each([
    ['dns', '+DNS FAILED(DNS)'],
    ['connect', '+CONNECT FAILED(CONNECT)'],
    ['tls', '+TLS FAILED(TLS)'],
    ['reset', '-SEND FAILED(TTFB)'],
    ['body', '+READ FAILED(READ)'],
    ['decode', '+DECODE FAILED(DECODE)'],
  ])('a %s fault ends the trace with %s, and no end edge is made up', async (fault, ending) => {
    const { finish, story, events } = simulatedNetwork({ faults: { [fault]: 1 }, retry: ONCE })
    const error = await finish('r')

    expect(story('r').slice(-ending.length)).toBe(ending)
    expect(error).toBeInstanceOf(NetworkError)
    expect(events.at(-1)).toMatchObject({ failedPhase: error.phase, error: error.message })
    expect(error.diagnostics.terminal).toBe('FAILED')
  })

  test('retries back off, and stop at the limit', async () => {
    const { finish, eventsOf } = simulatedNetwork({
      faults: { reset: 1 },
      retry: { attempts: 3, backoff: 1000 },
    })
    const error = await finish('r')
    const waitBefore = (attempt) =>
      milliseconds(eventsOf('r', attempt)[0]) - milliseconds(eventsOf('r', attempt - 1).at(-1))

    expect(error.diagnostics.attempt).toBe(3)
    expect(Math.abs(waitBefore(2) - 1000)).toBeLessThanOrEqual(250)
    expect(Math.abs(waitBefore(3) - 2000)).toBeLessThanOrEqual(500)
  })

  test('a POST is retried only while it cannot have been sent', async () => {
    const refused = simulatedNetwork({ faults: { connect: 1 } })
    expect((await refused.finish('r', { method: 'POST' })).diagnostics.attempt).toBe(3)

    const reset = simulatedNetwork({ faults: { reset: 1 } })
    expect((await reset.finish('r', { method: 'POST' })).diagnostics.attempt).toBe(1)
    expect((await reset.finish('keyed', { method: 'POST', idempotent: true })).diagnostics.attempt).toBe(3)
  })

  test('a body that cannot be decoded is not asked for again', async () => {
    const { finish, served } = simulatedNetwork({ faults: { decode: 1 } })
    await finish('r')
    expect(served).toHaveLength(1)
  })

  test('on a stale connection SEND ends, no TTFB comes, and the watchdog starts a new generation', async () => {
    const { finish, send, story, eventsOf, network, clock, served } = simulatedNetwork({ watchdog: 3000 })
    await finish('warm-up')
    network.makeConnectionsStale()
    const response = send('r')

    await clock.advance(100)
    expect(story('r')).toBe(`${QUEUE} ${SEND}`)
    await clock.advance(2800)
    expect(story('r')).toBe(`${QUEUE} ${SEND}`)

    await clock.advance()
    expect(story('r')).toBe(`${QUEUE} ${SEND} FAILED(TTFB)`)
    expect(story('r', 2)).toBe(COLD.replace(' +DNS -DNS', ''))
    expect([1, 2].map((attempt) => eventsOf('r', attempt).at(-1).connectionGeneration)).toEqual([1, 2])
    expect(await response).toMatchObject({ status: 200 })
    expect(served).toHaveLength(2)
  })
})

describe('hedging', () => {
  const slowAtFirst = () => {
    let calls = 0
    return () => ({ body: ++calls, thinkTime: calls === 1 ? 5000 : 0 })
  }

  test('a second attempt overtakes a slow one, which is cancelled', async () => {
    const { finish, story } = simulatedNetwork({ hedgeAfter: 600, server: slowAtFirst() })
    expect(await finish('r')).toMatchObject({ body: 2 })
    expect(story('r')).toBe(`${QUEUE} ${HANDSHAKE} ${SEND} CANCELED(TTFB)`)
    expect(story('r', 2)).toBe(WARM)
  })

  test('a POST is not hedged', async () => {
    const { finish, served } = simulatedNetwork({ hedgeAfter: 600, server: slowAtFirst() })
    await finish('r', { method: 'POST' })
    expect(served).toHaveLength(1)
  })

  test('nor is a request whose body is already arriving', async () => {
    const { finish, served } = simulatedNetwork({ hedgeAfter: 600, server: () => ({ size: 5_000_000 }) })
    await finish('r')
    expect(served).toHaveLength(1)
  })
})

describe('cancellation', () => {
  test.each([
    [40, 'DNS', 0],
    [300.2, 'SEND', 0],
    [320, 'TTFB', 1],
    [380, 'TTFB', 1],
    [450, 'READ', 1],
  ])('at %d ms it ends in %s, and the server sees %d request', async (time, phase, arrivals) => {
    const { send, clock, events, served } = simulatedNetwork({ server: () => ({ size: 100_000 }) })
    const controller = new AbortController()
    const outcome = send('r', { signal: controller.signal })
    clock.after(time, () => controller.abort('enough'))
    await clock.advance()

    expect(await outcome).toBe('enough')
    expect(events.at(-1)).toMatchObject({ phase: 'CANCELED', failedPhase: phase, monotonicNs: time * 1e6 })
    expect(served).toHaveLength(arrivals)
  })

  test('when the request that was connecting is cancelled, the next one connects', async () => {
    const { send, clock, story } = simulatedNetwork()
    const controller = new AbortController()
    send('opener', { signal: controller.signal })
    send('waiter')
    clock.after(10, () => controller.abort())
    await clock.advance()
    expect(story('waiter')).toBe(COLD)
  })

  test('a request aborted beforehand is never attempted', async () => {
    const { finish, events } = simulatedNetwork()
    expect(await finish('r', { signal: AbortSignal.abort('no') })).toBe('no')
    expect(events).toEqual([])
  })
})

describe('conditions', () => {
  async function durations(options) {
    const { finish } = simulatedNetwork(options)
    const all = []
    for (let index = 0; index < 200; index++) all.push((await finish(`r${index}`)).diagnostics.duration)
    return all
  }
  const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]

  test('a seed gives the same run every time, and another seed another', async () => {
    const run = await durations({ profile: 'bad-3g', seed: 7 })
    expect(await durations({ profile: 'bad-3g', seed: 7 })).toEqual(run)
    expect(await durations({ profile: 'bad-3g', seed: 8 })).not.toEqual(run)
  })

  test('each profile is slower than the one before it', async () => {
    const medians = []
    for (const profile of Object.keys(NETWORK_PROFILES))
      medians.push(percentile(await durations({ profile }), 0.5))
    expect(medians).toEqual(medians.toSorted((a, b) => a - b))
  })

  test('a long tail moves p95 and leaves the median', async () => {
    const run = await durations({ longTail: { phase: 'READ', rate: 0.15, delay: 2000 } })
    expect(percentile(run, 0.5)).toBeCloseTo(100.5, 1)
    expect(percentile(run, 0.95)).toBeGreaterThan(2000)
  })

  test('the profile can change while the network runs', async () => {
    const { finish, network } = simulatedNetwork({ profile: 'lan' })
    await finish('before')
    network.configure({ profile: '3g' })
    expect((await finish('after')).diagnostics).toMatchObject({
      protocol: 'http/1.1',
      reusedConnection: false,
    })
  })

  test('an unknown profile is refused with the list of profiles', () => {
    expect(() => simulatedNetwork({ profile: 'constructor' })).toThrow(
      'The profiles are: lan, wifi, 4g, 3g, bad-3g.',
    )
  })
})

test.each([
  ['nothing', () => undefined],
  ['a promise', async () => ({ body: 'late' })],
])('a server that returns %s answers 500, and says what to change', async (_, server) => {
  const clock = new VirtualClock()
  const response = new SimulatedNetwork({ clock, server }).send({
    requestId: 'a',
    method: 'GET',
    url: '/',
    headers: {},
  })
  await clock.advance()
  expect(await response).toMatchObject({ status: 500, body: { error: expect.stringContaining('thinkTime') } })
})
