// Timings that a loopback server cannot give: slow lookups, TLS, and requests started in one tick of the timer.
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { FetchTransport } from '../../../../src/cpu/network/fetch-transport'
import { nextTask } from '../../../../src/model/next-task'
import { spell } from '../../../support/network'

let URL, now, report, answers
let tests = 0

beforeEach(() => {
  // Requests that found no entry go on waiting for one.
  URL = `https://api.test/tasks/${++tests}`
  now = 100
  answers = []
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  vi.stubGlobal('fetch', () => new Promise((resolve) => answers.push(() => resolve(new Response('ok')))))
  vi.stubGlobal(
    'PerformanceObserver',
    class {
      static supportedEntryTypes = ['resource']
      constructor(callback) {
        report = (...entries) => callback({ getEntries: () => entries })
      }
      takeRecords = () => []
      observe() {}
      disconnect() {}
    },
  )
})
afterEach(() => {
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
})

function reusedEntry(startTime, responseStart) {
  const unused = ['fetchStart', 'domainLookupStart', 'domainLookupEnd', 'connectStart', 'connectEnd']
  return {
    name: URL,
    initiatorType: 'fetch',
    startTime,
    ...Object.fromEntries(unused.map((field) => [field, startTime])),
    secureConnectionStart: startTime,
    requestStart: startTime + 1,
    responseStart,
    nextHopProtocol: 'h2',
  }
}

function page() {
  const transport = new FetchTransport({ clock: { origin: 0, now: () => now, after: () => () => {} } })
  const events = []
  const subscription = transport.subscribe((event) => events.push(event))
  return {
    send: (requestId) => transport.send({ requestId, method: 'GET', url: URL, headers: {} }),
    async answer(index, at) {
      now = at
      answers[index]()
      await nextTask()
      await nextTask()
    },
    lateEvents(requestId) {
      subscription.flush()
      const own = events.filter((event) => event.requestId === requestId)
      return own.slice(own.findIndex(({ phase }) => phase === 'COMPLETED') + 1)
    },
  }
}

test('a new secure connection gives QUEUE, DNS, CONNECT and TLS, and no SEND', async () => {
  const { send, answer, lateEvents } = page()
  const response = send('r')
  await answer(0, 300)
  const { diagnostics } = await response
  report({
    ...reusedEntry(100, 290),
    domainLookupStart: 104,
    domainLookupEnd: 120,
    connectStart: 120,
    secureConnectionStart: 140,
    connectEnd: 170,
    requestStart: 171,
  })
  const late = lateEvents('r')

  expect(spell(late)).toBe('+QUEUE -QUEUE +DNS -DNS +CONNECT -CONNECT +TLS -TLS TTFB')
  expect(late.map(({ monotonicNs }) => monotonicNs / 1e6)).toEqual([
    100, 104, 104, 120, 120, 140, 140, 170, 290,
  ])
  expect(late.at(-1)).toMatchObject({ waitNs: 119e6, protocol: 'h2', reusedConnection: false })
  expect(Object.keys(diagnostics.phases)).toEqual(['TTFB', 'READ', 'DECODE', 'DISPATCH'])
})

test('connect times equal to fetchStart mean reuse, on a secure connection too', async () => {
  const { send, answer, lateEvents } = page()
  send('r')
  await answer(0, 150)
  report(reusedEntry(100, 140))
  expect(spell(lateEvents('r'))).toBe('+QUEUE -QUEUE TTFB')
  expect(lateEvents('r').at(-1).reusedConnection).toBe(true)
})

test("the entry of someone else's request for the same URL is not taken", async () => {
  const { send, answer, lateEvents } = page()
  send('r')
  await answer(0, 150)
  report(reusedEntry(101, 120), reusedEntry(100, 140))
  expect(lateEvents('r').at(-1).waitNs).toBe(39e6)
})

test('requests started at one instant are told apart by when their headers came', async () => {
  const { send, answer, lateEvents } = page()
  send('slow')
  send('fast')
  await answer(1, 120)
  await answer(0, 200)
  report(reusedEntry(100, 119), reusedEntry(100, 199))
  expect(['slow', 'fast'].map((id) => lateEvents(id).at(-1).waitNs)).toEqual([98e6, 18e6])
})

test('and are left unknown when nothing tells them apart', async () => {
  const { send, answer, lateEvents } = page()
  send('a')
  send('b')
  await answer(0, 200)
  await answer(1, 200)
  report(reusedEntry(100, 150), reusedEntry(100, 190))
  expect([lateEvents('a'), lateEvents('b')]).toEqual([[], []])
})

test("as is a request that started at the same instant as someone else's", async () => {
  const { send, answer, lateEvents } = page()
  send('r')
  await answer(0, 200)
  report(reusedEntry(100, 150), reusedEntry(100, 190))
  expect(lateEvents('r')).toEqual([])
})

test('an entry that is stamped late, as in WebKit, still finds its request', async () => {
  const { send, answer, lateEvents } = page()
  send('r')
  await answer(0, 200)
  report({ ...reusedEntry(110, 120), initiatorType: 'img' }, reusedEntry(130, 190))
  expect(lateEvents('r').at(-1).waitNs).toBe(59e6)
})
