// The watched app behaves as it does unwatched.
import { execFile } from 'node:child_process'
import { resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '@playwright/test'
import { eventsOf, useScratchApp } from './support/scratch-app'

const app = useScratchApp(['vue', 'pinia', 'comlink', '@sentry', 'react', 'react-dom', 'vitest'])
const MAIN = '<!doctype html><div id="app"></div><script type="module" src="/main.js"></script>'

let complaints
test.beforeEach(({ page }) => {
  complaints = []
  page.on('pageerror', (error) => complaints.push(error.message))
  page.on('console', (message) => message.type() === 'warning' && complaints.push(message.text()))
})

async function resultOf(page, files, config) {
  await page.goto(await app.start({ 'index.html': MAIN, ...files }, config))
  const result = await (await page.waitForFunction(() => window.result)).jsonValue()
  expect(complaints).toEqual([])
  return result
}

const placesOn = async (page) => (await eventsOf(page, 'state.write')).map(({ payload }) => payload.place)

test("a page whose scripts declare the browser's globals for themselves runs, and its race is found", async ({
  page,
}) => {
  const html = `<!doctype html><button>a</button><button>b</button><output id="shown"></output>
    <script>
      var event = 'signup', performance = 'good', history = [], self = {}
      class Event {}
      class Element {}
      function Node() {}
      function Blob() {}
      const Request = 1, Response = 2, Headers = 3, Worker = 4, Reflect = 5
      async function show(name) {
        var globalThis
        const reply = await fetch('/' + name + '.txt')
        shown.textContent = await reply.text()
      }
      for (const button of document.querySelectorAll('button')) button.onclick = () => show(button.textContent)
    </script>
    <script>event = document.createEvent('Event')</script>
    <script type="module" src="/main.js"></script>`
  const main = 'var globalThis = (() => globalThis ?? window)()\nglobalThis.result = await Promise.resolve(1)'
  const held = new Promise((resolve) => page.route('**/a.txt', resolve))
  await resultOf(page, { 'index.html': html, 'main.js': main, 'public/b.txt': 'banana' })
  await page.getByRole('button', { name: 'a' }).click()
  await page.getByRole('button', { name: 'b' }).click()
  await expect(page.getByRole('status')).toHaveText('banana')
  await (await held).fulfill({ body: 'apple' })
  await expect
    .poll(() => page.evaluate(() => window.frontcpu.debugger.getFindings()))
    .toMatchObject([{ kind: 'stale-write', callSource: { file: 'index.html', line: 12 } }])
  expect(complaints).toEqual([])
})

test('no getter, computed or trap runs for the sake of a record, and no effect runs again', async ({
  page,
}) => {
  const main = `
    import { createPinia, defineStore } from 'pinia'
    import { createElement, useEffect, useState } from 'react'
    import { createRoot } from 'react-dom/client'
    import { computed, createApp, nextTick, ref, watchEffect } from 'vue'
    const ran = []
    const count = ref(0)
    const read = (name) => (ran.push(name), count.value)
    class Failure extends Error { get message() { return read('message') } }
    class Prices extends Map { get size() { return read('size') } }
    const traps = new Proxy({}, { get: (_, trap) => (...all) => (read(trap), Reflect[trap](...all)) })
    const awkward = () => ({
      total: computed(() => read('computed')),
      get sum() { return read('getter') },
      remote: new Proxy({ id: 1 }, traps),
      call: new Proxy(() => {}, traps),
      failure: new Failure(),
      prices: new Prices(),
      rows: Object.defineProperty([], 0, { get: () => read('item'), enumerable: true }),
    })
    createApp({}).use(createPinia())
    const store = defineStore('cart', { state: () => ({ last: null }), actions: { keep(last) { this.last = last; return last } } })()
    const view = ref()
    watchEffect(() => {
      ran.push('effect')
      view.value = awkward()
    })
    store.keep(awkward())
    store.keep(awkward())
    store.last.rows.push({ id: 2 })
    store.last.rows[1].done = true
    for (let change = 0; change < 3; change++) await nextTick(count.value++)
    await new Promise((done) => createRoot(app).render(createElement(() => {
      const [state, setState] = useState(awkward)
      useEffect(() => done(setState(awkward())), [])
    })))
    await fetch('/main.js', { get method() { return read('method'), 'GET' }, headers: { get a() { return read('header') } } })
    window.result = ran`
  expect(await resultOf(page, { 'main.js': main })).toEqual(['effect', 'method', 'header'])
  const [{ payload }] = await eventsOf(page, 'state.write')
  expect(payload.after).toMatchObject({ total: '[Computed]', sum: '[Getter]', remote: { id: 1 } })
  expect(await placesOn(page)).toEqual(expect.arrayContaining(['cart.last', 'state.total']))
})

test('a callback that is a Comlink proxy is called, and nothing else is asked of its other end', async ({
  page,
}) => {
  const main = `
    import { expose, wrap } from 'comlink'
    const { port1, port2 } = new MessageChannel()
    const asked = []
    port1.addEventListener('message', ({ data }) => asked.push(data.type + ' ' + data.path))
    let ticks = 0
    expose({ tick: () => void (++ticks === 4 && (window.result = asked)) }, port1)
    const api = wrap(port2)
    setTimeout(api.tick)
    requestAnimationFrame(api.tick)
    queueMicrotask(api.tick)
    Promise.resolve().then(api.tick, api.tick)`
  expect(await resultOf(page, { 'main.js': main })).toEqual(Array(4).fill('APPLY tick'))
})

test('only what a browser runs as a script is marked', async ({ page }) => {
  const text = '<script>widget.init(1)</script>'
  const html = `<!doctype html><title>${text}</title><textarea>${text}</textarea><template>${text}</template>
    <p id="out" title="${text}"></p>
    <script id=boot type=application/javascript>
      out.textContent = 'ran'
      window.result = ['title', 'textarea', 'template'].map((tag) => document.querySelector(tag))
        .map((element) => element.text ?? element.value ?? element.innerHTML).concat(out.title)
    </script>`
  expect(await resultOf(page, { 'index.html': html })).toEqual(Array(4).fill(text))
  expect(await eventsOf(page, 'state.write')).toMatchObject([{ callSource: { file: 'index.html', line: 4 } }])
})

test("another library's function is not taken for Vue's of the same name", async ({ page }) => {
  const main = `
    import { getCurrentScope } from '@sentry/browser'
    import { ref } from 'vue'
    const count = ref(0)
    count.value = 1
    window.result = typeof getCurrentScope()`
  expect(await resultOf(page, { 'main.js': main })).toBe('object')
  expect(await placesOn(page)).toEqual(['count'])
})

const under = (policy) => ({ server: { headers: { 'Content-Security-Policy': policy } } })

test('a page that requires Trusted Types is recorded', async ({ page }) => {
  const files = { 'main.js': "window.result = (await fetch('/main.js')).status" }
  expect(await resultOf(page, files, under("require-trusted-types-for 'script'"))).toBe(200)
  expect(await eventsOf(page, 'network.request_sent')).toHaveLength(1)
})

test('a page that allows only its own Trusted Types policies is told what to add', async ({ page }) => {
  const told = page.waitForEvent('console', (message) =>
    message.text().includes('add "frontcpu" to trusted-types'),
  )
  await page.goto(
    await app.start({ 'index.html': '' }, under("require-trusted-types-for 'script'; trusted-types vue")),
  )
  await told
})

test('the plugin stays out of Vitest, in any mode', async () => {
  app.write({
    'vite.config.js': `import frontcpu from ${JSON.stringify(resolve('dist/lib/node/vite/index.js'))}
      export default { plugins: [frontcpu()], test: { environment: 'happy-dom' } }`,
    'price.js': 'export const price = () => 1',
    'price.test.js': `import { expect, test, vi } from 'vitest'
      import { price } from './price.js'
      vi.mock('./price.js', () => ({ price: () => 2 }))
      test('price', () => expect([price(), String(() => price()).includes('_fc' + 'pu')]).toEqual([2, false]))`,
    'package.json': '{ "type": "module" }',
  })
  const vitest = [resolve('node_modules/vitest/vitest.mjs'), 'run', '--mode', 'development']
  const { stdout } = await promisify(execFile)(process.execPath, vitest, { cwd: app.root })
  expect(stdout).toMatch(/1 passed/)
})

test('marked code runs in a worker, whether it is imported there or sent as text', async ({ page }) => {
  const main = `
    import { sum } from './sum.js'
    const answerOf = (worker) => new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)))
    const text = new Blob(['(' + sum + ')([3, 4]).then(postMessage)'], { type: 'text/javascript' })
    window.result = await Promise.all([
      answerOf(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })),
      answerOf(new Worker(URL.createObjectURL(text))),
    ])`
  const sum = `export async function sum(items) {
    const all = { total: 0, seen: [] }
    for (const item of await items) all.total += all.seen.push(item) && item
    return all.total
  }`
  const worker = "import { sum } from './sum.js'\npostMessage([await sum([1, 2]), typeof __fcpu])"
  expect(await resultOf(page, { 'main.js': main, 'sum.js': sum, 'worker.js': worker })).toEqual([
    [3, 'object'],
    7,
  ])
})

test("another project on the same port is not provoked, and an app's own clearing is heeded", async ({
  page,
}) => {
  const badge = page.getByText('FrontCPU is provoking')
  const provoke = () => page.evaluate(() => window.frontcpu.provoke({ mode: 'fail' }))
  const main = "window.result = (await fetch('/main.js')).status"
  await resultOf(page, { 'main.js': main })
  await provoke()
  await expect(badge).toBeVisible()
  await page.evaluate(() => localStorage.clear())
  await expect(badge).toHaveCount(0)

  await provoke()
  const { port } = app.server.httpServer.address()
  await page.goto('about:blank')
  await app.server.close()
  const other = { root: resolve(app.root, 'other'), server: { port, strictPort: true } }
  expect(await resultOf(page, { 'other/index.html': MAIN, 'other/main.js': main }, other)).toBe(200)
  await expect(badge).toHaveCount(0)
})
