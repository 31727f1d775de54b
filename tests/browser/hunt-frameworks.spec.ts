import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { findBrowser } from '../../scripts/browser.js'
import { binOf, run, startServerUntil } from './support/consumer'
import { startVite, test } from './support/installed'

test.describe.configure({ timeout: 600_000 })

const LOCAL = /Local:\s+(http:\S+)\s/
const SETTINGS = ['NEXT_TELEMETRY_DISABLED=1', `CHROMIUM_PATH=${findBrowser()}`]
let server

test.afterEach(() => server?.stop())

/** What a command of the app's printed, whatever its exit code. */
const printedBy = (app, settings, name, ...args) =>
  run(app, 'env', ...SETTINGS, ...settings, binOf(app, name), ...args).catch((error) => error.cause.stdout)

async function hunt(app, path, ...flags) {
  const address = new URL(path, server.url).href
  return JSON.parse(
    await printedBy(app, [], 'frontcpu-devtools', 'hunt', address, '--json', '--out', '../out', ...flags),
  )
}

/** The place of the line that ends with this comment. */
function placeOf(app, file, comment) {
  const lines = readFileSync(join(app, file), 'utf8').split('\n')
  return expect.objectContaining({
    file,
    line: lines.findIndex((line) => line.endsWith(`// ${comment}`)) + 1,
  })
}

async function expectRaceAt(app, file) {
  const { findings, leftOut } = await hunt(app, '/', '--ways', 'late')
  expect(findings).toMatchObject([
    { kind: 'race', lines: expect.arrayContaining([placeOf(app, file, 'The race')]) },
  ])
  expect(
    findings[0].lines.filter((line) => /node_modules|jquery|_next|\.svelte-kit/.test(line.file)),
  ).toEqual([])
  return { ...findings[0], leftOut }
}

test.describe('installed, the hunt gives the lines of', { tag: '@slow' }, () => {
  test('a Vite app, and with the plugin the line of the write too', async ({ install }) => {
    const app = await install('tests/fixtures/frameworks/vite', [
      '@playwright/test',
      'vite',
      'vue',
      '@vitejs/plugin-vue',
    ])
    server = await startVite(app)
    const { write } = await expectRaceAt(app, 'App.vue')
    expect(write).toEqual(placeOf(app, 'App.vue', 'The write'))
  })

  test('plain HTML with jQuery', async ({ install }) => {
    const app = await install('tests/fixtures/frameworks/jquery', ['@playwright/test', 'jquery@4.1.0'])
    server = await startServerUntil(LOCAL, app, process.execPath, 'server.js')
    await expectRaceAt(app, 'index.html')
  })

  test('SvelteKit', async ({ install }) => {
    const svelte = ['@sveltejs/kit@2.70.4', 'svelte@5.63.1', '@sveltejs/vite-plugin-svelte@7.4.0']
    const app = await install('tests/fixtures/frameworks/sveltekit', ['@playwright/test', 'vite', ...svelte])
    server = await startServerUntil(LOCAL, app, binOf(app, 'vite'), '--host', '127.0.0.1', '--port', '0')
    await expectRaceAt(app, 'src/routes/(shop)/+page.svelte')
  })

  for (const [name, command] of [
    ['Turbopack', ['dev']],
    ['webpack', ['dev', '--webpack']],
    ['a production build', ['start']],
  ])
    test(`Next.js on ${name}, as the fixture does, and proves a server action's fault`, async ({
      install,
    }) => {
      const app = await install('tests/fixtures/frameworks/next', [
        '@playwright/test',
        'next@16.5.3',
        'react',
        'react-dom',
      ])
      const next = ['env', ...SETTINGS, binOf(app, 'next')]
      if (command[0] === 'start') await run(app, ...next, 'build')
      server = await startServerUntil(
        LOCAL,
        app,
        ...next,
        ...command,
        '--hostname',
        '127.0.0.1',
        '--port',
        '0',
      )

      // A production build folds the function into its caller, which then has no frame of its own.
      const race = await expectRaceAt(app, `app/(shop)/${command[0] === 'dev' ? 'page.jsx' : 'api.js'}`)
      expect(race.leftOut).toEqual(['"Buy a melon" (POST /orders)'])
      expect(server.output()).not.toContain('Ordered')

      const { findings } = await hunt(app, '/orders', '--ways', 'failed', '--allow-writes')
      expect(findings).toMatchObject([
        {
          kind: 'false-success',
          request: 'POST /orders',
          callSource: placeOf(app, 'app/orders/page.jsx', 'The action'),
        },
      ])

      const watched = await printedBy(
        app,
        [`APP_URL=${server.url}`],
        'playwright',
        'test',
        'e2e',
        '--timeout',
        '90000',
      )
      expect(watched).toMatch(/double-submit.* app\/letter\/page\.jsx:9:/)
    })
})
