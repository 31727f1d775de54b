import { existsSync, readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { plainInstructions, START } from '../support/instructions'
import {
  card,
  cellsOf,
  dropFile,
  expect,
  goToPanel,
  ingest,
  openDashboard,
  sidePane,
  test,
  totals,
  whenReady,
} from './support/dashboard'

const SAMPLES = new URL('../../../shared/samples/front-cpu/', import.meta.url)

const find = (page, query) => page.evaluate((text) => window.frontcpu.logger.queryInstructions(text), query)
const idsOf = (rows) => [...new Set(rows.map(({ instructionId }) => instructionId))].sort()
const picker = (page) => page.getByRole('button', { name: /^Recording:/ })

async function exported(page, format) {
  await page.getByRole('button', { name: 'Export result' }).click()
  const download = page.waitForEvent('download')
  await page.getByRole('menuitem', { name: format }).click()
  return readFileSync(await (await download).path(), 'utf8')
}

test('watch the demo, reload, find what rolled back, replay one and take them away', async ({ page }) => {
  await openDashboard(page, '/', { demo: true })
  await expect(page.getByText('Simulated', { exact: true })).toBeVisible()
  await expect(page.getByRole('group', { name: 'Instructions per second' })).toContainText(/[1-9]/)
  const { events } = await totals(page)
  await expect.poll(async () => (await totals(page)).events).toBeGreaterThan(events)

  await page.getByRole('button', { name: 'Failure' }).click()
  await expect.poll(async () => (await find(page, 'tag:click rolledback:true status:failed')).total).toBe(1)
  await page.keyboard.press('Escape')
  const earlier = idsOf((await find(page, '')).rows)

  await page.reload()
  await whenReady(page)
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect.poll(async () => (await find(page, 'status:inflight')).total).toBe(0)
  expect(idsOf((await find(page, '')).rows)).toEqual(expect.arrayContaining(earlier))
  await expect(page.getByRole('img', { name: /The page reloaded/ })).toBeVisible()

  await goToPanel(page, 'Query')
  await page.getByRole('button', { name: 'Rolled back' }).click()
  const { total, rows } = await find(page, 'rolledback:true')
  await expect(card(page, 'Results')).toContainText(new RegExp(`Results\\s*${total} instruction`))

  expect(idsOf(JSON.parse(await exported(page, /^JSON Opens/)).events)).toEqual(idsOf(rows))
  const lines = parse(await exported(page, /^CSV/), { bom: true, columns: true })
  expect(lines.map(({ instructionId }) => instructionId).sort()).toEqual(idsOf(rows))

  await page.getByRole('table', { name: 'Instructions' }).getByRole('link').first().click()
  await sidePane(page).getByRole('button', { name: 'Replay' }).click()
  await expect(sidePane(page)).toContainText('optimistic.rolled_back')
})

test('a real front-cpu export, dropped on the page, shows every expected figure', async ({ page }) => {
  test.skip(!existsSync(SAMPLES), 'the folder of public sample files is absent')
  const sample = (name) => readFileSync(new URL(name, SAMPLES))
  const { byType, slowest, rolledBack, ...counts } = JSON.parse(sample('task-board.expected.json'))
  const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })
  const ms = (value) => `${figure(value)} ms`

  await openDashboard(page, '/', { demo: true })
  await dropFile(page, 'task-board.json', sample('task-board.json'))
  await expect.poll(() => totals(page)).toEqual({ ...counts, 'rolled back': rolledBack })
  await expect(page.getByText('Not in this file:').locator('..')).toContainText(/Conflicts.*Network/)
  await expect(page.getByText('Simulated', { exact: true })).toBeHidden()

  const slow = card(page, 'Slowest').getByRole('table')
  expect((await cellsOf(slow)).map((cells) => cells.at(-1))).toEqual(
    slowest.map(({ duration }) => ms(duration)),
  )
  const ids = await slow.getByRole('link').evaluateAll((links) => links.map(({ title }) => title))
  expect(ids).toEqual(slowest.map(({ instructionId }) => instructionId))

  await goToPanel(page, 'Performance')
  const expected = Object.entries(byType).map(([type, { count, successRate, avgLatency, p50, p95, p99 }]) => [
    type,
    '',
    String(count),
    `${figure(successRate * 100)}%`,
    ...[avgLatency, p50, p95, p99].map(ms),
  ])
  expect((await cellsOf(page.getByRole('table', { name: 'Latency by type' }))).sort()).toEqual(
    expected.sort(),
  )
})

/** As `front-cpu` exports it: stage times on the ending event, and no resources or requests. */
function frontCpuExport() {
  const events = plainInstructions(3, { shape: (n) => ({ takes: 100, outcome: n ? 'committed' : 'failed' }) })
  for (const event of events.filter(({ eventType }) => eventType !== 'instruction.created')) {
    const at = event.timestamp - 100
    event.payload = { timestamps: { IF: at, SCH: at + 10, EX: at + 10, RES: at + 100, WB: at + 100 } }
  }
  return JSON.stringify({ events, stats: { totalEvents: events.length }, exportTime: START })
}

test('a file says what it lacks, a HAR of the same run fills it in, and Back and reload keep the place @slow', async ({
  page,
}) => {
  await openDashboard(page)
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Import a file' }).click()
  await (
    await chooser
  ).setFiles({ name: 'run.json', mimeType: 'application/json', buffer: Buffer.from(frontCpuExport()) })
  await expect.poll(() => totals(page)).toMatchObject({ events: 6, instructions: 3, committed: 2, failed: 1 })
  await expect(card(page, 'Hot resources')).toContainText('Not in this file')

  await page.reload()
  await expect(picker(page)).toContainText('run')
  await page.evaluate(() => (location.hash = '/performance'))
  await expect(page.getByRole('table', { name: 'Latency by type' })).toContainText('66.7%')
  await page.goBack()
  await page.goBack()
  await expect(page.getByText('Nothing recorded yet')).toBeVisible()
  await page.goForward()
  await expect(page.getByText('requests (Network)')).toBeVisible()

  const entry = {
    startedDateTime: new Date(START + 110).toISOString(),
    request: {
      method: 'PUT',
      url: 'https://api.example.com/tasks/1',
      headers: [{ name: 'X-Correlation-ID', value: 'c1' }],
    },
    response: { status: 200 },
    timings: { send: 1, wait: 70, receive: 9 },
  }
  await dropFile(page, 'run.har', JSON.stringify({ log: { version: '1.2', entries: [entry] } }))
  await page.getByRole('button', { name: 'Join' }).click()
  await expect.poll(async () => idsOf((await find(page, 'http:200')).rows)).toEqual(['i1'])
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 3 })
  await expect(page.getByText('requests (Network)')).toBeHidden()
})

test('a file that cannot be read names the cause and changes nothing; a broken line costs only itself', async ({
  page,
}) => {
  await openDashboard(page)
  await ingest(page, plainInstructions(5))
  await dropFile(page, 'nothing.json', 'null')
  await expect(page.getByRole('alert')).toContainText(/Could not import nothing\.json\..*null/)
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 5 })
  expect(await page.evaluate(() => window.frontcpu.recordings.list())).toHaveLength(1)

  const lines = plainInstructions(2).map((event) => JSON.stringify(event))
  await page.evaluate(
    (text) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', text)
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
    },
    lines.toSpliced(2, 0, '{"eventType": oops').join('\n'),
  )
  await expect(page.getByText(/line 3/i)).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
  await expect.poll(() => totals(page)).toMatchObject({ instructions: 2 })
})
