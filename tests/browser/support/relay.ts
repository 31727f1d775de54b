import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { test as base, expect } from '@playwright/test'
import { asGitUrl, asTarball, checkout, installApp, manifest } from './consumer'
import { LAN_HOST } from './storage'

export { expect }

const APP = 'tests/fixtures/race'
const PACKAGES = ['vite', 'vue', '@vitejs/plugin-vue']

/** Each puts our package, and those that the app needs, in `folder`. */
const WAYS = {
  link(folder) {
    mkdirSync(join(folder, 'node_modules/@vitejs'), { recursive: true })
    for (const name of PACKAGES)
      symlinkSync(join(checkout, 'node_modules', name), join(folder, 'node_modules', name), 'junction')
    symlinkSync(checkout, join(folder, 'node_modules', manifest.name), 'junction')
  },
  tarball: async (folder) => installApp(APP, folder, await asTarball(join(folder, 'source')), PACKAGES),
  git: async (folder) => installApp(APP, folder, await asGitUrl(join(folder, 'source')), PACKAGES),
}

/** A copy of the app with the race. It is a project of its own, and its processes end with the test. */
class App {
  contexts = []
  cleanUps = []

  constructor(packages) {
    this.modules = join(packages, 'node_modules')
    this.folder = mkdtempSync(join(packages, 'app-'))
    this.command = join(this.modules, manifest.name, manifest.bin[manifest.name])
    writeFileSync(join(this.folder, 'package.json'), '{ "type": "module" }')
    this.addRoot('.')
  }

  /** Puts the app in a folder of the project, for `serve`. */
  addRoot(root) {
    cpSync(join(checkout, APP), join(this.folder, root), { recursive: true })
    const server = { host: '127.0.0.1', port: 0, allowedHosts: [LAN_HOST] }
    const settings = { server, cacheDir: 'node_modules/.vite' }
    writeFileSync(join(this.folder, root, 'settings.json'), JSON.stringify(settings))
    return root
  }

  edit(file, change) {
    const path = join(this.folder, file)
    writeFileSync(path, change(readFileSync(path, 'utf8')))
  }

  configure(options) {
    this.edit('vite.config.js', (text) => text.replace('frontcpu()', `frontcpu(${JSON.stringify(options)})`))
  }

  node(args, root = '.') {
    const child = spawn(process.execPath, args, { cwd: join(this.folder, root) })
    const closed = once(child, 'close')
    const started = { stdout: '', output: '', closed, kill: (signal) => (child.kill(signal), closed) }
    child.stdout.on('data', (chunk) => (started.stdout += chunk))
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => (started.output += stripVTControlCharacters(String(chunk))))
    this.cleanUps.push(() => started.kill('SIGKILL'))
    return started
  }

  /** `dashboard` is the address that it printed. */
  async serve(root = '.') {
    const server = this.node([join(this.modules, 'vite/bin/vite.js')], root)
    const printed = /FrontCPU: (\S+)\n/
    await expect.poll(() => server.output, { intervals: [50] }).toMatch(printed)
    const dashboard = printed.exec(server.output)[1]
    return Object.assign(server, { dashboard, url: new URL('/', dashboard).href })
  }

  async run(...args) {
    const command = this.node([this.command, ...args])
    const [code] = await command.closed
    return { code, stdout: command.stdout, output: command.output }
  }

  /** Resolves to a function that calls a tool of the `mcp` command, and gives the answer's text. */
  async agent() {
    const client = new Client({ name: 'test', version: '1' })
    const server = { command: process.execPath, args: [this.command, 'mcp'], cwd: this.folder }
    await client.connect(new StdioClientTransport({ ...server, env: process.env }))
    this.cleanUps.push(() => client.close())
    return async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text
  }

  /**
   * A port that leads to `tunnel.server`, whichever that is by then, so that a restart keeps the page's origin. With
   * an `address`, the server is told that its visitors come from there.
   */
  async tunnel(server, address = undefined) {
    const sockets = new Set()
    const tunnel = { server, cut: () => sockets.forEach((socket) => socket.destroy()) }
    const listener = createServer((near) => {
      sockets.add(near.on('error', () => {}).on('close', () => sockets.delete(near)))
      near.once('data', (head) => {
        if (!tunnel.server) return near.destroy()
        const far = connect(new URL(tunnel.server.url).port, '127.0.0.1').on('error', () => {})
        const header = address ? `\r\nX-Forwarded-For: ${address}\r\n` : '\r\n'
        far.write(head.toString('latin1').replace('\r\n', header), 'latin1')
        near.pipe(far).pipe(near)
        far.on('close', () => near.end())
        near.on('close', () => far.destroy())
      })
    })
    await once(listener.listen(0, '127.0.0.1'), 'listening')
    this.cleanUps.push(() => (listener.close(), tunnel.cut()))
    return Object.assign(tunnel, { url: `http://127.0.0.1:${listener.address().port}/` })
  }
}

/** A `test` whose `app` has the package by one of `WAYS`. */
export const testWith = (way) =>
  base.extend({
    packages: [
      // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
      async ({}, use) => {
        const folder = mkdtempSync(join(tmpdir(), 'frontcpu-relay-'))
        await WAYS[way](folder)
        await use(folder)
        rmSync(folder, { recursive: true, force: true })
      },
      { scope: 'worker', timeout: 900_000 },
    ],
    app: async ({ packages, context }, use) => {
      const app = new App(packages)
      await use(app)
      // First, so that no page tries a port that is free again.
      await Promise.all([context, ...app.contexts].map((each) => each.close()))
      for (const cleanUp of app.cleanUps) await cleanUp()
    },
    /** Opens a browser that shares nothing with the test's own. */
    otherBrowser: async ({ browser, app }, use) => {
      await use(async (options) => {
        const context = await browser.newContext(options)
        app.contexts.push(context)
        return context.newPage()
      })
    },
  })

/** The reply to the first click comes after that to the second. */
export async function race(page) {
  const late = page.waitForResponse(/name=first/)
  await page.getByRole('button', { name: 'first' }).click()
  await page.getByRole('button', { name: 'second' }).click()
  await (await late).finished()
}

/** Records whole instructions of the type `save`, and waits until the browser has stored them. */
export const save = (page, count, padding = 0) =>
  page.evaluate(
    ([length, characters]) => {
      const events = Array.from({ length }, () => Math.random().toString(36)).flatMap((instructionId) =>
        ['created', 'committed'].map((step) => ({
          eventType: `instruction.${step}`,
          timestamp: Date.now(),
          instructionId,
          instructionType: 'save',
          payload: { padding: Array.from({ length: characters / 8 }, Math.random) },
        })),
      )
      return window.frontcpu.logger.ingestBatch(events)
    },
    [count, padding],
  )
