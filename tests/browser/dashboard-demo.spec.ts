import { plainInstructions } from '../support/instructions'
import { card, expect, ingest, openDashboard, sidePane, test, totals, whenReady } from './support/dashboard'

const eventCount = (page) => page.evaluate(async () => (await window.frontcpu.logger.getStats()).totalEvents)
const recordings = (page) => page.evaluate(() => window.frontcpu.recordings.list())

/** Serves the dashboard as the Vite plugin and the command do. */
async function serveWith(page, tags) {
  await page.route('/', async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, body: (await response.text()).replace('<head>', `<head>${tags}`) })
  })
  await page.goto('/')
  await whenReady(page)
}

test('a click on the board opens its own trace beside it', async ({ page }) => {
  await openDashboard(page, '/', { demo: true })
  await page.getByRole('button', { name: 'Stop' }).click()
  await page.getByRole('textbox', { name: 'Add a task' }).fill('Water the plants')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('list', { name: 'Tasks' })).toContainText('Water the plants')
  await expect(sidePane(page)).toContainText('task.create')
})

test('a scenario chosen on the board gets a recording of its own, and outlives a reload @slow', async ({
  page,
}) => {
  await openDashboard(page, '/', { demo: true })
  const scenario = page.getByLabel('Scenario')
  await scenario.focus()
  await scenario.selectOption({ label: 'Stale connection' })
  await expect(page.getByRole('banner').getByRole('button', { name: 'Demo: Stale connection' })).toBeVisible()
  await expect(card(page, 'In flight')).toContainText(/Stuck\s*First byte/)
  await expect(scenario).toBeFocused()
  await page.setViewportSize({ width: 1100, height: 800 })
  await expect(scenario).toBeHidden()
  await page.setViewportSize({ width: 1440, height: 900 })

  await page.reload()
  await whenReady(page)
  await expect(page.getByRole('button', { name: 'Stop' })).toBeVisible()
  await expect(scenario).toHaveValue('stale-connection')
  expect((await recordings(page)).map(({ name }) => name).sort()).toEqual(['Demo', 'Demo: Stale connection'])
})

test("a new recording gets none of the running demo's events, nor does a reload start the demo in it @slow", async ({
  page,
}) => {
  await openDashboard(page, '/', { demo: true })
  await page.evaluate(() => window.frontcpu.demo.start({ rate: 200 }))
  await expect.poll(() => eventCount(page)).toBeGreaterThan(500)
  await page.evaluate(() => window.frontcpu.recordings.create('Mine'))
  await ingest(page, plainInstructions(3))
  await expect.poll(() => totals(page)).toMatchObject({ events: 6 })
  await page.reload()
  await whenReady(page)
  await expect(page.getByText('Simulated', { exact: true })).toBeHidden()

  await page.evaluate(() => window.frontcpu.demo.start({ scenario: 'burst' }))
  await expect(page.getByText('Simulated', { exact: true })).toBeVisible()
  await expect.poll(() => eventCount(page)).toBeGreaterThan(6)
  expect((await recordings(page)).find(({ name }) => name === 'Mine')).toMatchObject({
    events: 6,
    simulated: false,
  })
})

test('generate fills a new recording, and bad options make none', async ({ page }) => {
  await openDashboard(page)
  expect(await eventCount(page)).toBe(0)
  await expect(page.evaluate(() => window.frontcpu.demo.generate({ events: -1 }))).rejects.toThrow(/above 0/)
  await expect(page.evaluate(() => window.frontcpu.demo.start({ scenario: 'x' }))).rejects.toThrow(/steady/)
  expect(await recordings(page)).toMatchObject([{ events: 0, simulated: false }])

  await page.evaluate(() => window.frontcpu.demo.generate({ events: 5000, seed: 3 }))
  expect(await eventCount(page)).toBeGreaterThanOrEqual(5000)
  await expect.poll(async () => (await totals(page)).events).toBe(await eventCount(page))
  await expect(page.getByText('Simulated', { exact: true })).toBeVisible()
})

