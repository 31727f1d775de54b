import { DEMO_ORIGIN, runDemo } from '../support/run-demo'
import { running, waiting } from '../support/timeline'
import {
  card,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  goToPanel,
  ingest,
  openDashboard,
  sidePane,
  test,
  whenReady,
} from './support/dashboard'

const rows = (page) => page.getByRole('listbox', { name: 'Instructions in view' })
const parameter = (page, name) => new URLSearchParams(page.url().split('#')[1].split('?')[1]).get(name)
const windowLength = (page) => Number(parameter(page, 'to')) - Number(parameter(page, 'from'))
const button = (page, name) => page.getByRole('button', { name, exact: true })
const plot = (page) => page.locator('main canvas')
const picture = (page) => plot(page).evaluate((canvas) => canvas.toDataURL())
const steady = (from, count) =>
  Array.from({ length: count }, (_, at) => {
    const start = DEMO_ORIGIN + (from + at) * 50
    return running(`i${from + at}`, `step.${from + at}`, 'x', start, start + 40)
  }).flat()

/** The four lists, once they have caught up with the playhead. */
async function stateOf(page) {
  const state = card(page, 'State at this instant')
  await expect(state.locator('[aria-busy="true"]')).toHaveCount(0)
  return (await state.getByRole('region').allInnerTexts()).join('\n')
}

async function changesInstant(page, action) {
  const before = parameter(page, 'at')
  await action()
  await expect.poll(() => parameter(page, 'at')).not.toBe(before)
}

async function openWith(page, events, route = '/timeline') {
  await openDashboard(page, route)
  await ingest(page, events)
}

test('at a past instant it shows what was queued, locked and pending, and back then forward is the same', async ({
  page,
}) => {
  await openWith(page, await runDemo({ scenario: 'stale-connection', duration: 5000 }), '/')
  await goToPanel(page, 'Timeline')
  // The run lasts about 7 s. From 1 s to 7 s a schedule.update is stuck, and from 3.5 s a task.update waits for it.
  const slider = page.getByRole('slider', { name: 'Instant' })
  const { width, height } = await slider.boundingBox()
  await changesInstant(page, () => slider.click({ position: { x: width * 0.85, y: height / 2 } }))

  await expect(card(page, 'Queued')).toContainText('task.update waiting for task:1 behind schedule.update')
  await expect(card(page, 'Locks')).toContainText('schedule.update holds task:1 · 1 waiting')
  await expect(card(page, 'Pending optimistic updates')).toContainText('schedule.update')
  await expect(card(page, 'Open network phases')).toContainText(/schedule\.update\s+First byte/)

  await changesInstant(page, () => button(page, 'Step back').click())
  const [instant, state] = [parameter(page, 'at'), await stateOf(page)]
  await changesInstant(page, () => button(page, 'Step back').click())
  expect(await stateOf(page)).not.toBe(state)
  await changesInstant(page, () => button(page, 'Step forward').click())
  expect([parameter(page, 'at'), await stateOf(page)]).toEqual([instant, state])

  await page.reload()
  await whenReady(page)
  await expect.poll(() => stateOf(page)).toBe(state)
})

test('playback runs either way, and stops at the ends', async ({ page }) => {
  await openWith(page, steady(0, 10))
  await button(page, 'Play').click()
  await expect.poll(() => parameter(page, 'at')).toBe(String(DEMO_ORIGIN + 490))
  await button(page, 'Play backwards').click()
  await expect.poll(() => parameter(page, 'at')).toBe(String(DEMO_ORIGIN))
  await expect(card(page, 'Locks')).toContainText('step.0 holds x')
  await changesInstant(page, () => button(page, 'Leave time travel').click())
})

test('zoom and scroll hold while events arrive, and "N new" leads to them', async ({ page }) => {
  await openWith(page, steady(0, 300))
  await expect(rows(page).getByRole('option').last()).toHaveText('step.299')
  await button(page, 'Whole recording').click()
  await expect(card(page, 'Pipeline')).toContainText('300 instructions')
  expect(parameter(page, 'from')).toBeNull()
  await button(page, 'Zoom in').click()
  await expect.poll(() => windowLength(page)).toBeCloseTo(8319.45, 0)
  await expect(card(page, 'Pipeline')).toContainText('167 instructions')
  const first = rows(page).getByRole('option').first()
  const unscrolled = await first.innerText()
  await rows(page).hover()
  await page.mouse.wheel(0, 220)
  await expect(first).not.toHaveText(unscrolled)
  await page.mouse.move(0, 0)
  await expect(async () => {
    const drawn = await picture(page)
    await page.waitForTimeout(300)
    expect(await picture(page)).toBe(drawn)
  }).toPass()
  const before = [page.url(), await rows(page).innerText(), await picture(page)]

  await ingest(page, steady(300, 25))
  await expect(button(page, '25 new')).toBeVisible()
  expect([page.url(), await rows(page).innerText(), await picture(page)]).toEqual(before)

  await button(page, '25 new').click()
  await expect(rows(page).getByRole('option').last()).toHaveText('step.324')
})

test('a pointer on the rows holds them, and the view follows again once it leaves', async ({ page }) => {
  await openWith(page, steady(0, 50))
  const last = rows(page).getByRole('option').last()
  await expect(last).toHaveText('step.49')
  await rows(page).hover()
  await ingest(page, steady(50, 3))
  await expect(button(page, '3 new')).toBeVisible()
  await expect(last).toHaveText('step.49')
  await page.mouse.move(0, 0)
  await expect(last).toHaveText('step.52')
})

