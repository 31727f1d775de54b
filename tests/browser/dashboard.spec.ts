import { readFile } from 'node:fs/promises'
import { plainInstructions } from '../support/instructions'
import { instruction } from '../support/recording'
import {
  card,
  cellsOf,
  dropFile,
  expect,
  goToPanel,
  ingest,
  openDashboard,
  pointAt,
  sidePane,
  test,
  totals,
  whenReady,
} from './support/dashboard'

const results = (page) => page.getByRole('table', { name: 'Instructions' })

test('50,000 results take a few dozen rows, and the last can be reached @slow', async ({ page }) => {
  await openDashboard(page, '/query')
  await ingest(page, plainInstructions(50_000))
  await expect(card(page, 'Results')).toContainText('50,000 instructions')
  await results(page).focus()
  await page.keyboard.press('End')
  await expect(results(page).getByTitle('i0', { exact: true })).toBeInViewport()
  expect(await results(page).getByRole('row').count()).toBeLessThan(60)
})

test('a scrolled list holds its place under new events, and offers them', async ({ page }) => {
  await openDashboard(page, '/query')
  await ingest(page, plainInstructions(1000))
  await expect(card(page, 'Results')).toContainText('1,000 instructions')
  await results(page).evaluate((table) => table.scrollTo(0, 9000))
  const reading = results(page).getByTitle('i690', { exact: true })
  await expect(reading).toBeInViewport()
  const place = await reading.boundingBox()

  await ingest(page, plainInstructions(25, { first: 1000 }))
  await expect(page.getByRole('button', { name: '25 new' })).toBeVisible()
  expect(await reading.boundingBox()).toEqual(place)
  await results(page).evaluate((table) => table.scrollTo(0, 18_000))
  await expect(results(page).locator('[aria-rowindex="602"]').getByRole('link')).toHaveAttribute(
    'title',
    'i399',
  )

  await page.getByRole('button', { name: '25 new' }).click()
  await expect(results(page).getByTitle('i1024', { exact: true })).toBeInViewport()
})

test("a chart's zoom holds under new events @slow", async ({ page }) => {
  await openDashboard(page, '/performance')
  await ingest(page, plainInstructions(700))
  const trend = card(page, 'Latency over time')
  const chart = trend.getByRole('img')
  const timeAt = async (across) => {
    await page.mouse.move(0, 0)
    await expect(trend.locator('.chart-tip-title')).toBeHidden()
    await pointAt(page, chart, across)
    await expect(trend.locator('.chart-tip-title')).toBeVisible()
    return trend.locator('.chart-tip-title').innerText()
  }
  const whole = await timeAt(0.85)
  await pointAt(page, chart, 0.5)
  await page.keyboard.down('Control')
  for (let turn = 0; turn < 5; turn++) await page.mouse.wheel(0, -300)
  await page.keyboard.up('Control')
  await expect(trend.getByRole('button', { name: 'Reset zoom' })).toBeVisible()
  const zoomed = await timeAt(0.85)
  expect(zoomed).not.toBe(whole)

  await ingest(page, plainInstructions(400, { first: 700 }))
  await expect(page.getByRole('table', { name: 'Latency by type' })).toContainText('1,100')
  expect(await timeAt(0.85)).toBe(zoomed)
  await trend.getByRole('button', { name: 'Reset zoom' }).click()
  expect((await timeAt(0.85)) > whole).toBe(true)
})

test('markup and __proto__ are plain names in tables, tooltips and queries', async ({ page }) => {
  const markup = '<img src=x onerror="window.ran=1">'
  await openDashboard(page)
  const events = plainInstructions(9, {
    shape: (n) => ({ type: n < 6 ? markup : '__proto__', resource: '__proto__' }),
  })
  const conflict = { conflictingInstructions: ['i0'], conflictingResources: ['__proto__'], waitTime: 7 }
  const later = (event, eventType, payload = {}) => ({
    ...event,
    eventType,
    payload,
    timestamp: event.timestamp + 1,
  })
  await ingest(page, [
    ...events,
    later(events[0], 'instruction.executing'),
    later(events[2], 'scheduler.conflict_detected', conflict),
  ])
  await expect(card(page, 'Top types').getByRole('listitem')).toHaveText([`${markup}6`, '__proto__3'])
  await expect(card(page, 'Hot resources').getByRole('listitem')).toHaveText(['__proto__1 × 7 ms'])

  await goToPanel(page, 'Performance')
  await pointAt(page, card(page, 'Time by stage').getByRole('img'), 0.5)
  await expect(card(page, 'Time by stage').locator('.chart-tip-title')).toHaveText(markup)
  await page.getByRole('table', { name: 'Latency by type' }).getByRole('link', { name: markup }).click()
  await expect(card(page, 'Results')).toContainText('6 instructions')
  await expect(results(page).getByRole('link').first()).toHaveText(markup)
  expect(await page.evaluate(() => [window.ran, document.images.length])).toEqual([undefined, 0])
})

test('a drag on the strip narrows every panel, and Back and reload keep range, query and selection @slow', async ({
  page,
}) => {
  await openDashboard(page)
  await ingest(page, plainInstructions(200))
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 200 })
  const strip = page.getByTitle(/Drag to set the time range/)
  await pointAt(page, strip, 0.2525)
  await page.mouse.down()
  await pointAt(page, strip, 0.5025)
  await page.mouse.up()
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 50 })
  await page.getByRole('slider', { name: 'End of the time range' }).press('Shift+ArrowRight')
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 70 })

  await page.getByRole('link', { name: '70 committed' }).click()
  await results(page).getByTitle('i120', { exact: true }).click()
  await page.reload()
  await whenReady(page)
  await expect(card(page, 'Results')).toContainText('70 instructions')
  await expect(page.getByRole('combobox', { name: 'Query' })).toHaveValue('status:committed')
  await expect(sidePane(page)).toBeVisible()
  await page.goBack()
  await expect(sidePane(page)).toBeHidden()
  await page.getByRole('button', { name: 'Clear the time range' }).click()
  await expect(card(page, 'Results')).toContainText('200 instructions')
})