test('a long generation shows its progress and can be cancelled', async ({ page }) => {
  await openDashboard(page)
  const outcome = page.evaluate(() =>
    window.frontcpu.demo.generate({ events: 2_000_000 }).catch(({ name }) => name),
  )
  const progress = page.getByRole('progressbar', { name: 'Generating 2,000,000 events' })
  await progress.locator('..').getByRole('button', { name: 'Cancel' }).click()
  expect(await outcome).toBe('AbortError')
  await expect(progress).toBeHidden()
})

test("when watching, no demo starts, and the app's latest tab is followed as tabs come and go @slow", async ({
  page,
  context,
}) => {
  await serveWith(page, '<meta name="frontcpu-mode" content="watch">')
  await expect(page.getByText('Waiting for your app')).toBeVisible()
  const appTab = async (instructions) => {
    const tab = await context.newPage()
    await openDashboard(tab)
    await ingest(tab, plainInstructions(instructions))
    await page.bringToFront()
    return tab
  }
  await appTab(3)
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 3 })
  const second = await appTab(7)
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 7 })
  await second.close()
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 3 })
})

test("the page's file is imported once, however often the page reloads", async ({ page }) => {
  await page.route('/files/run.json', (route) => route.fulfill({ json: plainInstructions(4) }))
  await serveWith(page, '<meta name="frontcpu-file" content="files/run.json">')
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 4 })
  await page.reload()
  await whenReady(page)
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 4 })
  expect((await recordings(page)).filter(({ format }) => format)).toHaveLength(1)
})

test("the board's own tasks outlast a change of network and a reload, and a stopped demo stays stopped @slow", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 700 })
  await openDashboard(page, '/timeline', { demo: true })
  const tasks = page.getByRole('list', { name: 'Tasks' })
  await page.getByRole('button', { name: 'Stop' }).press('Enter')
  await expect(page.getByRole('button', { name: 'Start', exact: true })).toBeFocused()

  await page.getByRole('searchbox', { name: 'Search' }).fill('billing')
  await expect(tasks.getByRole('listitem')).toHaveCount(1)
  const title = page.getByRole('textbox', { name: 'Add a task' })
  await title.fill('浇花')
  await title.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await expect(title).toHaveValue('浇花')
  await title.press('Enter')
  await expect(tasks.getByText('浇花')).toBeInViewport()
  await expect(page.getByRole('searchbox', { name: 'Search' })).toHaveValue('')
  await page.getByRole('button', { name: 'Delete “Cache the avatars”' }).click()
  await expect(sidePane(page)).toContainText('Committed')

  await page.getByRole('combobox', { name: 'Network' }).selectOption('lan')
  await page.reload()
  await whenReady(page)
  await expect(tasks).toContainText('浇花')
  await expect(tasks).not.toContainText('Cache the avatars')
  await expect(page.getByRole('button', { name: 'Start', exact: true })).toBeVisible()

  await page.getByRole('button', { name: 'Timeout' }).click()
  await expect(page.locator('main .corner')).toHaveText(/^\d,\d{3} ms$/)
})

test('on a phone the board keeps the focus, arrows only browse its scenarios, and the timeline can be seen @slow', async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await openDashboard(page, '/', { demo: true })
  await page.getByRole('button', { name: 'More', exact: true }).click()
  await page.getByRole('menuitem', { name: 'Demo' }).click()
  const board = page.getByRole('complementary', { name: 'Demo task board' })
  await expect(board).toBeFocused()
  await page.getByLabel('Scenario').focus()
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Tab']) await page.keyboard.press(key)
  await expect(page.getByRole('banner').getByRole('button', { name: 'Demo: Rollback storm' })).toBeVisible()
  expect(await recordings(page)).toHaveLength(2)
  await page.keyboard.press('Escape')
  await expect(board).toBeHidden()
  await expect(page.locator('body')).not.toBeFocused()

  await card(page, 'Slowest').locator('tbody a').first().click()
  await page.getByRole('button', { name: 'Show on timeline' }).click()
  await expect(sidePane(page)).toBeHidden()
  await expect(
    page.getByRole('option', { selected: true }).and(page.locator('main .option')),
  ).toBeInViewport()
})

