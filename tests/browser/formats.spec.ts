import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { gzipSync } from 'node:zlib'
import { WebSocketServer } from 'ws'
import { startCollector } from '../support/otlp-collector'
import { instruction } from '../support/recording'
import { expect, expectAccessible, ingest, openDashboard, test, whenReady } from './support/dashboard'

const whole = (type) => instruction(type, type, [Date.now(), 'created'], [Date.now() + 5, 'committed'])

const importBytes = (page, bytes) =>
  page.evaluate(
    (list) => window.frontcpu.recordings.import(new File([new Uint8Array(list)], 'file')),
    [...bytes],
  )

test('the worker exports and imports what JSON cannot spell, and a refusal changes nothing', async ({
  page,
}) => {
  await openDashboard(page)
  const outcome = await page.evaluate(async () => {
    const { logger, recordings } = window.frontcpu
    await logger.ingestBatch([{ eventType: 'note', timestamp: 1, payload: new Map([[10n, new Date(0)]]) }])
    const { format } = await recordings.import(new File([await logger.exportFile('json')], 'again.json'))
    const before = (await recordings.list()).length
    const refusal = await recordings.import(new File(['null'], 'null.json')).catch(({ message }) => message)
    const [{ payload }] = await logger.query({})
    return { format, date: payload.get(10n), refusal, added: (await recordings.list()).length - before }
  })
  expect(outcome).toEqual({
    format: 'frontcpu-recording',
    date: new Date(0),
    refusal: expect.stringContaining('"null"'),
    added: 0,
  })
})

test("the browser's own gzip keeps what comes before a cut, or before junk", async ({ page }) => {
  await openDashboard(page)
  const lines = Array.from({ length: 20_000 }, (_, n) =>
    JSON.stringify({ eventType: 'note', timestamp: n ** 2 }),
  )
  const file = gzipSync(lines.join('\n'))
  const cut = await importBytes(page, file.subarray(0, file.length * 0.9))
  expect(cut.events).toBeGreaterThan(17_500)
  expect(cut.warnings.at(-1)).toContain('gzip data is cut off')
  expect((await importBytes(page, [...file, 10])).events).toBe(20_000)
})

test("Playwright's HAR opens with its socket's messages, and its trace is named", async ({
  page,
  browser,
}, testInfo) => {
  const server = createServer((request, response) => response.end()).listen(0, '127.0.0.1')
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', () => socket.send('pong')),
  )
  await once(server, 'listening')
  const [har, trace] = ['run.har', 'trace.zip'].map((name) => testInfo.outputPath(name))
  const context = await browser.newContext({ recordHar: { path: har } })
  await context.tracing.start()
  const app = await context.newPage()
  await app.goto(`http://127.0.0.1:${server.address().port}/`)
  const answered = app.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived'))
  await app.evaluate(() => {
    const socket = new WebSocket(`ws://${location.host}/chat`)
    socket.onopen = () => socket.send('ping')
  })
  await answered
  await context.tracing.stop({ path: trace })
  await context.close()
  server.close()

  await openDashboard(page)
  expect(await importBytes(page, readFileSync(har))).toMatchObject({ format: 'har', warnings: [] })
  const { rows } = await page.evaluate(() => window.frontcpu.logger.queryInstructions('kind:message'))
  expect(rows.map(({ instructionType }) => instructionType)).toEqual(['WS send /chat', 'WS receive /chat'])
  await expect(importBytes(page, readFileSync(trace))).rejects.toThrow(
    /is a Playwright trace.*frontcpu-devtools\/playwright/,
  )
})

test('forwarding is set from the dashboard, rides out an outage and a reload, and stops @slow', async ({
  page,
}) => {
  const collector = await startCollector({ status: 503 }, { status: 503 })
  await openDashboard(page)
  await page.getByRole('button', { name: 'Export' }).click()
  await page.getByRole('menuitem', { name: 'Forward live' }).click()
  const dialog = page.getByRole('dialog', { name: 'Forward to a collector' })
  await dialog.getByLabel('address').fill('localhost:4318')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('alert')).toContainText('starts with http://')
  await dialog.getByLabel('address').fill(collector.url)
  await dialog.getByLabel('Headers').fill('Authorization: Basic a=')
  await dialog.getByRole('button', { name: 'Start forwarding' }).click()

  await ingest(page, whole('first'))
  await expect(dialog).toContainText('HTTP 503')
  await expectAccessible(page)
  await expect(dialog).toContainText(/Instructions sent\s*1/)
  expect(collector.requests[0].headers.authorization).toBe('Basic a=')

  await page.reload()
  await whenReady(page)
  // An opened window inherits the tab's sessionStorage, as a duplicated tab does.
  const [twin] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ])
  await whenReady(twin)
  expect(await twin.evaluate(() => JSON.parse(sessionStorage['frontcpu.forwarding']).on)).toBe(false)
  await twin.close()
  await ingest(page, whole('second'))
  await expect.poll(collector.instructions).toEqual(['first', 'second'])
  expect(await page.evaluate(async () => (await window.frontcpu.logger.getStats()).totalEvents)).toBe(4)

  await page.getByRole('button', { name: 'Forwarding' }).click()
  await dialog.getByRole('button', { name: 'Stop' }).click()
  await expect(dialog.getByRole('button', { name: 'Start forwarding' })).toBeVisible()
  await collector.close()
})
