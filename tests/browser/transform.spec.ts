import { SourceMap } from 'node:module'
import { expect, test } from '@playwright/test'
import vue from '@vitejs/plugin-vue'
import { build } from 'vite'
import { eventsOf, plugin, useScratchApp } from './support/scratch-app'

const PAGE =
  '<!doctype html><title>App</title><div id="app"></div><script type="module" src="/main.ts"></script>'
const COUNTER = `<script setup lang="ts">
import { ref } from 'vue'
const count = ref<number>(0)
async function add() {
  await null
  count.value += 1
}
</script>
<template><button @click="add">Count {{ count }}</button></template>
`
const VUE_APP = {
  'index.html': PAGE,
  'main.ts': "import { createApp } from 'vue'\nimport App from './App.vue'\ncreateApp(App).mount('#app')",
  'App.vue': COUNTER,
}

const app = useScratchApp()
const { start, write, warnings } = app

test('a production build is the same, byte for byte', async () => {
  write(VUE_APP)
  const built = async (plugins) => {
    // A build sets NODE_ENV for the whole process, and so for later tests.
    const environment = process.env
    process.env = { ...environment }
    const { output } = await build({
      root: app.root,
      configFile: false,
      logLevel: 'error',
      plugins,
      build: { write: false },
    })
    process.env = environment
    return output.map(({ fileName, code, source }) => [fileName, code ?? source])
  }
  expect(await built([vue(), await plugin()])).toEqual(await built([vue()]))
})

test('source maps lead to the lines and columns that the author wrote', async () => {
  await start(VUE_APP)
  const { code, map } = await app.server.transformRequest('/App.vue')
  const lines = code.split('\n')
  const line = lines.findIndex((text) => text.includes('count.value +='))
  const entry = new SourceMap(map).findEntry(line, lines[line].indexOf('count.value'))
  expect(lines[line]).toContain('__fcpu')
  expect([entry.originalLine + 1, entry.originalColumn]).toEqual([6, 2])
})

test('a hot update needs no reload, and later writes have their new lines', async ({ page }) => {
  await page.goto(await start(VUE_APP))
  await page.getByRole('button', { name: 'Count 0' }).click()
  await page.evaluate(() => (window.sameLoad = true))
  write({
    'App.vue': COUNTER.replace('  count.value += 1', '\n\n  count.value += 5').replace('Count', 'Total'),
  })
  await page.getByRole('button', { name: 'Total 0' }).click()

  await expect(page.getByRole('button')).toHaveText('Total 5')
  expect(await page.evaluate(() => window.sameLoad)).toBe(true)
  expect((await eventsOf(page, 'state.write')).map(({ callSource }) => callSource.line)).toEqual([6, 8])
})

test('a callback keeps its `this` and its arguments, and gains one frame of ours', async ({ page }) => {
  const script = `
    const seen = {}
    const look = (name, done) => function (...all) {
      const ours = new Error().stack.split('\\n').filter((line) => line.includes('/__cpu/')).length
      seen[name] = [this === window ? 'window' : String(this), all.length, ours]
      done()
    }
    const ways = {
      timeout: (callback) => setTimeout(callback, 0, 'a', 'b'),
      interval: (callback) => setTimeout(clearInterval, 100, setInterval(callback, 1, 'a')),
      frame: (callback) => requestAnimationFrame(callback),
      microtask: (callback) => queueMicrotask(callback),
      then: (callback) => Promise.resolve().then(callback),
      catch: (callback) => Promise.reject().catch(callback),
      finally: (callback) => Promise.resolve().finally(callback),
    }
    for (const name in ways) await new Promise((done) => ways[name](look(name, done)))
    window.seen = seen`
  await page.goto(await start({ 'index.html': PAGE.replace('.ts', '.js'), 'main.js': script }))
  expect(await (await page.waitForFunction(() => window.seen)).jsonValue()).toEqual({
    timeout: ['window', 2, 1],
    interval: ['window', 1, 1],
    frame: ['undefined', 1, 1],
    microtask: ['undefined', 0, 1],
    then: ['undefined', 1, 1],
    catch: ['undefined', 1, 1],
    finally: ['undefined', 0, 1],
  })
})

