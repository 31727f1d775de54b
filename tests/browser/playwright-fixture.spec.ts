// Runs a team's suite with the installed package, and reads Playwright's report of it.
import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { binOf, startServer } from './support/consumer'
import { startDevServer } from './support/dev-server'
import { startVite, test } from './support/installed'

let app, server, serverWithoutPlugin

test.describe.configure({ mode: 'default' })
test.beforeAll(async ({ install }) => {
  app = await install('tests/fixtures/team-suite', ['vite', '@playwright/test'])
  server = await startVite(app)
  serverWithoutPlugin = await startDevServer({
    root: app,
    configFile: join(app, 'vite.config.js'),
    mode: 'without-plugin',
  })
})
test.afterAll(() => Promise.all([server?.stop(), serverWithoutPlugin?.close()]))

/** The result of each test, by its title. */
async function runSuite(provoke, ...args) {
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    FRONTCPU_PROVOKE: provoke,
    APP_URL: new URL(server.url).origin,
    URL_WITHOUT_PLUGIN: serverWithoutPlugin.url,
    LAUNCH_OPTIONS: JSON.stringify(launchOptions()),
  }
  const report = await new Promise((resolve) =>
    execFile(
      binOf(app, 'playwright'),
      ['test', '--reporter=json', ...args],
      { cwd: app, env, maxBuffer: 1e8 },
      (_, stdout) => resolve(JSON.parse(stdout)),
    ),
  )
  expect(report.errors).toEqual([])
  const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)]
  return Object.fromEntries(
    specsOf(report).map(
      ({
        title,
        tests: [
          {
            results: [result],
          },
        ],
      }) => [
        title,
        {
          ...result,
          said: result.errors.map(({ message }) => message).join('\n'),
          notes: result.annotations.map(({ description }) => description).join('\n'),
        },
      ],
    ),
  )
}

test('under reorder, each racy test fails with its line, and its recording opens @slow', async ({ page }) => {
  const results = await runSuite('reorder')
  const race = expect.stringMatching(/error {2}stale-write {2}src\/search\.js:10:\d+\n.*search\?q=pe\b/)
  const passed = { status: 'passed', said: '' }
  expect(results).toMatchObject({
    racy: { said: race },
    'racy, on a clock that stands still': { said: race },
    'racy, in a popup that is closed': { said: race },
    'racy, in its own context, before a navigation': { said: race },
    'racy, from CommonJS, with nothing awaited at its end': { said: race },
    'racy, but known': passed,
    fixed: passed,
    undecided: { said: expect.stringContaining('FrontCPU proved race') },
    'undecided, and sound': { ...passed, notes: expect.stringContaining('Hunted 1 change') },
    'ordered twice, without the plugin': {
      said: expect.stringMatching(/double-submit {2}src\/order\.ts:7:/),
    },
    'ordered once, without the plugin': {
      ...passed,
      notes: expect.stringMatching(/Could not run:[^]*clobbered-update/),
    },
    'without scripts': { said: expect.stringContaining('recorded nothing') },
    'with its recorder turned off': { said: expect.stringContaining('stopped recording') },
    'without a page': { ...passed, notes: expect.stringContaining('Nothing was checked') },
  })
  expect(new Set(Object.values(results).map(({ parallelIndex }) => parallelIndex)).size).toBe(2)
  expect(results.racy.said).toContain('results.textContent = found')

  const { path } = results.racy.attachments.find(({ name }) => name === 'recording.fcpu')
  const dashboard = await startServer(app, binOf(app, 'frontcpu-devtools'), path, '--port', '0')
  try {
    await page.goto(dashboard.url)
    await expect(page.getByRole('main')).toContainText('search.js:10')
    const [sent] = await page.evaluate(() => window.frontcpu.logger.getEventsByType('network.request_sent'))
    expect(sent.payload.headers).toEqual({ 'x-tenant': expect.stringMatching(/redacted/i) })
  } finally {
    await dashboard.stop()
  }
})

test('neither an attachment nor a saved state holds what it should not @slow', async ({ page }) => {
  const results = await runSuite('', '--grep', 'secrets of its own|saves its state')
  const attached = (title, name) => results[title].attachments.find((one) => one.name === name).path
  expect(JSON.parse(readFileSync(attached('saves its state', 'state'), 'utf8')).origins).toMatchObject([
    { localStorage: [{ name: 'theme' }], indexedDB: [{ name: 'shop' }] },
  ])

  const path = attached('with secrets of its own, without the plugin', 'recording.fcpu')
  const dashboard = await startServer(app, binOf(app, 'frontcpu-devtools'), path, '--port', '0')
  try {
    await page.goto(dashboard.url)
    await expect(page.getByRole('main')).toContainText('/api/people')
    const json = await page.evaluate(async () => (await window.frontcpu.logger.exportFile('json')).text())
    expect(json).toContain('a pear')
    expect(json).not.toMatch(/078-05|ACME-4471/)
  } finally {
    await dashboard.stop()
  }
})

test('unprovoked the race stays hidden, and a mistyped mode is refused @slow', async () => {
  expect(await runSuite('', '--grep', 'racy$')).toMatchObject({ racy: { status: 'passed' } })
  const { racy } = await runSuite('re-order', '--grep', 'racy$')
  expect(racy.said).toContain(
    'FRONTCPU_PROVOKE must be one of reorder, slow, fail, lose-reply, not "re-order"',
  )
})