test('a link to an instant shows the same in a new tab, and Back undoes a change of scenario @slow', async ({
  page,
  context,
}) => {
  await openDashboard(page, '/timeline', { demo: true })
  await expect(page.getByRole('listbox').getByRole('option').nth(3)).toBeVisible()
  await page.getByRole('button', { name: 'Stop' }).click()
  await page.getByRole('button', { name: 'Step forward' }).click()
  await expect(page).toHaveURL(/(?=.*\bat=)(?=.*recording=)/)
  const instant = (tab) => tab.getByRole('slider', { name: 'Instant' })
  const shown = await instant(page).getAttribute('aria-valuetext')

  const other = await context.newPage()
  await other.goto(page.url())
  await expect(instant(other)).toHaveAttribute('aria-valuetext', shown)
  await other.close()

  await page.getByLabel('Scenario').selectOption('hot-resource')
  await expect(page.getByRole('banner')).toContainText('Demo: Hot resource')
  await page.getByLabel('Scenario').selectOption('burst')
  await expect(page.getByRole('banner')).toContainText('Demo: Burst')
  expect((await recordings(page)).filter(({ simulated }) => simulated)).toHaveLength(2)
  await page.goBack()
  await expect(page.getByRole('banner')).not.toContainText('Burst')
  await expect(instant(page)).toHaveAttribute('aria-valuetext', shown)
})

test('by keyboard the chosen scenario runs, and the board keeps to what was done on it @slow', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 720 })
  await openDashboard(page, '/', { demo: true })
  await page.getByLabel('Scenario').focus()
  for (const key of ['ArrowDown', 'Enter', 'Tab']) await page.keyboard.press(key)
  await expect(page.getByRole('banner')).toContainText('Demo: Hot resource')
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(page.getByLabel('Scenario')).toHaveValue('hot-resource')
  expect(await recordings(page)).toHaveLength(2)

  const tasks = page.getByRole('list', { name: 'Tasks' }).getByRole('listitem')
  const saved = () => expect(page.getByTitle('Saving')).toHaveCount(0)
  await saved()
  const stock = await tasks.count()
  await tasks.last().getByTitle('Raise the estimate').click()
  await expect(tasks.last()).toBeInViewport({ ratio: 0.9 })
  await tasks.nth(4).getByRole('button', { name: 'Delete' }).dblclick({ delay: 60 })
  await page.getByRole('textbox', { name: 'Add a task' }).focus()
  for (let added = 0; added < 15; added++) await page.keyboard.type(`t${added}\n`)
  await expect(tasks).toHaveCount(stock + 14)
  await expect(tasks.last()).toBeInViewport()
  await page.getByRole('searchbox').pressSequentially('zz')
  await expect(page.getByText('No task matches')).toBeVisible()
  await page.getByRole('searchbox').clear()

  await tasks.nth(2).getByTitle('Move to the next column').click()
  await saved()
  const committed = await tasks.allInnerTexts()
  await page.getByRole('button', { name: 'Timeout' }).click()
  await page.reload()
  await whenReady(page)
  await expect.poll(() => tasks.allInnerTexts()).toEqual(committed)

  await page.evaluate(() => window.frontcpu.recordings.create('Mine'))
  await page.getByRole('button', { name: 'Start the demo' }).click()
  await expect(page.getByLabel('Scenario')).toHaveValue('hot-resource')
  await page.evaluate(() => window.frontcpu.demo.generate({ events: 500, scenario: 'race' }))
  await expect(page.getByRole('banner')).toContainText('Demo: Race, 500 events')
})

test('a link to an instant of a live recording has its zoom @slow', async ({ page, context }) => {
  await openDashboard(page, '/timeline', { demo: true })
  await expect(page.getByRole('listbox').getByRole('option').nth(3)).toBeVisible()
  await page.getByRole('button', { name: 'Step forward' }).click()
  await expect(page).toHaveURL(/(?=.*\bzoom=)(?=.*recording=)/)
  const view = async (tab) =>
    /from=[\d.]+&to=[\d.]+/.exec(await tab.locator('.legends a').getAttribute('href'))[0]
  const other = await context.newPage()
  await other.goto(page.url())
  await expect.poll(() => view(other)).toBe(await view(page))
})
