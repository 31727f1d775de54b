import { expect, expectAccessible, expectNoSidewaysScroll, openDashboard, test } from './support/dashboard'
import { PANEL_ROUTES } from './support/routes.js'

test.describe.configure({ timeout: 300_000 })

/** Visits every route: the panels, then an instruction as a page and beside a panel. */
async function walk(page, check) {
  const [slowest] = await page.evaluate(() => window.frontcpu.debugger.getSlowestInstructions(1))
  const id = encodeURIComponent(slowest?.instructionId ?? 'absent')
  for (const hash of [...PANEL_ROUTES, `#/instruction/${id}`, `#/query?instruction=${id}`]) {
    const title = await page.title()
    await page.evaluate((to) => (location.hash = to), hash)
    await expect(page).not.toHaveTitle(title)
    await expect(page.locator('[aria-busy="true"]')).toHaveCount(0)
    await check()
  }
}

async function openWithEvents(page) {
  await openDashboard(page)
  await page.evaluate(() => window.frontcpu.demo.generate({ events: 6000, seed: 1 }))
}

for (const colorScheme of ['light', 'dark']) {
  test(`every route passes axe in the ${colorScheme} theme @slow`, async ({ page }) => {
    await page.emulateMedia({ colorScheme })
    await openWithEvents(page)
    await walk(page, () => expectAccessible(page))
  })

  test(`the demo's board, a menu and the suggestions pass axe in the ${colorScheme} theme @slow`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme })
    await openDashboard(page, '/query', { demo: true })
    await page.getByRole('combobox', { name: 'Query' }).fill('stauts:x t')
    await expect(page.getByRole('option', { name: /^tag/ }).first()).toBeVisible()
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Export', exact: true }).click()
    await expect(page.getByRole('menu')).toBeVisible()
    await expectAccessible(page)
  })
}

for (const locale of ['en', 'zh-CN']) {
  test.describe(`on a phone, in ${locale}`, () => {
    test.use({ viewport: { width: 390, height: 844 }, locale })

    test('no route scrolls sideways, empty or full @slow', async ({ page }) => {
      await openDashboard(page)
      await walk(page, () => expectNoSidewaysScroll(page))
      await page.evaluate(() => window.frontcpu.demo.generate({ events: 6000, seed: 1 }))
      await page.evaluate(() => (location.hash = '/'))
      await expect(page.getByRole('navigation').first().getByRole('link').first()).toHaveAttribute(
        'aria-current',
      )
      await walk(page, () => expectNoSidewaysScroll(page))
    })
  })
}
