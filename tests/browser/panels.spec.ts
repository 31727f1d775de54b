import { readFileSync } from 'node:fs'
import { holder, optimistic, request, waiter } from '../support/panels'
import { instruction } from '../support/recording'
import { runDemo } from '../support/run-demo'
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
} from './support/dashboard'

const T0 = Date.UTC(2026, 2, 14, 9, 30)
const MARKUP = '<img src=x onerror=window.ran=true>'

const answer = (within) => within.getByRole('group', { name: 'Answer' })
const table = (page, name) => page.getByRole('table', { name, exact: true })

async function openScenario(page, scenario) {
  await openDashboard(page)
  await dropFile(page, `${scenario}.json`, JSON.stringify(await runDemo({ scenario, duration: 30_000 })))
  await expect(page).toHaveURL(/recording=/)
}

/** Each round, a second long, has one conflict, one rollback and one request. */
function rounds(first, count, { type = 'edit', resource = 'doc' } = {}) {
  return Array.from({ length: count }, (_, index) => {
    const [n, at] = [first + index, T0 + (first + index) * 1000]
    return [
      ...holder(`h${n}`, type, resource, at, at + 400),
      ...waiter(`w${n}`, type, resource, `h${n}`, { from: at + 10, until: at + 400 + n, end: at + 900 }),
      ...optimistic(`o${n}`, type, at, {
        error: `HTTP 500 ${type}`,
        before: { [resource]: 1 },
        shown: { [resource]: type },
      }),
      ...request(`r${n}`, at, { TTFB: 100 }, { type, origin: resource }),
    ]
  }).flat()
}

test('stale-connection: one click tells which request is stuck, and in which phase', async ({ page }) => {
  await openDashboard(page)
  await page.evaluate(() => window.frontcpu.demo.start({ scenario: 'stale-connection' }))
  await goToPanel(page, 'Network')
  const stuck = answer(card(page, 'Open right now'))
  await expect(stuck).toContainText(/PUT \/api\/schedule\/mon\/1 is stuck in First byte.*may be stale/)
  await stuck.getByRole('link', { name: 'PUT /api/schedule/mon/1' }).click()
  await expect(sidePane(page).getByRole('heading', { name: 'schedule.update' })).toBeVisible()
  await expect(sidePane(page).getByRole('group', { name: 'Attempt 1' })).toContainText(
    /Simulated.*First byte/,
  )
})

test('rollback-storm: one click tells which type rolls back, why, and what the user saw @slow', async ({
  page,
}) => {
  await openScenario(page, 'rollback-storm')
  await goToPanel(page, 'Rollbacks')
  const { byInstructionType } = await page.evaluate(() =>
    window.frontcpu.logger.analyzeOptimisticRollbackRate(),
  )
  const { rollbacks, total } = byInstructionType['task.move']
  await expect(answer(page)).toContainText(`task.move rolls back most: ${rollbacks} of its ${total} updates`)
  await expect(answer(page)).toContainText('The main reason is Conflict (409)')
  const [[field, before, shown, after]] = await cellsOf(table(page, 'What the user saw'))
  expect([field, after]).toEqual(['column', before])
  expect(['"todo"', '"doing"', '"done"'].filter((column) => column !== before)).toContain(shown)

  await answer(page).getByRole('link', { name: 'task.move' }).click()
  await expect(card(page, 'Results')).toContainText(`${rollbacks} instructions`)
})

test('flaky-network: one click tells that reading makes the p99, and one more lists those requests', async ({
  page,
}) => {
  await openScenario(page, 'flaky-network')
  await goToPanel(page, 'Network')
  await expect(answer(page)).toContainText(/^Read makes the p99 of [12],\d{3} ms/)
  await answer(page).getByRole('button', { name: 'Read' }).click()
  await expect(
    card(page, 'Waterfall').getByRole('button', { name: /^Remove the filter: ≥/ }),
  ).toBeInViewport()
  const bars = table(page, 'Waterfall').getByRole('rowgroup').getByRole('img')
  await expect(bars.last()).toHaveAccessibleName(/Read [12],\d{3} ms/)
  expect(await bars.count()).toBeLessThan(6)
})

