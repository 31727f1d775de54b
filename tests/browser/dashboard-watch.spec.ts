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

withApp(
  'on a phone, the dock and the badge show over a modal dialog, and apart from each other @slow',
  async ({ app, page }) => {
    app.configure({ dock: true, provoke: { mode: 'lose-reply', match: 'GET /api/a/long/pattern/*' } })
    await page.setViewportSize({ width: 390, height: 700 })
    await page.goto((await app.serve()).url)
    const ours = [page.locator('frontcpu-dock').getByRole('button'), page.getByText(/lose-reply/)]
    await expect(ours[0]).toHaveText('0')
    const [dock, badge] = await Promise.all(ours.map((each) => each.boundingBox()))
    expect(badge.x >= dock.x + dock.width || badge.y + badge.height <= dock.y).toBe(true)

    // Their corners are round, so only their middles are compared.
    const middleOf = ({ x, y, width, height }) =>
      page.screenshot({ clip: { x: x + width / 4, y: y + height / 4, width: width / 2, height: height / 2 } })
    const looks = async () => [await middleOf(dock), await middleOf(badge)]
    const before = await looks()
    await page.evaluate(() => {
      const dialog = document.body.appendChild(document.createElement('dialog'))
      dialog.style.cssText =
        'width: 100vw; height: 100vh; max-width: none; max-height: none; background: teal'
      dialog.showModal()
    })
    await expect.poll(looks).toEqual(before)
  },
)

withApp(
  'a fixed race is set aside with its old source, and told again when it comes back @slow',
  async ({ app, page, context }) => {
    app.configure({ dock: true })
    const server = await app.serve()
    const tab = await context.newPage()
    const dock = tab.locator('frontcpu-dock').getByRole('button')
    const timesTold = () => server.output.split('\n').filter((line) => line.includes('stale-write')).length
    await tab.goto(server.url)
    await race(tab)
    await expect(dock).toHaveText('1 finding')

    app.edit('App.vue', (text) => text.replace('async function show', 'const spare = 1\nconst other = 2\n$&'))
    await expect(dock).toHaveText('0')
    await page.goto(server.dashboard)
    await goToPanel(page, 'Findings')
    await expect(page.getByRole('article')).toContainText('Before the last change')
    await expect(page.locator('[aria-current="location"]')).toContainText('shown.value =')

    await race(tab)
    await expect(dock).toHaveText('1 finding')
    await expect.poll(timesTold).toBe(2)
  },
)
