import { writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { PAGES } from '../../examples/gallery/cases.js'
import { findingsOn, playAll } from './support/gallery'
import { installGallery, startVite, test } from './support/installed'

test.describe.configure({ timeout: 300_000 })

const SAMPLE =
  /\/(vue\/search|pinia\/people|react\/(profile|upload|strict)|(tanstack|colada)\/todos|dom\/forecast)\/(bug|sound)/

for (const [vite, react] of [
  [5, 18],
  [6, 19],
  [7, 18],
]) {
  test(
    `on Vite ${vite} and React ${react}, bugs are named at their lines`,
    { tag: '@slow' },
    async ({ install, browser }) => {
      const packages = [`vite@${vite}`, '@vitejs/plugin-react@4', `react@${react}`, `react-dom@${react}`]
      const server = await startVite(await installGallery(install, packages))
      try {
        await playAll(
          browser,
          new URL(server.url).origin,
          PAGES.filter(({ path }) => SAMPLE.test(path)),
        )
        expect(server.output()).not.toMatch(/reloading|error/i)
      } finally {
        await server.stop()
      }
    },
  )
}

test.describe('an app with settings of its own', { tag: '@slow' }, () => {
  let server

  async function start(install, vite, settings) {
    const app = await install('tests/fixtures/race', [vite, 'vue', '@vitejs/plugin-vue'])
    writeFileSync(join(app, 'settings.json'), JSON.stringify(settings))
    server = await startVite(app)
  }
  test.afterEach(() => server?.stop())

  async function race(page) {
    await page.goto(new URL('/', server.url).href)
    await page.getByRole('button', { name: 'first' }).click()
    await page.getByRole('button', { name: 'second' }).click()
    await expect(page.getByRole('status')).toHaveText('first')
  }

  async function expectRaceNamed(page) {
    const finding = { kind: 'stale-write', callSource: { file: 'App.vue', line: 8 } }
    await expect.poll(() => findingsOn(page)).toMatchObject([finding])
    await page.goto(new URL('/__cpu/#/findings', server.url).href)
    await expect(page.getByRole('main')).toContainText('App.vue:8')
  }

  test('on Vite 6 the dashboard obeys allowedHosts', async ({ install, page }) => {
    await start(install, 'vite@6', { server: { allowedHosts: ['app.test'] } })
    const statusFor = (host) =>
      new Promise((resolve) =>
        get(server.url, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)),
      )
    expect([await statusFor('app.test'), await statusFor('other.test')]).toEqual([200, 403])
    await race(page)
    await expectRaceNamed(page)
  })

  test("under Vite 8's bundledDev the app runs, and is either watched or told that it is not", async ({
    install,
    page,
  }) => {
    await start(install, 'vite', { experimental: { bundledDev: true } })
    await race(page)
    if (!/frontcpu.*bundledDev/i.test(server.output())) await expectRaceNamed(page)
  })

  test('under a strict policy with a nonce, the worker and the dashboard run', async ({ install, page }) => {
    const headers = { 'Content-Security-Policy': "script-src 'nonce-abc123' 'strict-dynamic'" }
    await start(install, 'vite', { html: { cspNonce: 'abc123' }, server: { headers } })
    const refusals = []
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && refusals.push(message.text()),
    )
    await race(page)
    await expectRaceNamed(page)
    expect(refusals).toEqual([])
  })
})