test('hot-resource: the conflicts lead to the root, and a pick survives a reload @slow', async ({ page }) => {
  await openScenario(page, 'hot-resource')
  await goToPanel(page, 'Conflicts')
  await expect(answer(page)).toContainText(/^task:1 is the most contended.*schedule\.rebuild at the root/)
  await table(page, 'Most contended resources').getByRole('button', { name: 'schedule:mon' }).click()
  await expect(page).toHaveURL(/waits=/)
  await page.reload()
  const meetings = async () =>
    (await cellsOf(table(page, 'Waits'))).map((cells) => cells.slice(1, 4).join(' '))
  await expect.poll(meetings).toEqual(Array(6).fill('schedule.update schedule:mon schedule.rebuild'))
})

for (const [route, name, prefix] of [
  ['/conflicts?order=newest', 'Waits', 'w'],
  ['/rollbacks', 'Every rollback', 'o'],
  ['/network', 'Waterfall', 'r'],
]) {
  test(`"${name}" holds its place under new events and when an instruction opens`, async ({ page }) => {
    await openDashboard(page, route)
    await ingest(page, rounds(0, 300))
    const list = table(page, name)
    const link = (n) =>
      list.locator(`a[href$="instruction=${prefix}${n}"], a[href*="instruction=${prefix}${n}&"]`)
    await expect(link(299)).toBeAttached()
    await list.evaluate((node) => (node.scrollIntoView({ block: 'center' }), node.scrollTo(0, 3000)))
    await expect(link(195)).toBeInViewport()
    const place = await link(195).boundingBox()
    const inList = async () => (await link(195).boundingBox()).y - (await list.boundingBox()).y
    const depth = await inList()

    await ingest(page, rounds(300, 25))
    await expect(page.getByRole('button', { name: '25 new' })).toBeVisible()
    expect(await inList()).toBe(depth)
    expect(await list.getByRole('row').count()).toBeLessThan(60)

    await link(195).click()
    await expect(sidePane(page)).toBeVisible()
    await expect.poll(async () => Math.abs((await link(195).boundingBox()).y - place.y)).toBeLessThan(30)
    await page.getByRole('button', { name: '25 new' }).click()
    await expect(link(324)).toBeVisible()
  })
}

for (const [route, name, down] of [
  ['/conflicts', 'Conflicts over time', 0.2],
  ['/rollbacks', 'Rollback rate over time', 0.5],
  ['/conflicts?order=newest', 'Resource lanes', 0.2],
]) {
  test(`the zoom of "${name}" holds under new events`, async ({ page }) => {
    await openDashboard(page, route)
    await ingest(page, rounds(0, 25))
    const chart = card(page, name).getByRole('img', { name })
    await expect(chart.locator('canvas')).toBeVisible()
    const picture = async () => {
      await page.mouse.move(0, 0)
      await expect(chart.locator('.chart-tip')).toBeHidden()
      await page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
      )
      return chart.locator('canvas').evaluate((canvas) => canvas.toDataURL())
    }
    const whole = await picture()
    await pointAt(page, chart, 0.4, down)
    await page.keyboard.down('Control')
    for (let turn = 0; turn < 5; turn++) await page.mouse.wheel(0, -300)
    await page.keyboard.up('Control')
    const reset = card(page, name).getByRole('button', { name: 'Reset zoom' })
    await expect(reset).toBeVisible()
    const zoomed = await picture()
    expect(zoomed === whole).toBe(false)

    await ingest(page, rounds(25, 4))
    await expect(answer(page)).toContainText(/29 of (its )?29/)
    await expect.poll(async () => (await picture()) === zoomed).toBe(true)
    await reset.click()
    await expect.poll(async () => [whole, zoomed].includes(await picture())).toBe(false)
  })
}

