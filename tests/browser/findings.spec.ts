import { instruction } from '../support/recording'
import {
  card,
  dropFile,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  goToPanel,
  openDashboard,
  sidePane,
  test,
  whenReady,
} from './support/dashboard'

const ORIGIN = 1_750_000_000_000

/** Forty saves of about `takes` ms, one a second from `from` on. */
const saves = (takes, from = 0) =>
  Array.from({ length: 40 }, (_, number) => {
    const at = ORIGIN + from + 1000 * number
    return instruction(
      `save-${at}`,
      'task.save',
      [at, 'created'],
      [at, 'executing'],
      [at + takes + (number % 7), 'committed'],
    )
  }).flat()

async function importEvents(page, name, events) {
  await dropFile(page, name, JSON.stringify(events))
  await expect(page.getByRole('banner').getByRole('button', { name })).toBeVisible()
}

test('the race scenario shows a stale write on the board, and its finding with evidence and a fix @slow', async ({
  page,
}) => {
  await openDashboard(page, '/', { demo: true })
  await page.evaluate(() => window.frontcpu.demo.start({ scenario: 'race', seed: 1 }))
  await expect(page.getByRole('list', { name: 'Tasks' }).getByText('Stale', { exact: true })).toBeVisible()

  await card(page, 'Findings')
    .getByRole('link', { name: /Stale write/ })
    .click()
  const finding = page.getByRole('article', { name: 'Stale write task.refresh' })
  await expect(finding).toContainText('task.refresh read task:1 before task.update changed it')
  await expect(finding.getByRole('figure').getByRole('listitem')).toHaveCount(4)
  await expect(finding).toContainText('Schedule the resource as read-write')
  await expectAccessible(page)

  await finding.getByRole('figure').getByRole('link', { name: 'task.update' }).click()
  await expect(sidePane(page)).toContainText('task.update')
  expect(await page.evaluate(() => window.frontcpu.debugger.getFindings())).toContainEqual(
    expect.objectContaining({ kind: 'stale-write', resource: 'task:1' }),
  )
})

test('two recordings are compared without opening the other, and a reload keeps the choice @slow', async ({
  page,
}) => {
  await openDashboard(page, '/compare')
  await expect(page.getByText('Too little to compare.')).toBeVisible()
  await importEvents(page, 'slow.json', saves(400))
  await importEvents(page, 'quick.json', saves(100))
  await goToPanel(page, 'Compare')
  await expect(page.getByText('No change beyond noise.')).toBeVisible()

  await page.getByLabel('Before: recording').selectOption({ label: 'slow.json' })
  const verdict = page.getByRole('status').filter({ hasText: 'It got' })
  await expect(verdict).toContainText('It got better.')
  await expect(verdict).toContainText(/task\.save · Median\s*403 ms → 103 ms.*−74%\s*mostly in Execute/)
  await expect(page.getByRole('banner').getByRole('button', { name: 'quick.json' })).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Swap' }).click()
  await expect(verdict).toContainText('It got worse.')
  await page.reload()
  await whenReady(page)
  await expect(verdict).toContainText('It got worse.')

  await page.setViewportSize({ width: 390, height: 800 })
  await expectNoSidewaysScroll(page)
  await page.setViewportSize({ width: 1440, height: 900 })
  await card(page, 'By type').getByRole('link', { name: '406 ms' }).last().click()
  await expect(page.getByText(/^5 instructions/)).toBeVisible()
  await page.goBack()
  await card(page, 'By type').getByRole('link', { name: '40', exact: true }).last().click()
  await expect(page.getByRole('banner').getByRole('button', { name: 'slow.json' })).toBeVisible()
  await expect(page.getByText('40 instructions').first()).toBeVisible()
})

test('a recording that is gone is named as the cause', async ({ page }) => {
  await openDashboard(page, '/compare?before=gone')
  await expect(page.getByRole('alert')).toContainText('There is no recording with the id "gone"')
})
