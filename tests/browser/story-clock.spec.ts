// A story's length is compared with a clock in the page, which stops at the frame that shows the result.
import { card, expect, test, whenReady } from './support/dashboard'
import { startDevServer } from './support/dev-server'

let server
test.beforeAll(async () => (server = await startDevServer({ root: 'tests/fixtures/slow' })))
test.afterAll(() => server.close())

function timeUntilShown(output) {
  return new Promise((resolve) => {
    let clicked
    addEventListener('click', ({ timeStamp }) => (clicked = timeStamp), { capture: true, once: true })
    const stop = () => requestAnimationFrame(() => resolve(performance.now() - clicked))
    new MutationObserver(stop).observe(output, { childList: true, characterData: true, subtree: true })
  })
}

for (const [framework, component] of [
  ['vue', /SlowReport → crunch \(SlowReport\.vue:8\)/],
  ['react', /Report \(main\.jsx:9\)/],
]) {
  test(`a story ends when its result is on screen, and names the slow code, in ${framework} @slow`, async ({
    context,
    page,
  }) => {
    const cases = [
      ['render', component],
      ['awaited', /awaited → crunch \(actions\.js:14\)/],
      ['timeout', /slow code is .*actions\.js:20/],
      ['analytics', /was the network\.$/],
    ]
    const app = await context.newPage()
    await app.goto(server.url)
    const section = app.getByRole('region', { name: framework })
    const clocked = {}
    for (const [name] of cases) {
      await section.getByRole('button', { name }).hover()
      const timed = section.getByRole('status').evaluate(timeUntilShown)
      await section.getByRole('button', { name }).click()
      clocked[name] = await timed
    }
    await app.waitForEvent('requestfinished', (request) => request.url().endsWith('2000'))

    await page.goto(`${server.url}__cpu/#/stories`)
    await whenReady(page)
    for (const [name, blame] of cases) {
      await page
        .getByRole('row')
        .getByRole('link', { name: new RegExp(name) })
        .click()
      await expect(page.getByRole('heading', { level: 2, name })).toBeVisible()
      const answer = page.getByRole('group', { name: 'Answer' })
      await expect(answer).toContainText(/^Took/)
      await expect(answer).toContainText(blame)
      const [, figure, unit] = /Took ([\d.]+)\s(m?s)/.exec(await answer.innerText())
      const told = figure * (unit === 's' ? 1000 : 1)
      test
        .info()
        .annotations.push({ type: name, description: `${told} ms, against ${clocked[name]} by the page` })
      expect(Math.abs(told / clocked[name] - 1), name).toBeLessThan(0.2)
    }
    const deciding = card(page, 'What it caused')
      .getByRole('listitem')
      .filter({ hasText: 'On the deciding path' })
    await expect(deciding).toHaveText([/GET \/api\/600/])
  })
}
