import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from '@playwright/test'
import vue from '@vitejs/plugin-vue'
import { startDevServer } from './support/dev-server'

/** Every secret of the fixture begins so. */
const SECRET = /Hidden9/
const HEX = '9944b09199c62bcf9418ad846dd0e4bb'
const NEIGHBOURS = ['AdaLovelace', '94107', '7654321']

const forwarded = []
const api = {
  name: 'api',
  configureServer({ middlewares }) {
    middlewares.use('/api', async (request, response) => {
      const body = await text(request)
      if (request.url === '/traces') forwarded.push(body)
      if (request.url.startsWith('/refuse'))
        response.writeHead(400).end(`Refused ${body.slice('typed='.length)}`)
      else if (request.url === '/enter')
        response
          .setHeader('X-Auth-Token', 'Hidden9InHeader')
          .end(JSON.stringify({ key: `Hidden9${HEX}`, items: [{ key: `row${HEX}` }] }))
      else if (request.url === '/messages')
        response
          .writeHead(200, { 'Content-Type': 'text/event-stream' })
          .write('data: {"refresh_token":"Hidden9Message"}\n\n')
      else
        response
          .setHeader('Content-Type', 'application/json')
          .end('{"data":{"login":{"token":"Hidden9Reply"}}}')
    })
  },
}

let server
test.beforeAll(async () => {
  const { default: frontcpu } = await import('../../dist/lib/node/vite/index.js')
  server = await startDevServer({
    root: resolve('tests/fixtures/secrets'),
    configFile: false,
    plugins: [vue(), api, frontcpu()],
  })
})
test.afterAll(() => server.close())

/** Runs in the page. */
async function everythingInIndexedDb() {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
  const rows = []
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name))
    for (const store of database.objectStoreNames)
      rows.push(await done(database.transaction(store).objectStore(store).getAll()))
    database.close()
  }
  return JSON.stringify(rows, (_, value) =>
    value instanceof ArrayBuffer || ArrayBuffer.isView(value) ? new TextDecoder().decode(value) : value,
  )
}

function everythingOnTheServer() {
  const files = readdirSync(process.env.FRONTCPU_CACHE_DIR, { recursive: true, withFileTypes: true })
  const read = ({ parentPath, name }) => {
    try {
      return readFileSync(join(parentPath, name), 'latin1').replaceAll('\0', '')
    } catch {
      // It is a folder, or has just been merged away.
      return ''
    }
  }
  return files.map(read).join()
}

test('a sign-in leaves no secret in storage, on the dev server, at a collector or in an export', async ({
  page,
}) => {
  await page.goto(`${server.url}#access_token=Hidden9Fragment`)
  await page.evaluate(async () => {
    await window.frontcpu.ready
    window[Symbol.for('frontcpu.logger')].recorder.configure({
      otlp: { url: `${location.origin}/api/traces` },
    })
  })
  await page.getByLabel('Who').fill('AdaLovelace')
  await page.getByLabel('Word').pressSequentially('Hidden9 "&é')
  await page.getByRole('button', { name: 'Sign in' }).click()
  await page.getByRole('button', { name: 'Hidden9Reply' }).click()
  await page.evaluate(() => window.frontcpu.logger.flush())

  const exported = (format) =>
    page.evaluate(async (format) => (await window.frontcpu.logger.exportFile(format)).text(), format)
  const stored = await page.evaluate(everythingInIndexedDb)
  for (const neighbour of [
    ...NEIGHBOURS,
    'account.byId',
    "['profile'",
    'Refused',
    'refresh_token',
    '<password>',
  ])
    expect(stored).toContain(neighbour)
  await expect.poll(everythingOnTheServer).toContain('refresh_token')
  await expect.poll(() => forwarded.join()).toContain('/api/beacon')
  const formats = await Promise.all(['json', 'csv', 'har', 'chrome-trace', 'otlp'].map(exported))
  for (const place of [stored, everythingOnTheServer(), forwarded.join(), ...formats])
    expect(place.match(new RegExp(`.{0,60}${SECRET.source}.{0,20}`, 'g'))).toBeNull()
})

for (const [password, delay, tag = ''] of [
  ['12345678', 0],
  ['password123', 40, '@slow'],
  ['hunter2', 0, '@slow'],
]) {
  test(`a returning user who types ${password} loses every secret and nothing else ${tag}`, async ({
    page,
  }) => {
    await page.addInitScript((random) => {
      Object.assign(localStorage, { theme: 'solarized', userId: `u${random}`, jwt: 'Hidden9Stored' })
      document.cookie = `sid=Hidden9Cookie${random}`
    }, HEX)
    await page.goto(`${server.url}returning.html`)
    await page.getByLabel('Word').pressSequentially(password, { delay })
    await page.getByLabel('Card number').pressSequentially('5555 5555 5555 4444')
    for (const [at, digit] of [...'482913'].entries()) await page.getByLabel('Box').nth(at).press(digit)
    await page.getByRole('button').click()
    await page.getByRole('button', { name: 'Sent' }).waitFor()

    const { events } = await page.evaluate(() => window.frontcpu.logger.exportData())
    const payloadsOf = (type) =>
      events.filter(({ eventType }) => eventType === type).map(({ payload }) => payload)
    const writes = payloadsOf('state.write')
    const typed = writes.filter(({ place }) => /word|long|boxes/.test(place))
    expect(typed.length).toBeGreaterThan(25)
    expect(new Set(typed.flatMap(({ before, after }) => [before, after].flat()))).toEqual(
      new Set(['', '[redacted]']),
    )
    expect(writes.find(({ place }) => place.endsWith('qty')).after).toBe('1')

    const stored = await page.evaluate(everythingInIndexedDb)
    for (const secret of [
      'Hidden9',
      `ann:${password}`,
      btoa(`ann:${password}`),
      '55554444',
      '/482913',
      '\\"8\\"',
    ])
      expect(stored).not.toContain(secret)
    const cart = JSON.stringify('{"id":1234,"qty":"1","size":"3"}')
    for (const harmless of ['t=solarized', `t=u${HEX}`, `row${HEX}`, '/api/forgot-password', cart])
      expect(JSON.stringify(events)).toContain(harmless)
  })
}

test('an app that leaves in its first task loses no event, and spills no secret', async ({ page }) => {
  await page.goto(`${server.url}leaving.html`, { waitUntil: 'commit' })
  await page.getByLabel('Who').waitFor()
  const { events, stats } = await page.evaluate(() =>
    window.frontcpu.logger.exportData({ eventType: 'first' }),
  )
  expect(events.map(({ payload }) => payload)).toEqual([{ password: '[redacted]', author: 'Ada' }])
  expect(stats.dropped).toBe(0)
  expect(await page.evaluate(everythingInIndexedDb)).not.toMatch(SECRET)
})

test('a tab that closes in its first script loses no event', async ({ page }) => {
  await page.goto(server.url)
  await page.evaluate(() => void (window.popup = window.open('closing.html')))
  await page.waitForFunction(() => window.popup.closed)
  const typesInOtherRecording = () =>
    page.evaluate(async () => {
      const { recordings, logger } = window.frontcpu
      const closed = (await recordings.list()).find(({ own }) => !own)
      if (!closed) return []
      await recordings.open(closed.id)
      return (await logger.query({})).map(({ eventType }) => eventType)
    })
  await expect.poll(typesInOtherRecording).toEqual(expect.arrayContaining(['first', 'network.request_sent']))
})