test('the mouse zooms to a millisecond, selects a range and opens a row', async ({ page }) => {
  await openWith(page, steady(0, 10))
  await expect(rows(page).getByRole('option')).toHaveCount(10)
  const { x, y, width } = await plot(page).boundingBox()
  await page.keyboard.down('Shift')
  await page.mouse.move(x + width * 0.2, y + 10)
  await page.mouse.down()
  await page.mouse.move(x + width * 0.4, y + 10, { steps: 3 })
  await page.mouse.up()
  await page.keyboard.up('Shift')
  await expect(rows(page).getByRole('option')).toHaveText(['step.2', 'step.3', 'step.4'])

  await page.mouse.move(x + width * 0.5, y + 33)
  await expect(page.getByRole('tooltip')).toContainText(/step\.3.*40 ms/)
  await page.keyboard.down('Control')
  for (let notch = 0; notch < 15; notch++) await page.mouse.wheel(0, -100)
  await page.keyboard.up('Control')
  await expect.poll(() => windowLength(page)).toBeCloseTo(1, 1)
  await expect(rows(page).getByRole('option')).toHaveText(['step.3'])

  await page.mouse.click(x + width * 0.5, y + 10)
  await expect(sidePane(page).getByRole('heading', { name: 'step.3' })).toBeVisible()
})

test('the keyboard reaches every row, opens one and steps through time', async ({ page }) => {
  await openWith(page, steady(0, 300))
  await expect(rows(page)).toBeVisible()
  await page.keyboard.press('0')
  await expect(card(page, 'Pipeline')).toContainText('300 instructions')
  for (const [key, type] of [
    ['End', 'step.299'],
    ['Home', 'step.0'],
    ['ArrowDown', 'step.1'],
  ]) {
    await rows(page).press(key)
    await expect(rows(page)).toHaveAttribute('aria-activedescendant', /./)
    await rows(page).press('Enter')
    await expect(sidePane(page).getByRole('heading', { name: type, exact: true })).toBeVisible()
  }
  await expect(rows(page).getByRole('option', { selected: true })).toHaveAccessibleName(
    /^step\.1, Committed, .*Execute 40 ms$/,
  )
  await rows(page).press('f')
  await expect.poll(() => windowLength(page)).toBeCloseTo(52, 1)
  await changesInstant(page, () => rows(page).press('.'))
  await expect(card(page, 'Locks')).toContainText('step.1 holds x')
})

test('a reload is marked, and what it cut off is shown as interrupted', async ({ page }) => {
  await openDashboard(page, '/timeline')
  const now = await page.evaluate(() => Date.now())
  await ingest(page, running('A', 'cut.off', 'x', now - 50, now).slice(0, -1))
  await page.evaluate(() => window.frontcpu.logger.flush())
  await page.reload()
  await whenReady(page)
  const later = await page.evaluate(() => Date.now())
  await ingest(page, running('B', 'after', 'x', later, later + 1))
  await expect(rows(page)).toContainText('after')
  await button(page, 'Whole recording').click()
  await expect(card(page, 'Pipeline').getByText('Reload', { exact: true })).toBeVisible()
  await expect(rows(page).getByRole('option').first()).toHaveAccessibleName(/^cut\.off, Interrupted/)
})

test('markup in a type stays text, and a resource named __proto__ is counted', async ({ page }) => {
  const type = '<img src=x onerror="console.error(1)">'
  const at = (time) => DEMO_ORIGIN + time
  const events = [
    ...running('A', type, '__proto__', at(0), at(100)),
    ...waiting('B', type, '__proto__', 'A', at(10), at(100), at(150)),
    ...waiting('C', 'constructor', '__proto__', 'B', at(20), at(150), at(200)),
  ]
  await openWith(page, events, `/timeline?at=${at(50)}`)
  await expect(card(page, 'Locks')).toContainText(`${type} holds __proto__ · 2 waiting`)
  const second = rows(page).getByRole('option').nth(1)
  await second.hover({ position: { x: 60, y: 10 } })
  await expect(page.getByRole('tooltip')).toContainText(`Blocked by ${type}`)
  await second.click({ position: { x: 60, y: 10 } })
  await expect(sidePane(page)).toContainText(`waiting for __proto__, held by ${type}`)
  await expect(page.locator('img[src="x"]')).toHaveCount(0)
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, colorScheme: 'dark' })

  test('a pinch zooms and a tap opens', async ({ page }) => {
    await openWith(page, steady(0, 10))
    await expect(rows(page).getByRole('option')).toHaveCount(10)
    await expectNoSidewaysScroll(page)
    await expectAccessible(page)
    const { x, y, width } = await plot(page).boundingBox()
    const touch = await page.context().newCDPSession(page)
    const fingers = (type, ...offsets) =>
      touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: offsets.map((offset, id) => ({ id, x: x + width / 2 + offset, y: y + 60 })),
      })
    await fingers('touchStart', -20, 20)
    for (const spread of [40, 60, 80]) await fingers('touchMove', -spread, spread)
    await fingers('touchEnd')
    await expect.poll(() => windowLength(page)).toBeCloseTo((490 * 1.11) / 4, 0)

    await page.touchscreen.tap(x + 10, y + 10)
    await expect(sidePane(page)).toBeVisible()
  })
})
