import { instruction } from '../support/recording'
import {
  card,
  dropFile,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  ingest,
  openDashboard,
  test,
  totals,
  whenReady,
} from './support/dashboard'

const saved = (id) => instruction(id, 'task.save', [1000, 'created'], [1040, 'committed'])
const row = (page, name) =>
  page.getByRole('row').filter({ has: page.getByRole('link', { name, exact: true }) })
const press = (page, name) => page.getByRole('button', { name, exact: true }).click()

test('a recording is renamed, pinned, found after a reload, opened and deleted @slow', async ({ page }) => {
  const name = '<img src=x onerror=alert(1)> {bug}'
  await openDashboard(page, '/recordings')
  await ingest(page, saved('a'))
  await press(page, 'Rename Untitled')
  await page.getByRole('textbox', { name: 'Name' }).fill(name)
  await page.keyboard.press('Enter')
  await press(page, `Pin ${name}`)
  await press(page, 'New recording')
  await expect(row(page, 'Untitled')).toContainText('This tab')

  await page.reload()
  await whenReady(page)
  await expect(row(page, name)).toContainText('Pinned')
  await expect(row(page, name).getByRole('cell', { name: '2', exact: true })).toBeVisible()
  await expect(card(page, 'Space used')).toContainText(/[1-9]\d* B of \d/)
  await expectAccessible(page)

  await row(page, name).getByRole('link').click()
  await expect(page.getByRole('button', { name: `Recording: ${name}` })).toBeVisible()
  await page.goBack()
  await press(page, `Delete ${name}`)
  await expectAccessible(page)
  await press(page, 'Delete')
  await expect(row(page, name)).toHaveCount(0)
  await expect(card(page, 'Space used')).toContainText('0 B of')
})

test('a filter stays behind with its recording, and one that another tab deletes is announced', async ({
  page,
  context,
}) => {
  await openDashboard(page, '/network')
  await dropFile(page, 'first.json', JSON.stringify(saved('a')))
  await expect(page.getByRole('button', { name: 'Recording: first.json' })).toBeVisible()
  await page.evaluate(() => (location.hash += '&origin=https://first.test'))
  await expect(page).toHaveURL(/origin=/)
  await dropFile(page, 'second.json', JSON.stringify(saved('b')))
  await expect(page.getByRole('button', { name: 'Recording: second.json' })).toBeVisible()
  await expect(page).not.toHaveURL(/origin=/)

  const other = await context.newPage()
  await openDashboard(other, '/recordings')
  await press(other, 'Delete second.json')
  await press(other, 'Delete')
  await expect(page.getByText('“second.json”, which was open here, has been deleted.')).toBeVisible()
})

test("another tab's recording and an import are told apart, on a phone too", async ({ page, context }) => {
  const other = await context.newPage()
  await openDashboard(other)
  await other.evaluate(() => window.frontcpu.recordings.create('Checkout'))
  await page.setViewportSize({ width: 390, height: 800 })
  await openDashboard(page, '/recordings')
  await dropFile(page, 'events.json', JSON.stringify(saved('b')))
  await expect(row(page, 'events.json')).toContainText('Imported')
  await expect(row(page, 'Checkout')).toContainText('Live in another tab')
  await expect(row(page, 'Checkout').getByRole('button', { name: /Close the tab/ })).toBeDisabled()
  await expectNoSidewaysScroll(page)

  await other.close()
  await expect(page.getByRole('button', { name: 'Delete Checkout' })).toBeEnabled()
})

test('when the disk refuses, the dashboard says so and offers an export', async ({ page, context }) => {
  await openDashboard(page)
  await page.workers()[0].evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError')
    }
  })
  await ingest(page, saved('a'))
  await expect(page.getByText('kept in memory only')).toBeVisible()
  const download = page.waitForEvent('download')
  await press(page, 'Export now')
  const file = Buffer.concat(await (await (await download).createReadStream()).toArray())
  const other = await context.newPage()
  await openDashboard(other)
  await dropFile(other, 'saved.fcpu', file)
  await expect.poll(() => totals(other)).toMatchObject({ events: 2, committed: 1 })
})
