import { expect, test } from '@playwright/test'
import { spell } from '../support/network'
import { useLoopbackPage } from './support/loopback-page'

const LIVE = 'TTFB +READ -READ +DECODE -DECODE +DISPATCH -DISPATCH COMPLETED'
const api = useLoopbackPage()

test.beforeEach(async ({ page }) => {
  await page.evaluate(async () => {
    const { FetchTransport } = await import('/src/cpu/network/fetch-transport.ts')
    const transport = new FetchTransport()
    window.events = []
    transport.subscribe((event) => window.events.push(event), { capacity: 10_000 })
    window.send = (requestId, url, signal) =>
      transport.send({ requestId, method: 'GET', url, headers: {}, signal }).catch((error) => ({ ...error }))
  })
})

const send = (page, requestId, url) => page.evaluate((request) => window.send(...request), [requestId, url])
const eventsOf = (page, id) =>
  page.evaluate((id) => window.events.filter((event) => event.requestId === id), id)
const expectStory = (page, id) => expect.poll(async () => spell(await eventsOf(page, id)))

test('Resource Timing fills in a new connection, then its reuse, across origins', async ({ page }) => {
  await send(page, 'cold', `${api.origin}/tasks?timing&delay=80`)
  await expectStory(page, 'cold').toBe(`${LIVE} +QUEUE -QUEUE +DNS -DNS +CONNECT -CONNECT TTFB`)
  await send(page, 'warm', `${api.origin}/tasks?timing#part`)
  await expectStory(page, 'warm').toBe(`${LIVE} +QUEUE -QUEUE TTFB`)

  const cold = await eventsOf(page, 'cold')
  const [seen, exact] = cold.filter(({ phase }) => phase === 'TTFB')
  expect(exact).toMatchObject({
    spanId: seen.spanId,
    reusedConnection: false,
    protocol: 'http/1.1',
    source: 'measured',
  })
  expect(exact.waitNs).toBeGreaterThan(75e6)
  expect(exact.waitNs).toBeLessThanOrEqual(seen.waitNs)
  expect((await eventsOf(page, 'warm')).at(-1).reusedConnection).toBe(true)
})

test("the page's own origin needs no header to show its timings", async ({ page }) => {
  await send(page, 'r', '/anything')
  await expectStory(page, 'r').toContain(`${LIVE} +QUEUE -QUEUE`)
})

test('without Timing-Allow-Origin the early phases are hidden, not zero', async ({ page }) => {
  expect(await send(page, 'r', `${api.origin}/tasks`)).toMatchObject({ status: 200 })
  await expectStory(page, 'r').toBe(`${LIVE} TTFB`)
  const last = (await eventsOf(page, 'r')).at(-1)
  expect(last.timingHidden).toBe(true)
  expect(last).not.toHaveProperty('reusedConnection')
})

test('timings still come once the 250 entries of the buffer are used up', async ({ page }) => {
  await page.evaluate(async (origin) => {
    for (let sent = 0; sent < 260; sent++) await (await fetch(`${origin}/text`)).text()
  }, api.origin)
  await send(page, 'r', `${api.origin}/tasks?timing`)
  await expectStory(page, 'r').toContain(`${LIVE} +QUEUE -QUEUE`)
})

test('concurrent requests for one URL each get their own timings or none', async ({ page }) => {
  await page.evaluate(
    (url) =>
      Promise.all(
        Array.from({ length: 4 }, (_, index) => [window.send(`r${index}`, url), fetch(url)]).flat(),
      ),
    `${api.origin}/tasks?timing&delay=60`,
  )
  await send(page, 'last', `${api.origin}/text?timing`)
  await expectStory(page, 'last').toContain('+QUEUE')

  const matched = []
  for (const id of ['r0', 'r1', 'r2', 'r3']) {
    const events = await eventsOf(page, id)
    const [seen, exact] = events.filter(({ phase }) => phase === 'TTFB')
    if (!exact) continue
    matched.push(exact.monotonicNs)
    const queuedAt = events.find(({ phase }) => phase === 'QUEUE').monotonicNs
    expect(queuedAt).toBeGreaterThanOrEqual(seen.monotonicNs - seen.waitNs - 0.2e6)
    expect(exact.monotonicNs).toBeLessThanOrEqual(seen.monotonicNs + 0.2e6)
  }
  expect(matched.length).toBeGreaterThan(0)
})

test('a failure names its phase', async ({ page }) => {
  expect(await send(page, 'reset', `${api.origin}/reset`)).toMatchObject({ phase: 'TTFB' })
  expect(await send(page, 'cut', `${api.origin}/cut`)).toMatchObject({ phase: 'READ' })
  expect(await send(page, 'junk', `${api.origin}/not-json`)).toMatchObject({ phase: 'DECODE' })
  await expectStory(page, 'reset').toBe('FAILED(TTFB)')
})

test('a body that never ends shows as an open READ until it is aborted', async ({ page }) => {
  await page.evaluate((url) => {
    window.controller = new AbortController()
    window.send('r', url, window.controller.signal)
  }, `${api.origin}/endless`)
  await expectStory(page, 'r').toBe('TTFB +READ')
  await page.evaluate(() => window.controller.abort())
  await expectStory(page, 'r').toContain('TTFB +READ CANCELED(READ)')
})

test('a reset just after a reply loses none of the timings that had come', async ({ page }) => {
  const phases = await page.evaluate(async (url) => {
    const { Pipeline } = await import('/src/cpu/pipeline.ts')
    const { pipelineSink } = await import('/src/capture/pipeline/observer.ts')
    const { collector, events } = (await import('/tests/support/collecting.ts')).collecting()
    const isa = { load: { meta: { resourceIdentifier: () => [] }, request: { method: 'GET', url } } }
    // An entry may also come after its reply, so one request would not do.
    for (let round = 0; round < 10; round++) {
      const pipeline = new Pipeline({ isa, sink: pipelineSink(collector) })
      pipeline.start()
      await pipeline.dispatch('load', {})
      pipeline.reset()
    }
    return events().map(({ payload }) => payload.phase)
  }, '/anything')
  expect(phases).toContain('QUEUE')
})
