import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'

export { expect }

/** Playwright's `test`, which also fails on any console error or uncaught exception in the page. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = []
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
    page.on('pageerror', (error) => errors.push(error.message))
    await use(page)
    expect(errors, 'console errors').toEqual([])
  },
})

export async function whenReady(page) {
  await page.waitForFunction(() => window.frontcpu?.ready)
  await page.evaluate(() => window.frontcpu.ready)
  await page.getByRole('main').waitFor()
}

/** Opens the dashboard at a hash route, with the demo off unless asked for. */
export async function openDashboard(page, route = '/', { demo = false } = {}) {
  await page.goto(`/${demo ? '' : '?demo=off'}#${route}`)
  await whenReady(page)
}

/** Goes to a panel as a user does, by its name in the navigation. */
export async function goToPanel(page, name) {
  const navigation = page.getByRole('navigation', { name: 'Panels' })
  const tab = navigation.getByRole('link', { name, exact: true })
  const more = navigation.getByRole('button', { name: 'More panels' })
  // A panel moves out of the menu once it has something to say, which can happen between two steps.
  await expect(async () => {
    if (await tab.isVisible()) return tab.click({ timeout: 3000 })
    if (!(await page.getByRole('menu').isVisible())) await more.click({ timeout: 3000 })
    await page.getByRole('menuitem', { name, exact: true }).click({ timeout: 3000 })
  }).toPass({ timeout: 30_000 })
  await expect(page.getByRole('heading', { level: 1, name })).toBeAttached()
}

/** Adds events to this tab's own recording. */
export function ingest(page, events) {
  return page.evaluate((batch) => window.frontcpu.logger.ingestBatch(batch), events)
}

/** Drops a file, given as text or a Buffer, on the page. */
export async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, base64]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], fileName))
      return transfer
    },
    [name, Buffer.from(content).toString('base64')],
  )
  await page.dispatchEvent('body', 'drop', { dataTransfer })
}

/** A PanelCard, by its title. */
export const card = (page, name) => page.getByRole('region', { name, exact: true })

/** The instruction that is open beside the panel. */
export const sidePane = (page) =>
  page.getByRole('complementary', { name: /^(Instruction|Operation|Request)$/ })

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze()
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(
    grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    page.url(),
  ).toEqual([])
}

export async function expectNoSidewaysScroll(page) {
  const overflow = () =>
    Math.max(
      ...[...document.querySelectorAll('html, main')].map((node) => node.scrollWidth - node.clientWidth),
    )
  await expect.poll(() => page.evaluate(overflow), { message: page.url() }).toBe(0)
}

/** The overview's totals as figures: `{ events: 390, 'rolled back': 11, … }`. */
export async function totals(page) {
  const items = await page.getByRole('list', { name: 'Totals' }).getByRole('listitem').allInnerTexts()
  const pairs = items.map((item) => item.trim().match(/^([\d,]+)\s+(.*)$/))
  return Object.fromEntries(pairs.map(([, count, name]) => [name, Number(count.replaceAll(',', ''))]))
}

/** The text of each cell of a table's body. */
export async function cellsOf(table) {
  return table.evaluate((node) =>
    [...node.querySelectorAll('tbody tr, [role="rowgroup"] [role="row"]')].map((row) =>
      [...row.children].map((cell) => cell.textContent.trim()),
    ),
  )
}

export async function pointAt(page, locator, across, down = 0.5) {
  await locator.scrollIntoViewIfNeeded()
  const { x, y, width, height } = await locator.boundingBox()
  await page.mouse.move(x + width * across, y + height * down, { steps: 3 })
}
