import { once } from 'node:events'
import { watch, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, devices } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { projectAt } from '../../src/node/relay/project'
import { whenReady } from './support/dashboard'
import { expect, race, save, testWith } from './support/relay'
import { LAN_HOST, ownId, total } from './support/storage'

const fixed = (text) =>
  text
    .replace('async function show(name) {', 'let asked\n$&\n  asked = name')
    .replace(
      /shown\.value = .*/,
      'const page = await response.json()\n  if (name === asked) shown.value = page.name',
    )

const OWN_SERVER = `
import { createServer } from 'node:http'
import { createServer as createVite } from 'vite'
const vite = await createVite({ base: '/shop/', server: { middlewareMode: true, ws: false } })
const server = createServer((request, response) =>
  request.url === '/restart' ? vite.restart().then(() => response.end()) : vite.middlewares(request, response))
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port + '/shop/'))`

const summaryOf = async (app, ...id) => JSON.parse((await app.run('summary', ...id, '--json')).stdout || '{}')
const linesOf = (server, text) => server.output.split('\n').filter((line) => line.includes(text))

for (const [way, tag] of [
  ['link', []],
  ['tarball', '@slow'],
  ['git', '@slow'],
]) {
  const test = testWith(way)

  test.describe(`the dev server, with the package from a ${way}`, { tag }, () => {
    test('a race reaches the terminal, the dock, the commands and an agent, who sees it fixed', async ({
      app,
      page,
    }) => {
      app.configure({ dock: true })
      const server = await app.serve()
      await page.goto(server.url)
      const dock = page.locator('frontcpu-dock')
      await expect(dock.getByRole('button')).toHaveAccessibleName(/^0 findings/)
      await race(page)
      await race(page)
      await expect(dock.getByRole('button')).toHaveText('1 finding')
      expect(linesOf(server, 'stale-write')).toEqual([expect.stringContaining('App.vue:8')])

      await dock.getByRole('button').click()
      await expect(page.getByRole('button', { name: 'second' })).toBeFocused()
      await expect(dock.frameLocator('iframe').getByRole('main')).toContainText('App.vue:8')
      await dock.getByRole('button', { name: 'Close', exact: true }).click()
      expect(page.frames()).toHaveLength(1)

      const ask = await app.agent()
      const found = await ask('get_findings', { since: 'last-change' })
      expect(found).toMatch(/"kind":"stale-write".*"at":"App\.vue:8".*"evidence":\[.+"fix":/)
      const [, id] = /"instructionIds":\["(.+?)"/.exec(found)
      expect(await ask('explain', { id })).toContain('GET /api/pages')
      expect(await ask('list_recordings')).toContain('"name":"Race"')

      await page.evaluate(() => (window.isSamePage = true))
      const updated = page.waitForEvent('console', (message) => message.text().includes('hot updated'))
      app.edit('App.vue', fixed)
      await updated
      await expect(dock.getByRole('button')).toHaveText('0')
      await race(page)
      const sinceFix = { since: 'last-change' }
      await expect.poll(() => ask('query', { ...sinceFix, query: 'status:committed' })).toContain('match: 2.')
      expect(await ask('get_findings', sinceFix)).not.toContain('"stale-write"')
      expect(await ask('get_findings')).toMatch(/"stale-write".*"seenSinceLastChange":false/)
      expect(await page.evaluate(() => window.isSamePage)).toBe(true)

      await page.close()
      await server.kill()
      expect(await app.run('check')).toMatchObject({ code: 1, stdout: expect.stringContaining('App.vue:8') })
      expect(await app.run('check', '--since-change')).toMatchObject({ code: 0 })
      expect((await app.run('explain', id)).stdout).toContain('GET /api/pages')
    })

    test('another browser follows a phone over plain http, with the token alone @slow', async ({
      app,
      page,
      otherBrowser,
    }) => {
      const server = await app.serve()
      const { port } = new URL((await app.tunnel(server, '192.168.1.23')).url)
      const browser = await chromium.launch(
        launchOptions([`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`, '--no-proxy-server']),
      )
      app.contexts.push(browser)
      const phone = await browser.newPage(devices['Pixel 7'])
      await phone.goto(`http://${LAN_HOST}:${port}/`)
      expect(await phone.evaluate(() => isSecureContext)).toBe(false)

      const stranger = await otherBrowser()
      await stranger.goto(new URL('/__cpu/', server.url).href)
      await page.goto(server.dashboard)
      await expect(page.getByRole('banner')).toContainText(/Chrome on Android.*Live/s)
      expect(page.url()).not.toContain('token')
      await race(phone)
      await expect(page.getByRole('main')).toContainText('App.vue:8')
      expect(linesOf(server, 'stale-write')).toEqual([expect.stringContaining('Android, 192.168.1.23')])
      await expect(phone.locator('frontcpu-dock')).toHaveCount(0)
      await expect(stranger.getByRole('main')).toContainText('open the FrontCPU address')

      await phone.reload()
      await page.reload()
      await whenReady(page)
      await save(phone, 50)
      await expect.poll(async () => (await total(page)) - (await total(phone))).toBe(0)

      const id = await ownId(phone)
      expect(await app.run('check')).toMatchObject({ code: 2, output: expect.stringContaining(id) })
      expect(await app.run('check', id)).toMatchObject({ code: 1 })

      const token = new URL(server.dashboard).hash.replace('#token=', '')
      const scripts = ['__cpu/page.js', '__cpu/worker.js', '@frontcpu/join', '@vite/client']
      for (const path of ['', '__cpu/', ...scripts])
        expect(await (await page.request.get(server.url + path)).text(), path).not.toContain(token)
    })

    test('a dropped connection, and a kill in mid-write, lose and double nothing @slow', async ({
      app,
      page,
    }) => {
      const first = await app.serve()
      const tunnel = await app.tunnel(first)
      await page.goto(tunnel.url)
      await race(page)
      await expect.poll(() => linesOf(first, 'stale-write')).toHaveLength(1)

      const folder = join(projectAt(app.folder).folder, 'recordings', await ownId(page))
      let sent = 0
      const send = () => ((sent += 500), save(page, 500))
      for (const isKilled of [false, true]) {
        for (let batch = 0; batch < 4; batch++) await send()
        const writes = watch(folder)
        await Promise.all([
          send(),
          once(writes, 'change').then(() => {
            tunnel.server = undefined
            return isKilled ? first.kill('SIGKILL') : tunnel.cut()
          }),
        ])
        writes.close()
        await send()
        expect((await app.run('check')).stdout).toContain('App.vue:8')
        // Vite's client reloads the page once the server is back.
        const reloaded = page.waitForEvent('load')
        tunnel.server = isKilled ? await app.serve() : first
        await reloaded
        await expect.poll(async () => (await summaryOf(app)).byType.save.count).toBe(sent)
      }
      await expect.poll(async () => (await summaryOf(app)).events - (await total(page))).toBe(0)
      expect(new URL(tunnel.server.dashboard).hash).toBe(new URL(first.dashboard).hash)
      expect(linesOf(tunnel.server, 'stale-write')).toEqual([])
    })

    test("two dev servers on one project show each other's recordings @slow", async ({
      app,
      page,
      otherBrowser,
    }) => {
      const [one, other] = await Promise.all([app.serve(), app.serve(app.addRoot('admin'))])
      const dashboard = await otherBrowser()
      await page.goto(one.url)
      await dashboard.goto(other.dashboard)
      await race(page)
      await expect(dashboard.getByRole('main')).toContainText('App.vue:8')
      await expect(dashboard.getByRole('button', { name: 'Live' })).toBeVisible()
      await one.kill('SIGKILL')
      await expect(dashboard.getByRole('button', { name: 'Live' })).toBeHidden()
      await page.close()
      expect(linesOf(other, 'stale-write')).toEqual([])
    })

    test('in middleware mode and under a base, a race reaches the terminal, after a restart too @slow', async ({
      app,
      page,
    }) => {
      writeFileSync(join(app.folder, 'server.js'), OWN_SERVER)
      const server = app.node(['server.js'])
      await expect.poll(() => server.output).toContain('/shop/')
      await page.goto(/http:\S+/.exec(server.output)[0])
      await save(page, 1)
      await expect.poll(async () => (await summaryOf(app)).byType?.save?.count).toBe(1)
      await page.request.post(new URL('/restart', page.url()).href)
      await page.reload()
      await race(page)
      await expect.poll(() => linesOf(server, 'stale-write')).toEqual([expect.stringContaining('App.vue:8')])
    })

    test('with `relay: false` the server keeps nothing, and the dock counts by itself @slow', async ({
      app,
      page,
    }) => {
      app.configure({ relay: false, dock: true })
      const server = await app.serve()
      await page.goto(server.url)
      await race(page)
      await expect(page.locator('frontcpu-dock').getByRole('button')).toHaveText(/^[1-9] finding/)
      expect(server.output).not.toMatch(/token|stale-write/)
      expect(await app.run('check')).toMatchObject({
        code: 2,
        output: expect.stringContaining('no recording'),
      })
    })
  })
}