test('a module that cannot be transformed runs as it is, with one warning', async ({ page }) => {
  const laterCompiler = {
    name: 'later',
    transform: { order: 'post', handler: (code) => code.replace('@@', '') },
  }
  const files = { 'index.html': PAGE.replace('.ts', '.js'), 'main.js': "@@document.title = await 'ran'" }
  await page.goto(await start(files, { plugins: [laterCompiler], optimizeDeps: { noDiscovery: true } }))
  await expect(page).toHaveTitle('ran')
  write({ 'main.js': files['main.js'].replace('ran', 'ran again') })
  await expect(page).toHaveTitle('ran again')
  expect(warnings).toEqual([expect.stringMatching(/main\.js, which runs as it is/)])
})

test('a library that cannot be hooked is named on screen, and there is no all-clear', async ({ page }) => {
  const library = (name, version) => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({
      name,
      version,
      type: 'module',
      main: 'index.js',
    }),
    [`node_modules/${name}/index.js`]: 'export const isThere = true',
  })
  const names = ['@tanstack/query-core', 'pinia']
  const imports = names
    .map((name, index) => `import { isThere as library${index} } from '${name}'`)
    .join('\n')
  const url = await start({
    ...library(names[0], '9.0.0'),
    ...library(names[1], '3.0.0'),
    'index.html': PAGE,
    'main.ts': `${imports}\nif (library0 && library1) fetch('/main.ts')`,
  })
  await page.goto(url)
  await expect
    .poll(async () => (await eventsOf(page, 'source.status')).filter(({ payload }) => !payload.hooked).length)
    .toBe(2)

  await page.goto(`${url}__cpu/#/findings`)
  const main = page.getByRole('main')
  await expect(main).toContainText(/tanstack-query 9\.0\.0.*This version is not supported/)
  await expect(main).toContainText(/pinia 3\.0\.0.*Its code is not as expected/)
  await expect(main).not.toContainText('No faults found')
})

test('Vue is hooked too where a CommonJS package requires it', async ({ page }) => {
  await page.goto(
    await start({
      ...VUE_APP,
      'node_modules/old-widget/package.json': '{ "name": "old-widget", "main": "index.js" }',
      'node_modules/old-widget/index.js': "exports.label = require('vue').ref('widget')",
      'main.ts': `import { label } from 'old-widget'\ndocument.title = label.value\n${VUE_APP['main.ts']}`,
    }),
  )
  await page.getByRole('button').click()
  await expect
    .poll(() => eventsOf(page, 'state.write'))
    .toMatchObject([{ payload: { place: 'count', after: 1 } }])
})

test("under Vite's bundledDev, writes have their lines", async ({ page }) => {
  await page.goto(await start(VUE_APP, { experimental: { bundledDev: true } }))
  await page.getByRole('button').click()
  await expect
    .poll(() => eventsOf(page, 'state.write'))
    .toMatchObject([{ callSource: { file: 'App.vue', line: 6 } }])
})

test('hot code has no marks, and what it writes to watched state still has its line', async ({ page }) => {
  const hot = `class Tally {
  sum = 0
  add(amount) {
    this.sum += amount
  }
}
export const newTally = () => new Tally()
export function count({ tally, seen, rows, totals, byId }) {
  const notes = []
  for (const id of [1, 2]) {
    notes.push(id)
    byId[id] = { id }
    totals.all += id
    tally.add(id)
    seen.add(id)
  }
  rows.forEach((row) => (row.score = 7))
}
export function flood({ totals, rows }) {
  for (let step = 1; step <= 5000; step++) totals.steps = step
  for (let step = 1; step <= 5000; step++)
    for (const row of rows) row.score = step
  for (let step = 1; step <= 5000; step++) totals.steps = -step
}`
  const source = `<script setup>
import { reactive } from 'vue'
import { count, flood, newTally } from './hot.js'
const state = reactive({ tally: newTally(), seen: new Set(), rows: [{ id: 1, score: 0 }], totals: { all: 0, steps: 0 } })
</script>
<template>
  <button @click="count({ ...state, byId: {} })">Count</button>
  <button @click="flood(state)">Flood</button>
</template>`
  await page.goto(await start({ ...VUE_APP, 'App.vue': source, 'hot.js': hot }))
  const served = (await app.server.transformRequest('/hot.js')).code.split('\n')
  for (const line of [4, 13, 14, 15]) expect(served[line - 1]).toBe(hot.split('\n')[line - 1])

  const writes = async () =>
    (await eventsOf(page, 'state.write')).map(({ payload, callSource }) => ({ ...payload, ...callSource }))
  const lines = async () => (await writes()).map(({ place, file, line }) => `${place} ${file}:${line}`)
  await page.getByRole('button', { name: 'Count' }).click()
  const round = ['state.totals.all hot.js:13', 'state.tally.sum hot.js:4', 'state.seen hot.js:15']
  await expect.poll(lines).toEqual([...round, ...round, 'state.rows[id=1].score hot.js:17'])

  await page.getByRole('button', { name: 'Flood' }).click()
  const flooded = (await writes()).slice(7)
  expect(flooded.slice(-2).sort((one, other) => one.line - other.line)).toMatchObject([
    { place: 'state.rows[id=1].score', before: 4999, after: 5000, line: 22 },
    { place: 'state.totals.steps', before: -4999, after: -5000, line: 23 },
  ])
  expect(flooded.reduce((sum, { skippedBefore = 0 }) => sum + 1 + skippedBefore, 0)).toBe(15_000)
})

