import { expect, test } from '@playwright/test'
import { WebSocketServer } from 'ws'
import { useLoopbackPage } from './support/loopback-page'

const api = useLoopbackPage()
let echo, echoUrl

test.beforeAll(async () => {
  echo = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  echo.on('connection', (socket) => socket.on('message', (data, binary) => socket.send(data, { binary })))
  await new Promise((resolve) => echo.on('listening', resolve))
  echoUrl = `ws://127.0.0.1:${echo.address().port}`
})
test.afterAll(() => echo.close())

test.beforeEach(({ page }) =>
  page.evaluate(async () => {
    const { setAmbientSink } = await import('/src/capture/event-sink.ts')
    const { currentCause } = await import('/src/capture/causes/context.ts')
    const { watchSockets } = await import('/src/sources/sockets/index.ts')
    window.events = []
    setAmbientSink({ enabled: true, record: (event) => window.events.push(event) })
    window.original = WebSocket
    window.stopWatching = watchSockets()
    window.roots = []
    window.noteRoot = () => window.roots.push(currentCause().root.id)
    window.exchange = (url, messages, protocol) =>
      new Promise((resolve) => {
        const socket = new (class extends WebSocket {})(url, protocol)
        let left = messages.length
        socket.onopen = () => messages.forEach((message) => socket.send(message))
        socket.onmessage = () => (window.noteRoot(), --left || resolve(socket.close()))
      })
  }),
)

const payloads = (page, type) =>
  page.evaluate(
    (type) => window.events.filter((event) => event.eventType === type).map(({ payload }) => payload),
    type,
  )

test("a socket's messages are recorded, cut, and each one that comes is the root of its handlers", async ({
  page,
}) => {
  await page.evaluate(async (url) => {
    await window.exchange(`${url}/rooms/7`, ['hello', 'word '.repeat(1000), new Uint8Array(3)])
    await window.exchange(url, ['update'], 'vite-hmr')
  }, echoUrl)

  const created = await payloads(page, 'instruction.created')
  const received = created.slice(3)
  expect(created.map(({ instructionType, kind }) => `${kind} ${instructionType}`)).toEqual([
    ...Array(3).fill('message WS send /rooms/:id'),
    ...Array(3).fill('message WS receive /rooms/:id'),
  ])
  expect(received.map(({ payload }) => payload)).toMatchObject([
    { data: 'hello' },
    { data: expect.stringMatching(/^.{1990,2001}$/), cutFrom: 5000 },
    { data: '[Blob of 3 bytes]' },
  ])
  const roots = received.map(({ rootId }) => rootId)
  expect((await page.evaluate(() => window.roots)).slice(0, 3)).toEqual(roots)
  expect(new Set(roots).size).toBe(3)
  expect(await page.evaluate(() => (window.stopWatching(), WebSocket === window.original))).toBe(true)
})

test('a chatty socket is bounded, and what is left out is counted', async ({ page }) => {
  await page.evaluate((url) => window.exchange(url, Array(1000).fill('tick')), echoUrl)
  const recorded = (await payloads(page, 'instruction.created')).length
  expect(recorded).toBeLessThan(300)
  await expect
    .poll(async () =>
      (await payloads(page, 'source.skipped')).reduce((sum, { count }) => sum + count, recorded),
    )
    .toBe(2000)
})

test('server-sent events and beacons are messages too', async ({ page }) => {
  await page.evaluate(
    (origin) =>
      new Promise((resolve) => {
        const source = new EventSource(`${origin}/events`)
        source.addEventListener('message', window.noteRoot)
        source.onopen = () => resolve(navigator.sendBeacon(`${origin}/collect`, 'seen'))
      }),
    api.origin,
  )
  api.push({ id: 1 })
  await expect
    .poll(() => payloads(page, 'instruction.created'))
    .toMatchObject([
      { instructionType: 'BEACON send /collect', payload: { data: 'seen' } },
      { instructionType: 'SSE receive /events', payload: { data: '{"id":1}' } },
    ])
  expect(await page.evaluate(() => window.roots)).toEqual([
    (await payloads(page, 'instruction.created'))[1].rootId,
  ])
})
