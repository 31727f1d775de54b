import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import react from '@vitejs/plugin-react'
import vue from '@vitejs/plugin-vue'
import { startDevServer } from './support/dev-server'

const root = resolve('tests/fixtures/sources')

const api = {
  name: 'api',
  configureServer({ middlewares }) {
    middlewares.use('/api', (request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://api')
      const items = [1, 2].map((id) => ({ id, done: false }))
      response.writeHead(Number(searchParams.get('status') ?? 200), { 'Content-Type': 'application/json' })
      setTimeout(
        () => response.end(JSON.stringify({ path: pathname, items })),
        Number(searchParams.get('delay')),
      )
    })
  },
}

async function startApp(options = {}) {
  const { default: frontcpu } = await import('../../dist/lib/node/vite/index.js')
  return startDevServer({ root, configFile: false, plugins: [vue(), react(), api, frontcpu(options)] })
}

function lineOf(callSource) {
  if (!callSource) return undefined
  const file = resolve(root, callSource.file === 'served.js' ? 'public' : '', callSource.file)
  return readFileSync(file, 'utf8').split('\n')[callSource.line - 1].trim()
}

/** The recording's events by what they are, each with its root in words and the text of its line. */
async function recorded(page) {
  const events = await page.evaluate(() => window.frontcpu.logger.query({}))
  const payloads = (type) => events.filter(({ eventType }) => eventType === type)
  const roots = new Map(payloads('root.started').map(({ payload }) => [payload.rootId, payload]))
  const types = new Map(events.map(({ instructionId, instructionType }) => [instructionId, instructionType]))
  const told = (type) =>
    payloads(type).map(({ payload, callSource, instructionType }) => {
      const { rootKind, target } = roots.get(payload.rootId) ?? {}
      const root = rootKind === 'interaction' ? target : rootKind
      return {
        ...payload,
        root,
        line: lineOf(callSource),
        in: instructionType,
        parent: types.get(payload.parentId),
      }
    })
  return {
    told,
    writes: (place) =>
      told('state.write').filter((write) => write.place === place && write.source !== 'screen'),
    requests: (part) => told('network.request_sent').filter(({ url }) => url.includes(part)),
    instructions: (kind) => told('instruction.created').filter((created) => created.kind === kind),
  }
}

const seen = (page, pick) => expect.poll(async () => pick(await recorded(page)))
const click = (page, name) => page.getByRole('button', { name }).click()

let server
let complaints
test.beforeEach(({ page }) => {
  complaints = []
  page.on('pageerror', (error) => complaints.push(error.message))
  page.on('console', (message) => message.type() === 'warning' && complaints.push(message.text()))
})
test.afterEach(() => expect(complaints).toEqual([]))