const SUM = 'export const sum = (state) => {\n  for (const step of [1, 2])\n    state.total += step\n}'
const SUMMING = "import { reactive } from 'vue'\nimport { sum } from './sum.js'\nsum(reactive({ total: 0 }))"
const addsLines = {
  name: 'adds-lines',
  transform: { order: 'post', handler: (code, id) => (id.endsWith('sum.js') ? `\n\n${code}` : undefined) },
}

for (const [where, files, config, file] of [
  ['below lines that a later plugin added', { 'sum.js': SUM }, { plugins: [addsLines] }, 'sum.js'],
  ['in a bundle', { 'sum.js': SUM }, { experimental: { bundledDev: true } }, 'sum.js'],
  [
    'in an inline script',
    {
      'index.html': `${PAGE}<script>${SUM.replace('export const ', 'window.')}</script><script>scrollTo(0, 0)</script>`,
      'sum.js': 'export const { sum } = window',
    },
    {},
    'index.html',
  ],
]) {
  test(`an unmarked write has its line ${where} @slow`, async ({ page }) => {
    await page.goto(await start({ 'index.html': PAGE, 'main.ts': SUMMING, ...files }, config))
    await page.waitForFunction(() => window.frontcpu)
    await expect
      .poll(() => eventsOf(page, 'state.write'))
      .toMatchObject([1, 3].map((after) => ({ payload: { after }, callSource: { file, line: 3 } })))
  })
}

test('a function that hands on to another of its own name keeps the line of its request', async ({
  page,
}) => {
  const script = `const http = { get: fetch.bind(window) }
const get = (path) =>
  http.get(path)
for (const path of ['/one'])
  get(path)`
  await page.goto(await start({ 'index.html': PAGE.replace('.ts', '.js'), 'main.js': script }))
  await expect
    .poll(() => eventsOf(page, 'network.request_sent'))
    .toMatchObject([{ payload: { frames: [{ line: 3 }, { line: 5 }] } }])
})

test('every kind of assignment has its line, whatever its names and wherever it stands', async ({ page }) => {
  const source = `<script setup>
import { reactive, ref } from 'vue'
const text = ref('')
const module = ref([])
const _seen = ref([])
const count = ref(0)
const point = reactive({ x: 1, y: 2, count })
const plain = { x: 0 }
function act() {
  module.value = ['a']
  _seen.value.push(1)
  ;[point.x,
    point.y] = [point.y, point.x]
  point.count = 5
  for (const id of [1]) {
    plain.x = id
    _seen.value.push(String(id))
    fetch('/in-loop')
    count.value *= 2
  }
}
</script>
<template>
  <input
    v-model="text" />
  <button @click="act">Act</button>
  <button @click="count++">Add</button>
</template>`
  await page.goto(await start({ ...VUE_APP, 'App.vue': source }))
  await page.getByRole('textbox').fill('a')
  await page.getByRole('button', { name: 'Act' }).click()
  await page.getByRole('button', { name: 'Add' }).click()
  const lines = async (type) =>
    (await eventsOf(page, type)).map(
      ({ payload, callSource }) => `${payload.place ?? payload.method} ${callSource?.line}`,
    )
  await expect
    .poll(() => lines('state.write'))
    .toEqual([
      'text 25',
      'module 10',
      '_seen 11',
      'point.x 12',
      'point.y 13',
      'count 14',
      '_seen 17',
      'count 19',
      'count 27',
    ])
  expect(await lines('network.request_sent')).toEqual(['GET 18'])
})
