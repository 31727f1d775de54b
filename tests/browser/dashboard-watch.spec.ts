// The dashboard beside a running app, under the dev server.
import { findPage } from '../../examples/gallery/cases.js'
import { card, expect, expectAccessible, whenReady } from './support/dashboard'
import { test } from './support/gallery'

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
