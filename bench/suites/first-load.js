// The first load, in Chromium, of a generated app of 1,500 modules: a third each of Vue components, TypeScript and
// JavaScript. Each round starts a dev server with the plugin's defaults and one without the plugin, whose packages are
// already bundled. Processor time is that of the server's whole process, from the first request until the app has
// run. Bytes are all that it sent, source maps and the recorder included.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { median } from '../harness.js'
import { inTurn, roundsOr } from '../intervals.js'
import { serveApart } from '../server-process.js'

const ROUNDS = roundsOr(3)
const FEATURES = 500
const TARGET = 1.3

const filesOf = (n) => ({
  [`format${n}.js`]: `const UNITS = ['B', 'kB', 'MB', 'GB']

export function sizeOf(bytes) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(bytes || 1) / 3))
  return \`\${(bytes / 1000 ** power).toFixed(1)} \${UNITS[power]}\`
}

export function byOwner(items) {
  const groups = new Map()
  for (const item of items) {
    if (!groups.has(item.owner)) groups.set(item.owner, [])
    groups.get(item.owner).push(item)
  }
  return groups
}

export const matches = (item, text) => item.title.toLowerCase().includes(text.trim().toLowerCase())
`,
  [`store${n}.ts`]: `import { computed, ref } from 'vue'
import { byOwner } from './format${n}.js'

export interface Item {
  id: number
  title: string
  owner: string
  bytes: number
}

export function useItems() {
  const items = ref<Item[]>([])
  const isLoading = ref(false)
  const groups = computed(() => byOwner(items.value))

  async function load(page: number): Promise<void> {
    isLoading.value = true
    try {
      const response = await fetch(\`/api/items${n}?page=\${page}\`)
      if (!response.ok) throw new Error(response.statusText)
      items.value = await response.json()
    } finally {
      isLoading.value = false
    }
  }

  async function remove(id: number): Promise<void> {
    await fetch(\`/api/items${n}/\${id}\`, { method: 'DELETE' })
    items.value = items.value.filter((item) => item.id !== id)
  }

  return { items, isLoading, groups, load, remove }
}
`,
  [`List${n}.vue`]: `<script setup lang="ts">
import { computed, onMounted, ref } from 'vue'
import { matches, sizeOf } from './format${n}.js'
import { useItems } from './store${n}'

const { items, isLoading, load, remove } = useItems()
const search = ref('')
const page = ref(1)
const shown = computed(() => items.value.filter((item) => matches(item, search.value)))

function next(): void {
  page.value++
  load(page.value)
}

onMounted(() => load(1))
</script>

<template>
  <section class="list">
    <input v-model="search" placeholder="Search" />
    <p v-if="isLoading">Loading…</p>
    <ul v-else>
      <li v-for="item in shown" :key="item.id">
        {{ item.title }} ({{ sizeOf(item.bytes) }})
        <button @click="remove(item.id)">Remove</button>
      </li>
    </ul>
    <button @click="next">Next</button>
  </section>
</template>
`,
})

function writeApp(root) {
  const numbers = [...Array(FEATURES).keys()]
  const page = (script) => `<!doctype html><script type="module">${script}; window.hasRun = true</script>`
  const files = Object.assign({}, ...numbers.map(filesOf), {
    'main.js': numbers.map((n) => `import './List${n}.vue'`).join('\n'),
    'index.html': page("import '/main.js'"),
    'bundling.html': page("import 'vue'"),
    'vite.config.mjs': `import vue from '@vitejs/plugin-vue'
      export default { plugins: [vue()], optimizeDeps: { noDiscovery: true, include: ['vue'] } }`,
  })
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text)
  mkdirSync(join(root, 'node_modules'))
  for (const name of ['vue', '@vitejs']) {
    const installed = fileURLToPath(new URL(`../../node_modules/${name}`, import.meta.url))
    symlinkSync(installed, join(root, 'node_modules', name), 'junction')
  }
}

async function load(browser, root, isWatched, path = '') {
  const server = await serveApart(root, join(root, `node_modules/.vite-${isWatched}`), isWatched)
  const page = await browser.newPage()
  try {
    const before = await server.used()
    await page.goto(server.url + path, { timeout: 0 })
    await page.waitForFunction(() => window.hasRun)
    const { processor, bytes } = await server.used()
    return { processor: (processor - before.processor) / 1000, bytes: bytes / 1e6 }
  } finally {
    await page.close()
    await server.close()
  }
}

export default async (report) => {
  const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-bench-'))
  const root = join(scratch, 'app')
  process.env.FRONTCPU_CACHE_DIR = join(scratch, 'cache')
  const browser = await chromium.launch(launchOptions())
  try {
    mkdirSync(root)
    writeApp(root)
    for (const isWatched of [true, false]) await load(browser, root, isWatched, 'bundling.html')
    const rounds = await inTurn(ROUNDS, {
      on: () => load(browser, root, true),
      off: () => load(browser, root, false),
    })
    for (const [field, unit, measure] of [
      ['processor', 's', "The dev server's processor time for the first load of 1,500 modules"],
      ['bytes', 'MB', 'The bytes that it serves'],
    ]) {
      const typical = (side) => `${median(rounds.map((round) => round[side][field])).toFixed(1)} ${unit}`
      const ratio = median(rounds.map(({ on, off }) => on[field] / off[field]))
      report({
        measure,
        ours: typical('on'),
        beside: `${typical('off')} unwatched`,
        result: `${ratio.toFixed(2)}×`,
        target: `${TARGET}×`,
        met: ratio <= TARGET,
      })
    }
  } finally {
    await browser.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