test.describe('under the plugin', () => {
  test.beforeAll(async () => void (server = await startApp()))
  test.afterAll(() => server.close())

  test('Vue: each write has its name, its line and its cause, through watchers, axios and shared promises', async ({
    page,
  }) => {
    await page.goto(`${server.url}vue.html`)
    await page.getByPlaceholder('Search').fill('pear')
    const line = 'found.value = await get(`/search?q=${text}`)'
    await seen(page, ({ writes }) => writes('found')).toMatchObject([
      { root: 'input Search', line, fromReply: 'whole', source: 'vue' },
    ])
    await seen(page, ({ requests }) => requests('search')).toMatchObject([
      { root: 'input Search', line, inEffect: true },
    ])

    await click(page, 'Todos')
    await click(page, 'Tick 2')
    await click(page, 'Todos')
    await seen(page, ({ writes }) => writes('todos[id=2].done')).toMatchObject([
      { root: 'button Tick 2', line: 'todo.done = true', before: false, after: true },
      { root: 'button Todos', before: true, after: false, within: expect.any(String) },
    ])

    await click(page, 'Collect')
    await click(page, 'Collect')
    await seen(page, ({ told }) =>
      told('state.write')
        .filter(({ root, source }) => root === 'button Collect' && source === 'vue')
        .slice(4)
        .map(({ place, readFirst }) => [place, readFirst]),
    ).toEqual([
      ['count', true],
      ['seen.names.a', undefined],
      ['seen.tags', true],
      ['seen.lines', true],
    ])

    await page.evaluate(() => {
      for (const button of document.querySelectorAll('button'))
        if (/Left|Right/.test(button.textContent)) button.click()
    })
    await seen(page, ({ requests }) => [...requests('left'), ...requests('right')]).toMatchObject([
      { root: 'button Left' },
      { root: 'button Right' },
    ])
    const { requests, writes } = await recorded(page)
    expect(writes('right')).toMatchObject([
      { root: 'button Right', afterRequest: requests('session')[0].requestId },
    ])
  })

  test('Pinia and Pinia Colada attach by themselves, and their insides stay out', async ({ page }) => {
    await page.goto(`${server.url}vue.html`)
    await expect(page.locator('output')).toHaveText('/notes')
    await click(page, 'Cart')
    await seen(page, ({ writes }) => writes('cart.note')).toMatchObject([
      { in: 'cart.load', line: 'note.value = path', source: 'pinia' },
    ])
    await click(page, 'Rename')
    await seen(page, ({ instructions }) => instructions('request')).toMatchObject([
      { in: 'GET /api/notes', parent: "['notes', :id]", root: 'load' },
      { in: 'GET /api/cart', parent: 'cart.load', line: "const reply = await get('/cart')" },
      { in: 'POST /api/rename', parent: 'rename' },
    ])
    const { instructions, told, writes } = await recorded(page)
    expect(instructions('action')).toMatchObject([{ in: 'cart.load', root: 'button Cart' }])
    expect(writes("['notes', 7]")).toMatchObject([
      { fromReply: 'whole', line: undefined },
      {
        in: 'rename',
        line: expect.stringContaining('setQueryData'),
        changes: [{ path: 'path', after: 'renamed' }],
      },
    ])
    const state = told('state.write').filter(({ source }) => source !== 'screen')
    expect(new Set(state.map(({ place }) => place))).toEqual(
      new Set(['cart.items', 'cart.note', "['notes', 7]"]),
    )
    expect(
      told('source.status')
        .filter(({ hooked }) => hooked)
        .map(({ source }) => source)
        .sort(),
    ).toEqual(['causes', 'dom', 'interactions', 'pinia', 'pinia-colada', 'screen', 'vue'])
  })

  test("beside the app's own pinia.use, nothing is recorded twice, and its ignore governs", async ({
    page,
  }) => {
    await page.goto(`${server.url}vue.html?asked`)
    await click(page, 'Ignored')
    await click(page, 'Cart')
    await seen(page, ({ writes }) => writes('cart.note')).toMatchObject([{ after: '/cart' }])
    const { instructions, requests } = await recorded(page)
    expect(
      instructions('action')
        .map((action) => action.in)
        .filter((type) => type !== 'cart.price'),
    ).toEqual(['cart.load'])
    expect(requests('cart')).toMatchObject([{ in: 'cart.load' }])
  })

  test('React: state, reducers and effects, with the second run of StrictMode marked', async ({ page }) => {
    await page.goto(`${server.url}react.html`)
    await seen(page, ({ writes }) => writes('found').length).toBe(2)
    await page.getByPlaceholder('Search').fill('pear')
    await seen(page, ({ requests }) => requests('search').map(({ root, replay }) => [root, replay])).toEqual([
      ['load', undefined],
      ['load', true],
      ['input Search', undefined],
    ])
    await seen(page, ({ writes }) => writes('found')[2]).toMatchObject({
      root: 'input Search',
      unchanged: true,
      line: expect.stringContaining('setFound'),
    })

    await click(page, 'Count')
    await expect(page.getByRole('button', { name: 'Count 1 1' })).toBeVisible()
    const { writes } = await recorded(page)
    expect(writes('count')).toMatchObject([
      { before: 0, after: 1, readFirst: true, line: 'setCount((old) => old + 1)' },
    ])
    expect(writes('page.items')).toMatchObject([{ fromReply: 'whole' }])
    expect(writes('page.seen')).toMatchObject([{ basis: 'current' }])
    expect(writes('path')).toMatchObject([{ basis: 'own' }])
    expect(writes('view.loads')).toMatchObject([{ before: 0, after: 1 }])
    expect(writes('view.path')).toMatchObject([{ basis: 'own', line: 'dispatch({ path })' }])
  })

  test('TanStack Query: queries and mutations, with retries, pauses and cache writes', async ({
    page,
    context,
  }) => {
    await page.goto(`${server.url}react.html`)
    await expect(page.locator('output')).toHaveText('/todos')
    await click(page, 'Next')
    await seen(page, ({ writes }) => writes("['todos', 2]")).toMatchObject([
      { root: 'button Next', in: "['todos', :id]", fromReply: 'whole' },
    ])
    await click(page, 'Broken')
    await seen(page, ({ told }) => told('instruction.failed').map((failed) => failed.in)).toContain(
      "['broken']",
    )
    expect((await recorded(page)).told('instruction.retried')).toMatchObject([
      { in: "['broken']", attempt: 1 },
    ])
    expect((await recorded(page)).requests('broken')).toMatchObject([
      { root: 'button Broken' },
      { root: 'button Broken', afterTimer: true },
    ])

    await context.setOffline(true)
    await click(page, 'Add')
    await expect(page.locator('output')).toHaveText('added')
    await context.setOffline(false)
    await seen(page, ({ instructions }) => instructions('request').at(-1)).toMatchObject({
      in: 'POST /api/add',
      parent: 'addTodo',
      root: 'button Add',
    })
    expect((await recorded(page)).told('instruction.paused')[0]).toMatchObject({
      in: 'addTodo',
      reason: 'offline',
    })
  })

  test('plain DOM and classic scripts, polls, frames, slow handlers and navigations', async ({ page }) => {
    await page.goto(`${server.url}dom.html`)
    await click(page, 'Inline')
    await seen(page, ({ writes }) => writes('#first')).toMatchObject([
      { root: 'button Inline', fromReply: 'part', line: expect.stringContaining('innerHTML') },
    ])
    await click(page, 'Served')
    await seen(page, ({ writes }) => writes('#second')).toMatchObject([
      { root: 'button Served', after: '/served', line: "list.innerHTML = ''" },
    ])

    await click(page, 'Shadowed')
    await seen(page, ({ requests }) => requests('shadowed')).toMatchObject([{ root: 'button Shadowed' }])

    await click(page, 'Poll')
    await expect(page.locator('#third')).toHaveText('polled')
    const { requests } = await recorded(page)
    expect(requests('on-load')).toMatchObject([{ root: 'load', line: "fetch('/api/on-load')" }])
    expect(requests('poll').map(({ root }) => root)).toEqual(['button Poll', 'button Poll', 'timer', 'timer'])
    expect(new Set(requests('poll').map(({ rootId }) => rootId)).size).toBe(3)

    await click(page, 'Animate')
    await expect(page.locator('#third')).toHaveText('frame 60')
    const frames = (await recorded(page)).writes('#third').slice(1)
    expect(frames.length).toBeLessThan(55)
    expect(frames.at(-1).after).toBe('frame 60')
    expect(frames.reduce((sum, { skippedBefore = 0 }) => sum + 1 + skippedBefore, 0)).toBe(60)

    await click(page, 'Work')
    await seen(
      page,
      ({ told }) => told('root.timed').find(({ root }) => root === 'button Work')?.scripts[0].functionName,
    ).toBe('crunch')
    await click(page, 'Go')
    await seen(page, ({ told }) => told('root.started').at(-1)).toMatchObject({
      rootKind: 'navigation',
      target: '/next',
    })
  })

  test("a slow handler is named, and not the framework's listener around it", async ({ page }) => {
    await page.goto(`${server.url}vue.html`)
    await click(page, 'Sort')
    await seen(page, ({ told }) => told('root.timed')[0]?.scripts[0]).toMatchObject({
      functionName: 'sortAll',
      source: { file: 'App.vue' },
    })
  })

  for (const library of ['vue', 'react']) {
    test(`a flag in a ${library} component that the failure unmounts is not left pending`, async ({
      page,
    }) => {
      await page.goto(`${server.url}${library}.html`)
      await click(page, 'Submit')
      await seen(page, ({ told }) => told('root.idle').map(({ root }) => root)).toContain('button Submit')
      const { told, writes } = await recorded(page)
      expect(told('state.unmounted')).toMatchObject([{ placeId: writes('saving')[0].placeId }])
      const findings = await page.evaluate(() => window.frontcpu.debugger.getFindings())
      expect(findings.map(({ kind }) => kind)).not.toContain('left-pending')
    })
  }

  test('lines of source are given only for what the page has loaded', async ({ page, request }) => {
    await page.goto(`${server.url}vue.html`)
    const ask = (file) => request.get(`${server.url}__cpu/source`, { params: { file, line: 1 } })
    expect(await (await ask('client.js')).json()).toMatchObject({
      firstLine: 1,
      lines: expect.arrayContaining(["import axios from 'axios'"]),
    })
    for (const file of ['../../../package.json', resolve('package.json'), 'public/served.js'])
      expect((await ask(file)).status()).toBe(404)
  })
})

test('with causes: false the code is left alone, stores are still watched, and what is missing is said', async ({
  page,
  request,
}) => {
  server = await startApp({ causes: false })
  try {
    await page.goto(`${server.url}vue.html`)
    await click(page, 'Cart')
    await seen(
      page,
      ({ told }) => told('instruction.committed').find((ended) => ended.in === 'cart.load')?.changes.after,
    ).toMatchObject({ note: '/cart' })
    expect(await (await request.get(`${server.url}cart.js`)).text()).not.toContain('__fcpu')
    const unhooked = (await recorded(page)).told('source.status').filter(({ hooked }) => !hooked)
    expect(unhooked.map(({ source }) => source).sort()).toEqual(['causes', 'dom', 'screen', 'vue'])
  } finally {
    await server.close()
  }
})
