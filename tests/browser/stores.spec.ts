import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { APPS, playHurriedly } from '../fixtures/stores/apps.js'
import { startDevServer } from './support/dev-server'

const root = resolve('tests/fixtures/stores')
/** The quick tests take one app of each source that no other test has. */
const QUICK = /^(?:redux|rune|immer)\./

let server
test.beforeAll(async () => void (server = await startDevServer({ root })))
test.afterAll(() => server.close())

const findingsOn = (page) => page.evaluate(() => window.frontcpu.debugger.getFindings())
const racesOn = async (page) => (await findingsOn(page)).filter(({ severity }) => severity === 'error')

for (const app of APPS) {
  test(
    `the race in ${app.name} is named at its line`,
    { tag: QUICK.test(app.name) ? [] : '@slow' },
    async ({ page }) => {
      await playHurriedly(page, server.url, app, 'bug')
      await expect
        .poll(() => racesOn(page))
        .toMatchObject([{ kind: app.kind, callSource: { file: app.file } }])
      const [{ callSource, resource }] = await racesOn(page)
      const line = readFileSync(resolve(root, app.file), 'utf8').split('\n')[callSource.line - 1]
      // A change that only the screen shows has the line that waited for the reply.
      expect(line).toMatch(resource === 'p' && app.name.endsWith('.vue') ? 'await' : app.faultyLine)
      if (app.name === 'redux.jsx') expect(resource).toBe('forecast.text (forecast/loaded)')
    },
  )

  test(`the twin of ${app.name} is not blamed`, { tag: '@slow' }, async ({ page }) => {
    await playHurriedly(page, server.url, app, 'fixed')
    expect(await racesOn(page)).toEqual([])
  })
}
