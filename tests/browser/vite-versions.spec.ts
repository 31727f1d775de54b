import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { PAGES } from '../../examples/gallery/cases.js'
import { binOf, startServerUntil } from './support/consumer'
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
      const plugins = [`@vitejs/plugin-vue@${vite < 7 ? 5 : 6}`, '@vitejs/plugin-react@4']
      const packages = [`vite@${vite}`, ...plugins, `react@${react}`, `react-dom@${react}`]
      const server = await startVite(await installGallery(install, packages))
      try {
        await playAll(
          browser,
          new URL(server.url).origin,
          PAGES.filter(({ path }) => SAMPLE.test(path)),
        )
        expect(server.output()).not.toMatch(/reloading|(server|transform) error/i)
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

  async function race(page, isReady = () => true) {
    await page.goto(new URL('/', server.url).href)
    await page.waitForFunction(isReady)
    await page.getByRole('button', { name: 'first' }).click()
    await page.getByRole('button', { name: 'second' }).click()
    await expect(page.getByRole('status')).toHaveText('first')
  }

  async function expectRaceNamed(page, file = 'App.vue', base = '/') {
    const finding = { kind: 'stale-write', callSource: { file, line: 8 } }
    await expect.poll(() => findingsOn(page)).toMatchObject([finding])
    await page.goto(new URL(`${base}__cpu/#/findings`, server.url).href)
    await expect(page.getByRole('main')).toContainText(`${file}:8`)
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

  test('on Vite 4 the app runs, and one line says which versions are watched', async ({ install, page }) => {
    const app = await install('tests/fixtures/race', [
      'vite@4',
      'vue',
      '@vitejs/plugin-vue@4',
      '--legacy-peer-deps',
    ])
    writeFileSync(join(app, 'settings.json'), '{}')
    server = await startServerUntil(
      /Local:\s+(http:\S+)\s/,
      app,
      binOf(app, 'vite'),
      '--host',
      '127.0.0.1',
      '--port',
      '0',
    )
    await race(page)
    expect(server.output()).toMatch(/not watched: that needs Vite 5 or later, and this is Vite 4\./)
  })

  test('under Nuxt 3 the line is right, and the address is printed', async ({ install, page }) => {
    const app = await install('tests/fixtures/race', ['nuxt@3.17'])
    renameSync(join(app, 'App.vue'), join(app, 'app.vue'))
    rmSync(join(app, 'vite.config.js'))
    const address = ['--host', '127.0.0.1', '--port', '0']
    server = await startServerUntil(
      /Local:\s+(http:\S+)\s/,
      app,
      binOf(app, 'nuxt'),
      'dev',
      '--no-fork',
      ...address,
    )
    await race(page, () => window.useNuxtApp?.().isHydrating === false)
    await expectRaceNamed(page, 'app.vue', '/_nuxt/')
    expect(server.output()).toContain(`FrontCPU: ${new URL('_nuxt/__cpu/', server.url)}`)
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
