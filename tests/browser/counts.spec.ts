// Clicks every count on every screen, and compares it with the length of the list that opens.
import { readFileSync } from 'node:fs'
import { runDemo } from '../support/run-demo'
import { dropFile, expect, openDashboard, test } from './support/dashboard'

const SCREENS = [
  '',
  ...'stories state timeline performance conflicts rollbacks network findings what-if compare'.split(' '),
]

function har() {
  const entries = Array.from({ length: 40 }, (_, index) => ({
    startedDateTime: new Date(Date.UTC(2026, 2, 14) + index * 70).toISOString(),
    time: 20 + index,
    request: {
      method: index % 5 ? 'GET' : 'POST',
      url: `https://${index % 3 ? 'shop' : 'cdn'}.test/api/${index % 4 ? 'cart' : index}`,
      headers: [],
    },
    response: { status: [200, 200, 304, 500, 0, 404, 200][index % 7], headers: [] },
    timings: {
      blocked: 2,
      dns: index % 9 ? -1 : 3,
      connect: -1,
      send: 0,
      wait: 10 + index,
      receive: index % 9 ? 8 : 5,
    },
  }))
  return JSON.stringify({ log: { version: '1.2', entries } })
}

const FILES = {
  'pipeline.json': async () => JSON.stringify(await runDemo()),
  'app.fcpu': () => readFileSync('src/demo/gallery.fcpu'),
  'network.har': har,
}

/** A count is a whole number that begins a piece of a link's or a button's text, and has no unit. */
function countsIn(controls) {
  return controls.flatMap((control, index) => {
    if (
      control.closest('[role="grid"], [role="table"], [aria-expanded]') ||
      control.matches('[aria-expanded]')
    )
      return []
    const walker = document.createTreeWalker(control, NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) {
      const count = /^(\d[\d,]*)(?:$| · | (?!(?:[mµ]?s|min|h|[kM]?B)\b)[a-z])/.exec(
        walker.currentNode.data.trim(),
      )?.[1]
      const around = (control.closest('tr, li, p') ?? control).textContent.trim()
      if (count && control.checkVisibility()) return { index, count, around }
    }
    return []
  })
}

for (const [name, content] of Object.entries(FILES)) {
  test(`every count of ${name} is the length of its list @slow`, async ({ page }) => {
    test.setTimeout(300_000)
    await openDashboard(page)
    await dropFile(page, name, await content())
    await page.waitForURL(/recording=/)
    const recording = /recording=\w+/.exec(page.url())[0]
    const main = page.getByRole('main')
    // A link to a finding is its whole sentence, whose numbers count no list.
    const controls = main.locator('a:not([href*="#/findings"]), button')
    async function open(screen) {
      await page.evaluate((hash) => (location.hash = hash), `/${screen}?${recording}`)
      let last
      const isSteady = async () =>
        last === (last = await main.innerText()) && !(await main.locator('[aria-busy="true"]').count())
      await expect.poll(isSteady, { intervals: [screen ? 80 : 200] }).toBe(true)
    }

    let clicked = 0
    for (const screen of SCREENS) {
      await open(screen)
      for (const { index, count, around } of await controls.evaluateAll(countsIn)) {
        const before = page.url()
        await controls.nth(index).click()
        await page.waitForURL((url) => url.href !== before)
        const list = main
          .getByRole('region')
          .filter({ has: page.getByRole('heading', { name: /^(Results|Waterfall|Waits)$/ }) })
        const title = list.last().locator('header').first()
        await expect
          .soft(title, `#/${screen}: ${around}`)
          .toContainText(new RegExp(`^\\D+${count}(?![\\d,])`), { timeout: 5000 })
        clicked++
        await open(screen)
      }
    }
    test.info().annotations.push({ type: 'counts', description: String(clicked) })
    expect(clicked).toBeGreaterThan(10)
  })
}
