import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { projectAt } from '../../src/node/relay/project'
import { startVite, test } from './support/installed'

const SECRET = 'SECRET_4f9a1c'
const QUERIES = [
  '',
  '?worker&html-proxy&x.js',
  '?sharedworker&html-proxy&x.js',
  '?url&html-proxy&x.js',
  '?html-proxy&index=0.js',
  '?worker',
  '?worker_file&type=module',
  '?vue&type=script&lang.js',
]

for (const vite of [5, 6, 7, 8]) {
  test.describe(`on Vite ${vite}`, { tag: vite < 8 ? '@slow' : [] }, () => {
    let server
    test.afterEach(() => server?.stop())

    const installApp = (install) =>
      install('tests/fixtures/race', [
        vite < 8 ? `vite@${vite}` : 'vite',
        'vue',
        `@vitejs/plugin-vue@${vite < 7 ? 5 : 6}`,
      ])

    async function start(app, settings) {
      writeFileSync(join(app, 'settings.json'), JSON.stringify(settings))
      server = await startVite(app)
      const origin = new URL(server.url).origin
      return { origin, read: async (path) => (await fetch(origin + path)).text() }
    }

    test('no route of ours gives a file that Vite refuses', async ({ install, page }) => {
      const app = await installApp(install)
      const outside = join(dirname(app), `outside-${vite}`)
      mkdirSync(outside, { recursive: true })
      const files = [
        { path: join(app, '.env'), url: '/.env', name: '.env' },
        { path: join(app, 'denied.js'), url: '/denied.js', name: 'denied.js' },
        ...['key.pem', 'keys.js', 'page.html'].map((file) => ({
          path: join(outside, file),
          url: `/@fs${join(outside, file)}`,
          name: `../outside-${vite}/${file}`,
        })),
      ]
      for (const { path } of files) writeFileSync(path, `// <script>send('${SECRET}')</script>\n`)
      const { origin, read } = await start(app, { server: { fs: { deny: ['.env', 'denied.*'] } } })

      for (const { path, url, name } of files) {
        for (const query of QUERIES) {
          // With Vue's plugin, Vite 5 and 6 give some of these out by themselves.
          if ((await read(url + query)).includes(SECRET) && vite < 7) break
          for (const file of [name, path])
            for (const route of [`source?line=1&file=${file}`, file, `relay/recordings/${file}`])
              expect(await read(`/__cpu/${route}`), `${route} after ${url + query}`).not.toContain(SECRET)
        }
      }

      await page.goto(origin)
      await expect(page.getByRole('button', { name: 'first' })).toBeVisible()
      const { lines } = JSON.parse(await read('/__cpu/source?file=App.vue&line=1'))
      expect(lines.slice(0, 2)).toEqual(['<script setup>', "import { ref } from 'vue'"])
    })

    test('when Vite serves every file, no path that can be guessed gives the token or a recording', async ({
      install,
      page,
    }) => {
      const app = await installApp(install)
      const { origin, read } = await start(app, { server: { fs: { strict: false } } })
      const token = new URL(server.url).hash.replace('#token=', '')
      const { folder } = projectAt(app)
      const entries = () => readdirSync(folder, { recursive: true, withFileTypes: true })
      await page.goto(origin)
      await page.getByRole('button', { name: 'first' }).click()
      await expect.poll(() => entries().map(({ name }) => name)).toContain('recording.json')

      const [id] = readdirSync(join(folder, 'recordings'))
      for (const entry of entries()) {
        const path = join(entry.parentPath, entry.name)
        if (path.includes(token) || path.includes(id)) continue
        for (const query of ['', '/', '?raw', '?import&raw']) {
          const reply = await read(`/@fs${path}${query}`)
          expect(reply).not.toContain(token)
          expect(reply).not.toContain(id)
        }
      }
    })
  })
}
