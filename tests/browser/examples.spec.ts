import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from '@playwright/test'
import { startDevServer, startMiddlewareServer } from './support/dev-server'

const examples = new URL('../../examples/', import.meta.url)

/** Serves the example as `vite` would, and opens each test on it, once its tasks have loaded. */
function useExample(name) {
  let server
  test.beforeAll(async () => {
    server = await startDevServer({ root: fileURLToPath(new URL(name, examples)) })
  })
  test.afterAll(() => server.close())
  test.beforeEach(async ({ page }) => {
    await page.goto(server.url)
    await expect(page.getByRole('listitem')).toHaveCount(3)
    await page.evaluate(() => window.frontcpu.ready)
  })
}

async function press(page, label, outcome = 'done') {
  await page.getByRole('button', { name: label }).click()
  await expect(page.getByRole('status')).toContainText(outcome)
}

const ask = (page, api, method, ...all) =>
  page.evaluate(([api, method, all]) => window.frontcpu[api][method](...all), [api, method, all])

async function instructions(page, query = '') {
  const { rows } = await ask(page, 'logger', 'queryInstructions', query)
  return rows.toSorted((a, b) => a.start - b.start)
}
const outcomes = (page, query) =>
  expect.poll(async () =>
    (await instructions(page, query)).map((row) => `${row.instructionType} ${row.status}`),
  )
const payloads = async (page, type) =>
  (await ask(page, 'logger', 'getEventsByType', type)).map(({ payload }) => payload)
const findingKinds = (page) =>
  expect.poll(async () => (await ask(page, 'debugger', 'getFindings')).map(({ kind }) => kind))

/** The text of the line of the example that an instruction says it came from. */
async function lineOf(page, { instructionId }, file) {
  const [{ callSource }] = await ask(page, 'logger', 'getInstructionTrace', instructionId)
  expect(callSource.file).toContain(file.split('/')[1])
  return readFileSync(new URL(file, examples), 'utf8').split('\n')[callSource.line - 1]
}

test.describe('the pipeline example', () => {
  useExample('pipeline')

  test('queues, rolls back and drops its own echoes, and each request is recorded once', async ({ page }) => {
    await press(page, 'Rename and finish')
    await press(page, 'Erase a title', 'A task needs a title')

    await outcomes(page, 'kind:dispatch').toEqual([
      'tasks.load committed',
      'task.update committed',
      'task.update committed',
      'task.update failed',
    ])
    await outcomes(page, 'kind:message').toEqual(Array(2).fill('SSE receive /api/events committed'))
    expect(await instructions(page)).toHaveLength(6)
    await expect(page.getByRole('listitem').nth(1)).toHaveText('Book the room')
    expect(await payloads(page, 'network.request_sent')).toHaveLength(4)
    expect(await payloads(page, 'optimistic.rolled_back')).toMatchObject([{ reasonClass: 'http-4xx' }])
    await expect.poll(() => payloads(page, 'interrupt.deduplicated')).toHaveLength(2)
    expect(await lineOf(page, (await instructions(page))[1], 'pipeline/main.js')).toContain('const renamed')
  })
})

test.describe('the front-cpu example', () => {
  useExample('front-cpu')

  test('the second save of a task is blocked by the first, and both have HTTP phases', async ({ page }) => {
    await press(page, 'Save one task twice')
    await outcomes(page).toEqual(['tasks.load committed', 'task.update committed', 'task.update committed'])
    const [, first, second] = await instructions(page)

    const chain = await ask(page, 'debugger', 'getResourceConflictChain', second.instructionId)
    expect(chain.map(({ instructionId }) => instructionId)).toEqual([
      second.instructionId,
      first.instructionId,
    ])
    expect(chain[0].waitTime).toBeGreaterThan(350)
    expect(await ask(page, 'logger', 'analyzeResourceConflicts')).toMatchObject([{ resource: 'task:1' }])
    const trace = await ask(page, 'logger', 'getInstructionTrace', second.instructionId)
    expect(trace.map(({ payload }) => payload.phase)).toEqual(
      expect.arrayContaining(['TTFB', 'READ', 'COMPLETED']),
    )
    expect(await lineOf(page, second, 'front-cpu/main.js')).toContain('const second')
    await findingKinds(page).toEqual([])
  })

  test('validate earns duplicate-execution', async ({ page }) => {
    await press(page, 'Finish all')
    await findingKinds(page).toContain('duplicate-execution')
  })

  test('optimistic updates under latest earn clobbered-update', async ({ page }) => {
    await press(page, 'Retitle quickly')
    await findingKinds(page).toEqual(['clobbered-update'])
  })
})

test('the plugin works as middleware under a base, on a page that the server writes', async ({ page }) => {
  const script = '<script type="module" src="/app/@frontcpu/record"></script>'
  const server = await startMiddlewareServer(fileURLToPath(new URL('pipeline', examples)), '/app/', script)
  try {
    await page.goto(server.url)
    await page.evaluate(
      async (library) => {
        await window.frontcpu.ready
        // The app's own start and stop must leave the plugin recording.
        const { cpuEventCollector, Pipeline, startRecording } = await import(library)
        startRecording()()
        const pipeline = new Pipeline({ isa: { ping: { meta: {}, execute() {} } }, sink: cpuEventCollector })
        pipeline.start()
        await pipeline.dispatch('ping')
      },
      `/app/@fs${fileURLToPath(new URL('../dist/lib/index.js', examples))}`,
    )
    await outcomes(page).toEqual(['ping committed'])
    await page.goto(`${server.url}__cpu/`)
    await expect(page.getByRole('navigation', { name: 'Panels' })).toBeVisible()
  } finally {
    await server.close()
  }
})