test('markup and __proto__ are plain names in sentences, tables and tooltips', async ({ page }) => {
  await openDashboard(page, '/conflicts')
  // As a file, because Playwright leaves keys named __proto__ out of what it passes to a page.
  await dropFile(page, 'names.json', JSON.stringify(rounds(0, 20, { type: MARKUP, resource: '__proto__' })))
  async function expectTooltip(name, across, down, text) {
    const chart = card(page, name).getByRole('img', { name })
    await expect(async () => {
      await pointAt(page, chart, across, down)
      await expect(chart.locator('.chart-tip')).toContainText(text, { timeout: 1000 })
    }).toPass()
    await expect(page.locator('main img')).toHaveCount(0)
  }
  await expect(answer(page)).toContainText('__proto__ is the most contended resource: 20 of 20 conflicts')
  await expect(table(page, 'Waits')).toContainText(MARKUP)
  await expectTooltip('Who waits for whom', 0.35, 0.5, `${MARKUP} waits for __proto__`)
  await expectTooltip('Resource lanes', 0.5, 0.15, MARKUP)
  await card(page, 'Conflicts over time').getByRole('button', { name: 'Show as a table' }).click()
  await expect(table(page, 'Conflicts over time').getByRole('button', { name: '__proto__' })).toHaveCount(20)

  await goToPanel(page, 'Rollbacks')
  await expect(answer(page)).toContainText(`${MARKUP} rolls back most: 20 of its 20 updates`)
  expect(await cellsOf(table(page, 'What the user saw'))).toEqual([['__proto__', '1', `"${MARKUP}"`, '1']])
  await answer(page).getByRole('link', { name: MARKUP }).click()
  await expect(card(page, 'Results')).toContainText('20 instructions')

  await goToPanel(page, 'Network')
  await table(page, 'Percentiles by origin').getByRole('button', { name: '__proto__' }).click()
  await expect(table(page, 'Waterfall')).toHaveAttribute('aria-rowcount', '21')
  await expect(page.locator('main img')).toHaveCount(0)
  expect(await page.evaluate(() => window.ran)).toBeUndefined()
})

test('a file that lacks the data says so, and shows no zeros', async ({ page }) => {
  await openDashboard(page)
  await dropFile(
    page,
    'bare.json',
    JSON.stringify(instruction('A', 'save', [T0, 'created'], [T0 + 5, 'committed'])),
  )
  await expect(page).toHaveURL(/recording=/)
  for (const panel of ['Conflicts', 'Rollbacks', 'Network']) {
    await goToPanel(page, panel)
    await expect(page.getByRole('main')).toContainText('Not in this file')
    await expect(page.getByRole('main')).not.toContainText('0')
  }
})

test('a leak and hidden timing are explained, and the leak can be listed', async ({ page }) => {
  await openDashboard(page, '/network')
  await ingest(page, [
    ...request(
      'fine',
      T0,
      { TTFB: 80 },
      { origin: 'https://cdn.test', source: 'measured', timingHidden: true },
    ),
    ...request('lost', T0, { TTFB: 20, READ: null }),
  ])
  await expect(page.getByRole('main')).toContainText(
    /early phases of https:\/\/cdn\.test.*Timing-Allow-Origin/,
  )
  await page.getByRole('status').filter({ hasText: '1 attempt leaked' }).getByRole('button').click()
  await expect(table(page, 'Waterfall').getByRole('rowgroup')).toHaveText(/^[\d:.]+GET \/lost\s*Leak/)
})

test('an ordinary app is told nothing of a pipeline', async ({ page }) => {
  await openDashboard(page)
  await dropFile(page, 'gallery.fcpu', readFileSync(new URL('../fixtures/gallery-v1.fcpu', import.meta.url)))
  await expect(page).toHaveURL(/recording=/)
  const main = page.getByRole('main')
  for (const [panel, text] of [
    ['Performance', /GET \/api\/job has the highest p95.* goes to Queue[^]*Action\s*people\.select/],
    ['Network', /Provoking held 1 reply/],
    ['Compare', /too rare to test[^]*different mixes of types/],
    ['What if', /GET \/api\/job 2× faster/],
    ['Conflicts', /Nothing here takes locks/],
  ]) {
    await goToPanel(page, panel)
    await expect(main).toContainText(text)
    await expect(main).not.toContainText(
      /instruction|committed|\bstage|Execute|Leaks|Concurrency|Total wait/i,
    )
  }
})
