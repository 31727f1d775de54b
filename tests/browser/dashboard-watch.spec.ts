// The dashboard beside a running app, under the dev server.
import { findPage } from '../../examples/gallery/cases.js'
import { card, expect, expectAccessible, goToPanel, whenReady } from './support/dashboard'
import { test } from './support/gallery'
import { race, testWith } from './support/relay'

test('provoking from the dashboard brings a race out, which it shows beside the lines on disk @slow', async ({
  context,
  gallery,
}) => {
  const app = await context.newPage()
  await app.goto(new URL(`${findPage('/vue/search/bug').path}?server=instant`, gallery).href)
  await app.getByLabel('Fruit').fill('fig')
  const page = await context.newPage()
  await page.goto(new URL('/__cpu/', gallery).href)
  await whenReady(page)

  await page.getByRole('button', { name: 'Make races happen' }).click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Start provoking' }).click()
  await expect(page.getByText('Provoking is on: Reorder.')).toBeVisible()
  await app.bringToFront()
  await expect(async () => {
    await app.getByLabel('Fruit').fill('pe')
    await app.getByLabel('Fruit').fill('pear')
    await expect(card(page, 'Findings')).toContainText(/Stale write.*search.bug.vue:\d+\s*Provoked/, {
      timeout: 6000,
    })
  }).toPass()

  await page
    .getByRole('link', { name: /^Stale write/ })
    .first()
    .click()
  const finding = page.getByRole('article').first()
  await expect(finding.locator('[aria-current="location"]')).toContainText('results.value =')
  await expect(finding).toContainText('frontcpu.provoke({"mode":"reorder"')

  await page.getByRole('button', { name: 'Stop provoking' }).click()
  await expect(page.getByText('Provoking is on')).toBeHidden()
  await app.reload()
  await expect(finding).toContainText('Before the last change')
})

const withApp = testWith('link')

withApp(
  'a browser that follows another speaks of that app when provoking @slow',
  async ({ app, page, otherBrowser }) => {
    const server = await app.serve()
    const other = await otherBrowser()
    await other.goto(server.url)
    await race(other)
    await page.goto(server.dashboard)
    await expect(page.getByRole('main')).toContainText('App.vue:8')

    await page.getByRole('button', { name: 'Provoke', exact: true }).click()
    const dialog = page.getByRole('dialog')
    await expect(dialog).toContainText('The app that you follow runs in')
    await expect(dialog.getByRole('button', { name: 'Start provoking' })).toBeHidden()
    await dialog.getByRole('radio', { name: /^Slow/ }).check()
    await other.evaluate(await dialog.locator('code').innerText())
    await page.keyboard.press('Escape')
    await expect(page.getByText('The app that you follow is being provoked: Slow.')).toBeVisible()

    await other.evaluate(() => window.frontcpu.provoke(null))
    await expect(page.getByText('is being provoked')).toBeHidden()
  },
)

withApp(
  'when the app clears its storage, the page and the dashboard agree that provoking is off @slow',
  async ({ app, page, context }) => {
    const server = await app.serve()
    const tab = await context.newPage()
    await tab.goto(server.url)
    await page.goto(server.dashboard)
    await page.getByRole('button', { name: 'Provoke', exact: true }).click()
    await page.getByRole('button', { name: 'Start provoking' }).click()
    await expect(page.getByText('Provoking is on')).toBeVisible()
    await expect(tab.locator('frontcpu-provoking')).toBeAttached()

    await tab.evaluate(() => localStorage.clear())
    await expect(page.getByText('Provoking is on')).toBeHidden()
    await expect(tab.locator('frontcpu-provoking')).not.toBeAttached()
  },
)

withApp(
  "after its recording is deleted, an app's next one has the page's title @slow",
  async ({ app, page, context }) => {
    const server = await app.serve()
    const tab = await context.newPage()
    const name = () =>
      tab.evaluate(async () => (await window.frontcpu.recordings.list()).find(({ own }) => own)?.name)
    await tab.goto(server.url)
    await race(tab)
    await tab.evaluate(async () => {
      const { list, remove } = window.frontcpu.recordings
      await remove((await list()).find(({ own }) => own).id)
    })
    await race(tab)
    await expect.poll(name).toBe('Race')

    await tab.goto('about:blank')
    await page.goto(server.dashboard)
    await goToPanel(page, 'Recordings')
    await page.getByRole('button', { name: /^Delete.*Race/ }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByRole('link', { name: 'Race' })).toBeHidden()
    await tab.goBack()
    await race(tab)
    await expect.poll(name).toBe('Race')
    await expect(page.getByRole('link', { name: 'Race' })).toBeVisible()

    await page.getByRole('button', { name: 'New recording' }).click()
    await race(tab)
    await expect(page.getByRole('link', { name: 'Race' })).toHaveCount(2)
  },
)
