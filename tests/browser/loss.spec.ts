// What the dashboard says when the app's tab, or forwarding, is losing something.
import { startCollector } from '../support/otlp-collector'
import { instruction } from '../support/recording'
import { openDashboard, whenReady } from './support/dashboard'
import { expect, race, save, testWith } from './support/relay'
import { list, ownId, total } from './support/storage'

const test = testWith('link')

/** The app in `page`, and the dashboard that follows it in another tab. */
async function openBoth(app, page, route = '/') {
  const { url } = await app.serve()
  await page.goto(url)
  const id = await ownId(page)
  const dashboard = await page.context().newPage()
  await dashboard.goto(`${url}__cpu/#${route}`)
  await whenReady(dashboard)
  await expect(dashboard.getByRole('banner')).toContainText('Race')
  return { dashboard, id, url, origin: new URL(url).origin }
}

async function limitQuota(page, url, quotaSize) {
  const session = await page.context().newCDPSession(page)
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(url).origin, quotaSize })
}

const expectSameEvents = (page, dashboard) =>
  expect.poll(async () => (await total(dashboard)) - (await total(page))).toBe(0)

const fileOf = (name, text) => ({ name, mimeType: 'application/json', buffer: Buffer.from(text) })
const EVENTS = JSON.stringify(instruction('a', 'imported', [1000, 'created'], [1250, 'committed']))

test('the dashboard forwards every instruction, over reloads, a second tab and another recording @slow', async ({
  app,
  page,
}) => {
  const collector = await startCollector({ status: 503 })
  app.cleanUps.push(collector.close)
  const { dashboard, url } = await openBoth(app, page)
  await dashboard.getByRole('button', { name: 'Export' }).click()
  await dashboard.getByRole('menuitem', { name: 'Forward live' }).click()
  const dialog = dashboard.getByRole('dialog')
  await dialog.getByLabel('address').fill(collector.url)
  await dialog.getByRole('button', { name: 'Start forwarding' }).click()
  await expect(dialog).toContainText('Instructions sent')

  for (let reload = 0; reload < 5; reload++) {
    await save(page, 1)
    await page.reload()
  }
  await dashboard.locator('input[type=file]').setInputFiles(fileOf('other.json', EVENTS))
  const second = await page.context().newPage()
  await second.goto(url)
  await save(second, 3)
  await second.close()
  await save(page, 2)
  await expect(dialog).toContainText(/Instructions sent\s*10\s*Waiting\s*0\s*Dropped\s*0/)
  expect(collector.instructions()).toEqual(Array(10).fill('save'))
})

test("a follower shows that the collector refuses the plugin's own forwarding @slow", async ({
  app,
  page,
}) => {
  const collector = await startCollector({ status: 401 })
  app.cleanUps.push(collector.close)
  app.configure({ otlp: { url: collector.url } })
  const { dashboard } = await openBoth(app, page)
  await save(page, 5)
  await expect(dashboard.getByText(/app's own forwarding.*HTTP 401.*not forwarded: 5/)).toBeVisible()
})

test("when the quota fills in the app's tab, the dashboard says so and exports everything @slow", async ({
  app,
  page,
}) => {
  app.configure({ maxBytes: 1e9 })
  const { url } = await app.serve()
  await limitQuota(page, url, 1_000_000)
  await page.goto(url)
  const dashboard = await page.context().newPage()
  await dashboard.goto(`${url}__cpu/`)
  await expect(dashboard.getByRole('banner')).toContainText(/Race.*Live/s)
  await save(page, 3000, 400)
  await expect(dashboard.getByText(/storage is full.*in memory only/)).toBeVisible()
  await expect(dashboard.getByRole('button', { name: 'At risk' })).toBeVisible()
  await expectSameEvents(page, dashboard)

  await page.close()
  await expect(dashboard.getByText('exist only on this screen')).toBeVisible()
  const download = dashboard.waitForEvent('download')
  await dashboard.getByRole('button', { name: 'Export now' }).click()
  const { stdout } = await app.run('summary', await (await download).path(), '--json')
  expect(JSON.parse(stdout).byType.save.count).toBe(3000)
})

test('site data that is cleared under an idle app is stored anew, and followed still @slow', async ({
  app,
  page,
}) => {
  const { dashboard, id, origin } = await openBoth(app, page)
  await save(page, 5)
  await expectSameEvents(page, dashboard)
  const session = await page.context().newCDPSession(page)
  await session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' })
  const stored = async () => (await list(dashboard)).find((each) => each.id === id)?.events
  await expect.poll(async () => (await stored()) - (await total(page))).toBe(0)
  await race(page)
  await expect(dashboard.getByRole('main')).toContainText('App.vue:8')
  await expect(dashboard.getByRole('alert')).toHaveCount(0)
  await expect.poll(async () => (await app.run('check')).code).toBe(1)
})

test("a page that can store nothing still writes the server's copy, after a reload too @slow", async ({
  app,
  page,
}) => {
  const server = await app.serve()
  await limitQuota(page, server.url, 1)
  await page.goto(server.url)
  await save(page, 1)
  await expect.poll(async () => (await app.run('summary')).stdout).toContain('save')
  await page.reload()
  await race(page)
  await expect.poll(() => server.output).toContain('App.vue:8')
})

test('"New recording" takes the app\'s next events, and faults in it are named @slow', async ({
  app,
  page,
}) => {
  const { dashboard, id } = await openBoth(app, page, '/recordings')
  await dashboard.getByRole('button', { name: 'New recording' }).click()
  await expect(dashboard).toHaveURL(/recording=/)
  await race(page)
  await dashboard.getByRole('link', { name: 'Findings' }).click()
  await expect(dashboard.getByRole('main')).toContainText('App.vue:8')
  expect(await ownId(page)).not.toBe(id)
  const skipped = () => page.evaluate(() => window.frontcpu.debugger.getSkippedChecks())
  const inNew = await skipped()
  await page.reload()
  await race(page)
  expect(inNew).toEqual(await skipped())
})

test("of several files each one's outcome stays on screen, and the good ones open", async ({ page }) => {
  await openDashboard(page)
  await page
    .locator('input[type=file]')
    .setInputFiles([
      fileOf('empty.json', ''),
      fileOf('cut.json', EVENTS.slice(0, -20)),
      fileOf('good.json', EVENTS),
      fileOf('null.json', 'null'),
    ])
  for (const outcome of [
    'Could not import empty.json',
    'from cut.json, with warnings',
    'Imported 2 events from good.json',
    'Could not import null.json',
  ])
    await expect(page.getByText(outcome)).toBeVisible()
  await expect(page.getByRole('banner')).toContainText('good.json')
})

test('a query is saved under a name in use only once that is confirmed', async ({ page }) => {
  await openDashboard(page)
  await page.locator('input[type=file]').setInputFiles(fileOf('good.json', EVENTS))
  await page.getByRole('link', { name: 'Query' }).click()
  const dialog = page.getByRole('dialog')
  for (const query of ['Failed', 'In flight']) {
    await page.getByRole('button', { name: query, exact: true }).click()
    await page.getByRole('button', { name: 'Save query' }).click()
    await dialog.getByLabel('Name').fill('mine')
    await dialog.getByRole('button', { name: 'Save', exact: true }).click()
  }
  await expect(dialog).toContainText('status:failed')
  await dialog.getByRole('button', { name: 'Replace' }).click()
  await expect(page.getByRole('button', { name: 'mine', exact: true })).toHaveAttribute(
    'title',
    'status:inflight',
  )
})
