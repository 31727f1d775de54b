import { gzipSync } from 'node:zlib'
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

test('forwarding is set from the dashboard, rides out an outage and a reload, and stops', async ({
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
  await ingest(page, whole('second'))
  await expect.poll(collector.instructions).toEqual(['first', 'second'])
  expect(await page.evaluate(async () => (await window.frontcpu.logger.getStats()).totalEvents)).toBe(4)

  await page.getByRole('button', { name: 'Forwarding' }).click()
  await dialog.getByRole('button', { name: 'Stop' }).click()
  await expect(dialog.getByRole('button', { name: 'Start forwarding' })).toBeVisible()
  await collector.close()
})
