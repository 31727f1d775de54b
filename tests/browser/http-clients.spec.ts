// Requests as apps really make them: through a client or a wrapper of their own, under the plugin.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { build } from 'vite'
import { startDevServer } from './support/dev-server'

const root = resolve('tests/fixtures/clients')
const CLIENTS = ['axios', 'adapter', 'ky', 'ofetch', 'interceptor', 'wrapper']

const api = {
  name: 'api',
  configureServer({ middlewares }) {
    middlewares.use('/api', (request, response) =>
      response.setHeader('Content-Type', 'application/json').end('{"said":"done"}'),
    )
  },
}

let server
async function open(page, options) {
  const { default: frontcpu } = await import('../../dist/lib/node/vite/index.js')
  server = await startDevServer({ root, configFile: false, plugins: [api, frontcpu(options)] })
  await page.goto(server.url)
}
test.afterEach(() => server?.close())

async function useEach(page, outcome) {
  for (const name of CLIENTS) {
    const button = page.getByRole('button', { name })
    await button.click()
    await expect(button).toHaveAttribute('title', outcome)
  }
}

const events = (page, type) => page.evaluate((name) => window.frontcpu.logger.getEventsByType(name), type)
const textAt = ({ file, line }) => readFileSync(resolve(root, file), 'utf8').split('\n')[line - 1]

test('each request has its caller’s line, its click and its body', async ({ page }) => {
  await open(page)
  await useEach(page, 'done')
  const roots = new Map(
    (await events(page, 'root.started')).map(({ payload }) => [payload.rootId, payload.target]),
  )
  const sent = await events(page, 'network.request_sent')
  expect(sent.map(({ payload, callSource }) => [roots.get(payload.rootId), textAt(callSource)])).toEqual(
    CLIENTS.map((name) => [`button ${name}`, expect.stringContaining(`/${name}'`)]),
  )
  const digests = sent
    .filter(({ payload }) => payload.method === 'POST')
    .map(({ payload }) => payload.bodyDigest)
  expect(digests).toEqual(Array(5).fill(expect.any(String)))
  expect(new Set(digests).size).toBe(1)
  await expect.poll(() => events(page, 'instruction.committed')).toHaveLength(CLIENTS.length)
})

test('with no transform, a stack gives the lines of the app and none of ours', async ({ page }) => {
  await open(page, { causes: false })
  await useEach(page, 'done')
  const lines = (await events(page, 'network.request_sent')).map(({ payload, callSource }) =>
    (payload.frames ?? [callSource]).filter(Boolean).map(textAt).join('\n'),
  )
  expect(lines).toEqual(CLIENTS.map((name) => expect.stringContaining(`/${name}'`)))
})

test('the plugin’s option provokes every client, and the dashboard says so and changes it @slow', async ({
  page,
  context,
}) => {
  await open(page, { provoke: { mode: 'fail' } })
  const badge = page.getByText('FrontCPU is provoking')
  await expect(badge).toHaveText(/fail$/)
  await useEach(page, 'failed')

  const dashboard = await context.newPage()
  await dashboard.goto(`${server.url}__cpu/`)
  await dashboard.getByRole('button', { name: 'Stop provoking' }).click()
  await expect(badge).toHaveCount(0)
  await useEach(page, 'done')

  await dashboard.getByRole('button', { name: 'Provoke' }).click()
  await dashboard.getByRole('radio', { name: /lose/i }).check()
  await dashboard.getByRole('dialog').getByRole('button', { name: 'Start' }).click()
  await expect(badge).toHaveText(/lose-reply$/)
  await useEach(page, 'failed')
})

test('a production build that records is not provoked, whatever is asked or stored', async ({ page }) => {
  const entry = `
    import { startRecording } from ${JSON.stringify(resolve('dist/lib/index.js'))}
    startRecording({ provoke: { mode: 'fail' } })
    window.frontcpu.provoke({ mode: 'fail' })`
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    // A dev server in this process has set it to development.
    define: { 'process.env.NODE_ENV': '"production"' },
    plugins: [
      {
        name: 'entry',
        resolveId: (id) => (id === 'entry' ? id : undefined),
        load: (id) => (id === 'entry' ? entry : undefined),
      },
    ],
    build: { write: false, rolldownOptions: { input: 'entry', output: { format: 'iife' } } },
  })
  server = await startDevServer({ root, configFile: false, plugins: [api] })
  await page.goto(server.url)
  await page.evaluate(() => localStorage.setItem('frontcpu.provoke', '{"settings":{"mode":"fail"}}'))
  await page.addScriptTag({ content: output[0].code })
  await useEach(page, 'done')
  await expect.poll(() => events(page, 'instruction.committed')).toHaveLength(CLIENTS.length)
  await expect(page.getByText('FrontCPU is provoking')).toHaveCount(0)
})
