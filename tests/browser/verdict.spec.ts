import { chromium } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { expect, race, testWith } from './support/relay'

const test = testWith('link')

const verdictOf = async (app) => {
  const { code, stdout } = await app.run('check', '--json')
  return [code, ...JSON.parse(stdout).doubts.map(({ reason }) => reason)]
}

/** Resolves in the instant that the stale reply is shown, when none of its events has left the page. */
async function raceToItsEnd(page) {
  await race(page)
  await page.waitForFunction(() => document.querySelector('output').textContent === 'first')
}

async function oneCleanClick(page) {
  await page.route('**/api/**', (route) => route.fulfill({ json: { name: 'second' } }))
  await page.getByRole('button', { name: 'second' }).click()
  await page.waitForFunction(() => document.querySelector('output').textContent === 'second')
}

test('a race in one tab fails the check, though a clean tab was used later', async ({ app, context }) => {
  const { url } = await app.serve()
  const [first, second] = [await context.newPage(), await context.newPage()]
  await Promise.all([first.goto(url), second.goto(url)])
  await raceToItsEnd(first)
  await oneCleanClick(second)
  await expect.poll(async () => (await app.run('check')).code).toBe(1)
})

test('a tab that closes straight after a race fails the check, beside a clean one too @slow', async ({
  app,
  context,
}) => {
  const { url } = await app.serve()
  const [first, second] = [await context.newPage(), await context.newPage()]
  await Promise.all([first.goto(url), second.goto(url)])
  await raceToItsEnd(first)
  await first.close()
  await oneCleanClick(second)
  const { code, output } = await app.run('check')
  expect([code, output.match(/reading the recording/g).length], output).toEqual([1, 2])
  expect(output).not.toContain('There may be more')
})

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`a dev server that gets ${signal} straight after a race has its end @slow`, async ({ app, page }) => {
    const server = await app.serve()
    await page.goto(server.url)
    await raceToItsEnd(page)
    await server.kill(signal)
    expect(await verdictOf(app)).toEqual([1])
  })
}

test('a clean tab that closes at once, or after a reload, is clean @slow', async ({ app, page }) => {
  await page.goto((await app.serve()).url)
  await oneCleanClick(page)
  await page.reload()
  await oneCleanClick(page)
  await page.close()
  await expect.poll(() => verdictOf(app)).toEqual([0])
})

test('a browser that ends without a word is clean only if all had arrived @slow', async ({ app }) => {
  const { url } = await app.serve()
  async function inBrowser(steps) {
    const browser = await chromium.launch(launchOptions())
    const page = await browser.newPage()
    await page.goto(url)
    await steps(page)
    await browser.close()
    return verdictOf(app)
  }
  const cleanAndHeard = async (page) => {
    await oneCleanClick(page)
    expect(await verdictOf(app)).toEqual([0])
  }
  expect(await inBrowser(cleanAndHeard)).toEqual([0])
  expect([[1], [1, 'unended'], [2, 'unended']]).toContainEqual(await inBrowser(raceToItsEnd))
})

test('the dashboard cannot tell either, of a page that crashed in mid-request @slow', async ({
  app,
  context,
}) => {
  const server = await app.serve()
  const page = await context.newPage()
  await page.goto(server.url)
  await page.getByRole('button', { name: 'first' }).click()
  const id = JSON.parse((await app.run('check', '--json')).stdout).recording
  void (await context.newCDPSession(page)).send('Page.crash').catch(() => {})
  await expect.poll(() => verdictOf(app)).toEqual([2, 'unended'])

  const dashboard = await context.newPage()
  await dashboard.goto(server.dashboard)
  await dashboard.goto(server.dashboard.replace(/#.*/, `#/findings?recording=${id}`))
  await expect(dashboard.getByRole('main')).toContainText(
    /Cannot tell whether there are faults.\s*The end is missing/,
  )
})
