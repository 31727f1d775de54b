import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { instruction } from '../support/recording'
import {
  asGitUrl,
  asTarball,
  binOf,
  checkout,
  installInto,
  manifest,
  run,
  startServer,
} from './support/consumer'
import { expect, goToPanel, test, whenReady } from './support/dashboard'

const typesIn = (page) =>
  page.evaluate(async () => (await window.frontcpu.logger.getStats()).instructionCounts)

for (const [way, prepare] of [
  ['npm pack', asTarball],
  ['a git URL', asGitUrl],
]) {
  test.describe(`installed from ${way}`, { tag: '@slow' }, () => {
    test.describe.configure({ mode: 'serial' })
    let scratch, app, server
    const command = (...args) => run(app, binOf(app, 'frontcpu-devtools'), ...args)

    test.beforeAll(async () => {
      test.setTimeout(900_000)
      scratch = mkdtempSync(join(tmpdir(), 'frontcpu-package-'))
      app = join(scratch, 'app')
      await installInto(app, await prepare(join(scratch, 'source')))
    })
    test.afterEach(() => server?.stop())
    test.afterAll(() => rmSync(scratch, { recursive: true, force: true }))

    test('the command opens a file, for this machine only', async ({ page }) => {
      const file = 'my 记录 #1.json'
      writeFileSync(
        join(app, file),
        JSON.stringify(instruction('a', 'from.file', [1000, 'created'], [1250, 'committed'])),
      )
      server = await startServer(app, binOf(app, 'frontcpu-devtools'), file, '--port', '0')
      expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/)

      await page.goto(server.url)
      await expect(page.getByRole('main')).toContainText('from.file')
      expect(await typesIn(page)).toEqual({ 'from.file': 1 })

      const statusOf = (options) =>
        new Promise((resolve) => get(server.url, options, (reply) => resolve(reply.resume().statusCode)))
      expect(await statusOf({ headers: { host: 'other.test' } })).toBe(403)
      expect(await statusOf({ path: '/assets/../../../package.json' })).toBe(404)
      await expect(command('--port', new URL(server.url).port)).rejects.toThrow('is in use')
      expect(await command('summary', file)).toContain('from.file')
    })

    test('the command explains itself and its refusals', async () => {
      expect(await command('--version')).toBe(`${manifest.version}\n`)
      expect(await command('--help')).toContain('--port')
      await expect(command('missing.json')).rejects.toThrow('There is no file "missing.json"')
      await expect(command('--port', 'many')).rejects.toThrow('--port takes a number')
    })

    test("a Vite app's actions appear live, over a hot update and after a reload", async ({
      page,
      context,
    }) => {
      server = await startServer(app, binOf(app, 'vite'), '--host', '127.0.0.1', '--port', '0')
      expect(server.url).toMatch(/\/notes\/__cpu\/#token=[\w-]+$/)
      await page.goto(server.url)
      await whenReady(page)

      const notes = await context.newPage()
      await notes.goto(new URL('..', server.url).href)
      await notes.getByRole('button').click()
      await expect(notes.getByRole('status')).toContainText('Saved 5.')
      await expect(page.getByRole('main')).toContainText('note.save')
      await expect.poll(() => typesIn(page)).toEqual({ 'note.save': 1, 'GET /notes/': 1 })

      const created = () => page.evaluate(() => window.frontcpu.logger.getEventsByType('instruction.created'))
      const [save, request] = await created()
      expect(save.payload.payload).toEqual({ text: 'hello', pin: '[redacted]' })
      expect(save.callSource).toEqual({ file: 'src/main.ts', line: 15, column: 41 })
      expect(request.callSource).toMatchObject({ file: 'src/main.ts', line: 16 })

      appendFileSync(
        join(app, 'src/main.ts'),
        "if (import.meta.hot) pipeline.dispatch('note.save', { text: '', pin: 0 })\n",
      )
      await expect.poll(async () => (await created()).at(-1).callSource.line).toBe(21)
      await notes.reload()
      await expect.poll(() => typesIn(page)).toEqual({ 'note.save': 3, 'GET /notes/': 1 })
      await page.reload()
      await whenReady(page)
      await expect.poll(() => typesIn(page)).toEqual({ 'note.save': 3, 'GET /notes/': 1 })

      await goToPanel(page, 'Query')
      await page.getByRole('main').getByRole('link', { name: 'note.save' }).first().click()
      await expect(page.getByRole('button', { name: /src\/main\.ts:\d+/ })).toBeVisible()
    })

    test('the production build is the same without the plugin, and holds none of the logger', async () => {
      const built = async (...args) => {
        await run(app, binOf(app, 'vite'), 'build', ...args)
        const files = readdirSync(join(app, 'dist'), { recursive: true }).filter((name) => name.includes('.'))
        return files.map((name) => readFileSync(join(app, 'dist', name), 'utf8')).join('\n')
      }
      writeFileSync(join(app, 'plain.config.js'), "export default { base: '/notes/' }")
      const output = await built()
      expect(output).toBe(await built('--config', 'plain.config.js'))
      expect(output).toContain('note.save')
      expect(output).not.toMatch(/indexedDB|Worker|localStorage|redacted|__cpu|frontcpu\.logger/)
    })

    test('importing it in Node does nothing', async () => {
      const script = `
        const before = Reflect.ownKeys(globalThis)
        for (const entry of ['', '/pinia', '/front-cpu']) await import('frontcpu-devtools' + entry)
        const added = Reflect.ownKeys(globalThis).filter((key) => !before.includes(key))
        console.log(JSON.stringify([added.map(String), process.getActiveResourcesInfo().filter((kind) => kind !== 'CloseReq')]))`
      expect(JSON.parse(await run(app, 'node', '--input-type=module', '--eval', script))).toEqual([[], []])
    })

    test('its types resolve, and publint and attw find nothing', async () => {
      const installed = join(app, 'node_modules/frontcpu-devtools')
      expect(await run(app, binOf(app, 'tsc'))).toBe('')
      expect(await run(app, binOf(checkout, 'publint'), installed, '--strict', '--pack', 'false')).toContain(
        'All good',
      )
      await run(app, 'tar', '-czf', 'installed.tgz', '-C', 'node_modules', 'frontcpu-devtools')
      await run(checkout, binOf(checkout, 'attw'), join(app, 'installed.tgz'))
    })
  })
}