test('a query is typed, sorted, saved and shown as events @slow', async ({ page }) => {
  await openDashboard(page)
  await ingest(page, plainInstructions(30, { shape: (n) => ({ takes: ((n * 7) % 30) + 1 }) }))
  await page.keyboard.press('/')
  await expect(page.getByRole('combobox', { name: 'Query' })).toBeFocused()
  await page.keyboard.type('duration>27ms')
  await expect(card(page, 'Results')).toContainText('3 instructions')
  await page.getByRole('button', { name: 'Duration', exact: true }).click()
  await expect
    .poll(async () => (await cellsOf(results(page))).map((cells) => cells[3]))
    .toEqual(['30 ms', '29 ms', '28 ms'])

  await page.getByRole('button', { name: 'Save query' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Tail')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Clear the query' }).click()
  await page.reload()
  await page.getByRole('button', { name: 'Tail', exact: true }).click()
  await page.getByRole('button', { name: 'Events' }).click()
  await expect(card(page, 'Results')).toContainText('6 events')
})

test('pausing holds the screen while recording goes on', async ({ page }) => {
  await openDashboard(page)
  await ingest(page, plainInstructions(5))
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 5 })
  await page.getByRole('button', { name: 'Live' }).click()
  await ingest(page, plainInstructions(5, { first: 5 }))
  await page.waitForTimeout(1500)
  expect(await totals(page)).toMatchObject({ instructions: 5 })
  await page.keyboard.press('p')
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 10 })
})

test('the theme follows the system until it is switched, and both choices survive a reload', async ({
  page,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  await openDashboard(page)
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Switch theme')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Light theme' }).click()
  await page.getByRole('button', { name: '中文' }).click()
  await page.reload()
  await expect(page.getByRole('link', { name: '概览' })).toBeVisible()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light')
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN')
})

test('the slowest stand still under the pointer', async ({ page }) => {
  await openDashboard(page)
  const lasting = (id, ms) =>
    instruction(id, id, [1000, 'created'], [1000, 'executing'], [1000 + ms, 'committed'])
  await ingest(page, lasting('slow', 100))
  const rows = card(page, 'Slowest').locator('tbody tr')
  await expect(rows).toHaveCount(1)
  // However slow the machine, the pointer must not count as left lying there.
  await page.evaluate(() => {
    const { setTimeout } = window
    window.setTimeout = (run, ms, ...rest) => setTimeout(run, ms === 2000 ? 600_000 : ms, ...rest)
  })
  await rows.hover()
  await ingest(page, lasting('slower', 200))
  await expect(page.getByText('The slowest, slower')).toBeVisible()
  await expect(rows).toHaveCount(1)
  await page.mouse.move(0, 0)
  await expect(rows).toHaveCount(2)
})

test("a result's percentiles leave out what was cancelled, and its CSV keeps its order", async ({ page }) => {
  await openDashboard(page, '/query?sort=-duration')
  const ending = (id, ms, end) => instruction(id, 'save', [1000, 'created'], [1000 + ms, end])
  await ingest(page, [
    ...ending('a', 1, 'cancelled'),
    ...ending('b', 2, 'cancelled'),
    ...ending('c', 90, 'committed'),
  ])
  await expect(card(page, 'Results')).toContainText('3 instructions · p50 90 ms')
  await page.getByRole('button', { name: 'Export result' }).click()
  const download = page.waitForEvent('download')
  await page.getByRole('menuitem', { name: /CSV/ }).click()
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\n')
  expect(lines.slice(1).map(([id]) => id)).toEqual(['c', 'b', 'a'])
})

test('a HAR claims no stages and no count of rollbacks', async ({ page }) => {
  await openDashboard(page)
  const entry = {
    startedDateTime: '2026-03-14T09:30:00Z',
    time: 40,
    request: { method: 'GET', url: 'https://api.example.com/tasks' },
    response: { status: 200 },
  }
  await dropFile(page, 'run.har', JSON.stringify({ log: { version: '1.2', entries: [entry] } }))
  await expect(page.getByText('Not in this file:')).toBeVisible()
  await expect(card(page, 'Stage breakdown')).toBeHidden()
  expect(await totals(page)).not.toHaveProperty('rolled back')
})

test('beside an instruction, the result table drops columns rather than clip them', async ({ page }) => {
  await page.setViewportSize({ width: 1100, height: 800 })
  await openDashboard(page, '/query')
  await ingest(page, plainInstructions(3))
  await results(page).getByTitle('i0', { exact: true }).click()
  await expect(sidePane(page)).toBeVisible()
  await expect.poll(() => results(page).evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0)
})

test('a click on a tab is not lost to a change of recording while its code loads', async ({ page }) => {
  const held = []
  await page.route(/QueryView.*\.js/, (route) => held.push(route))
  await openDashboard(page)
  await page.getByRole('link', { name: 'Query', exact: true }).click()
  await expect.poll(() => held.length).toBe(1)
  await page.evaluate(() => window.frontcpu.recordings.create('Another'))
  await expect(page.getByRole('banner')).toContainText('Another')
  await held[0].continue()
  await expect(card(page, 'Results')).toBeVisible()
})
