// The screens of an ordinary app, on the gallery's recording that comes with the dashboard.
import { CASES } from '../../examples/gallery/cases.js'
import {
  card,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  goToPanel,
  openDashboard,
  sidePane,
  test,
  whenReady,
} from './support/dashboard'

const OFFER = { name: 'See an ordinary app’s bugs' }
const faultyLine = (within) => within.locator('[aria-current="location"]')

async function openGallery(page, options = undefined) {
  await openDashboard(page, '/', options)
  await page.getByRole('button', OFFER).click()
  await expect(card(page, 'Findings')).toContainText('vue/search.bug.vue')
}

test('from the demo, one click shows the race with its line, and the next ones who wrote what', async ({
  page,
}) => {
  await openGallery(page, { demo: true })
  await expect(page.getByRole('main')).not.toContainText(/instruction|Utilisation|Execute|Committed/i)
  await expect(page.getByRole('navigation', { name: 'Panels' })).not.toContainText('Conflicts')

  await page.getByRole('link', { name: /^Stale write.*q=pe / }).press('Enter')
  const finding = page.getByRole('article', { name: 'Stale write results' })
  await expect(faultyLine(finding)).toContainText('results.value =')
  await expect(finding.getByRole('figure')).toContainText(
    /Older.*q=pe.*Newer.*q=pear.*Wrong for.*Pear.*Peach/s,
  )

  await finding.getByRole('link', { name: 'Open the story' }).press('Enter')
  await expect(page.getByRole('group', { name: 'Answer' })).toContainText('was the network')
  const write = card(page, 'What it caused').getByRole('listitem').filter({ hasText: 'Stale write' })
  await write.getByRole('link', { name: 'results' }).press('Enter')
  await expect(card(page, 'Who wrote this?')).toContainText(
    /Typing in input Fruit wrote this .* GET \/api\/fruits\?q=pe\./,
  )

  await page.getByRole('link', { name: 'Travel to this instant' }).press('Enter')
  await expect(card(page, 'Values')).toContainText('Peach')
  await page.getByRole('button', { name: 'Step back' }).click({ clickCount: 8 })
  await expect(card(page, 'Values')).not.toContainText('Peach')
  await expect(card(page, 'Locks')).toBeHidden()
})

test('each bug of the recording shows its faulty line, also after a reload, and it is imported once', async ({
  page,
}) => {
  await openGallery(page)
  await goToPanel(page, 'Findings')
  await page.reload()
  await whenReady(page)
  await expect(page.getByRole('article')).toHaveCount(11)
  for (const finding of await page.getByRole('article').all()) {
    for (const folded of await finding.getByRole('button', { expanded: false }).all()) await folded.click()
    const id = (await finding.locator('.source').first().innerText()).replace(/\.bug\..*/s, '')
    await expect(faultyLine(finding)).toContainText(CASES.find((entry) => entry.id === id).faultyLine)
  }

  await page.goto('about:blank')
  await openGallery(page)
  const all = await page.evaluate(() => window.frontcpu.recordings.list())
  expect(all.filter(({ format }) => format)).toHaveLength(1)
})

test('arrows move through the stories, and Enter moves on to the one that is open', async ({ page }) => {
  await openGallery(page)
  await goToPanel(page, 'Stories')
  await page.getByRole('link', { name: 'Click on button Brief me' }).press('ArrowDown')
  await expect(page.getByRole('heading', { name: 'Click on button Show orders' })).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(page.locator('.detail:has(article)')).toBeFocused()
})

test('an action that undid its update is shown as rolled back, with the server’s message', async ({
  page,
}) => {
  await openGallery(page)
  await goToPanel(page, 'Query')
  await page.getByRole('button', { name: 'Rolled back' }).click()
  await page.getByRole('link', { name: 'cart.setQuantity' }).click()
  await expect(sidePane(page)).toContainText(/Why rolled back.*422.*Socks come in pairs/s)
  await expect(sidePane(page)).not.toContainText(/Committed|Who blocked/)
})

for (const [colorScheme, width] of [
  ['light', 390],
  ['dark', 1440],
]) {
  test(`its screens pass axe in the ${colorScheme} theme, and fit ${width} px @slow`, async ({ page }) => {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 844 })
    await openGallery(page)
    for (const name of [/^Stale write/, 'Open the story', 'results', 'Travel to this instant', undefined]) {
      await expect(page.locator('[aria-busy="true"]')).toHaveCount(0)
      const next = name && page.getByRole('link', { name, exact: true }).first()
      await next?.waitFor()
      await expectAccessible(page)
      await expectNoSidewaysScroll(page)
      await next?.click()
    }
  })
}
