import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import axios from 'axios'
import fc from 'fast-check'
import ky from 'ky'
import { ofetch } from 'ofetch'
import { afterAll, beforeEach, expect, test, vi } from 'vitest'
import { currentCause, withCause } from '../../../src/capture/causes/context'
import { Root } from '../../../src/capture/causes/root'
import { pageHref } from '../../../src/capture/network/page-url'
import { watchRequests } from '../../../src/sources/requests'
import { useRecorder } from './support'

/** Answers with its `reply` parameter. With `cut` it then breaks off, and with `endless` it never ends. */
const server = createServer(async (request, response) => {
  const { searchParams } = new URL(request.url, 'http://127.0.0.1')
  await text(request)
  response.writeHead(Number(searchParams.get('status') ?? 200), { 'Content-Type': 'application/json' })
  response.write(searchParams.get('reply') ?? '{}')
  if (searchParams.has('cut')) setTimeout(() => request.socket.destroy(), 120)
  else if (!searchParams.has('endless')) response.end()
})
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
afterAll(() => void server.close().closeAllConnections())
const origin = `http://127.0.0.1:${server.address().port}`

const { rows, payloads, untilTheEnd } = useRecorder()
beforeEach(() => void untilTheEnd(watchRequests({ routes: ['/articles/:slug'] })))

const eventually = (read) => expect.poll(read, { timeout: 20_000 })
const replying = (reply, path = '/a', more = '') =>
  `${origin}${path}?reply=${encodeURIComponent(JSON.stringify(reply))}${more}`
const post = async (url, body) => (await fetch(url, { method: 'POST', body })).text()
const traits = (name) => payloads('request_sent').map((payload) => payload[name])
const onPage = (url) => {
  vi.stubGlobal('location', { href: url })
  untilTheEnd(() => vi.unstubAllGlobals())
}

test('operations on one URL are types of their own, and errors with no data fail one', async () => {
  const ask = (query, reply) => post(replying(reply, '/graphql'), JSON.stringify({ query }))
  await ask('query Me { me }', { data: { me: 1 } })
  await ask('mutation Save { save }', { data: { save: 1 } })
  await ask('query Feed { feed }', { errors: [{ message: 'Not signed in' }] })
  await (await fetch(`${origin}/articles/how-to-win`)).json()

  expect(rows().map(({ type, status }) => `${type} ${status}`)).toEqual([
    'Me committed',
    'Save committed',
    'Feed failed',
    'GET /articles/:slug committed',
  ])
  expect(traits('read')).toEqual([true, undefined, true, undefined])
  expect(payloads('failed')).toMatchObject([{ error: 'Not signed in' }])
})

test.each([
  ['ky', (url, json) => ky.post(url, { json, retry: 0 }).json()],
  ['ofetch', (url, body) => ofetch(url, { method: 'POST', body })],
  ['axios', (url, data) => axios.post(url, data, { adapter: 'fetch' })],
  [
    'a Request',
    (url, json) => fetch(new Request(url, { method: 'POST', body: JSON.stringify(json) }).clone()),
  ],
])("through %s, the body and the server's message are recorded", async (_, send) => {
  await send(replying({ message: 'Locked' }, '/a', '&status=500'), { title: 'a' }).catch(() => {})
  await eventually(() => payloads('failed')).toMatchObject([{ error: 'HTTP 500: Locked' }])
  expect(payloads('created')[0].payload.body).toBe('{"title":"a"}')
  expect(rows()[0].requests[0]).toMatchObject({ status: 500, error: 'HTTP 500: Locked' })
})

test("an error's body is still the app's to read, and one that never ends is not waited for", async () => {
  const response = await fetch(replying({ message: 'Busy' }, '/a', '&status=503&endless'))
  await eventually(() => payloads('failed')).toMatchObject([{ error: 'HTTP 503: Busy' }])
  const reader = response.body.getReader()
  expect(new TextDecoder().decode((await reader.read()).value)).toBe('{"message":"Busy"}')
  await reader.cancel()
})

const drain = async (stream) => {
  for (const reader = stream.getReader(); !(await reader.read()).done;);
}
const READERS = [
  ['a clone', (response) => response.clone().text()],
  ['a reader', (response) => drain(response.body)],
  ['a transform', (response) => drain(response.body.pipeThrough(new TextDecoderStream()))],
  ['a tee', (response) => drain(response.body.tee()[1])],
  ['a pipe', (response) => response.body.pipeTo(new WritableStream())],
  ['a loop', (response) => text(response.body)],
]

test.each(READERS)('a body that is read through %s lasts to its end, or to its break', async (_, read) => {
  await read(await fetch(origin))
  await expect(read(await fetch(`${origin}?cut`))).rejects.toThrow('terminated')
  const [whole, broken] = rows()
  expect(whole.status).toBe('committed')
  expect(broken).toMatchObject({ status: 'failed', requests: [{ attempts: [{ failedPhase: 'READ' }] }] })
  expect(broken.end - broken.start).toBeGreaterThan(100)
})

test('a stream that the app cancels, or stops reading, ends its request', async () => {
  for (const leave of [(reader) => reader.cancel(), () => {}]) {
    const { body } = await fetch(`${origin}?endless`)
    const reader = body.getReader()
    await reader.read()
    await leave(reader)
    expect([Object.keys(body), Object.keys(reader)]).toEqual([[], []])
  }
  await eventually(() => rows().map(({ status }) => status)).toEqual(['committed', 'committed'])
})

test('equal bodies have one digest, however long, and it says nothing of them', async () => {
  const long = 'x'.repeat(100_000)
  const file = new File(['a'], 'a.txt')
  const form = (value) => {
    const data = new FormData()
    data.append('file', value)
    return data
  }
  const bodies = [`${long}1`, `${long}1`, `${long}2`, form(file), form(file), form(new File(['b'], 'a.txt'))]
  for (const body of [...bodies, undefined, undefined, new Uint8Array(1)]) await post(origin, body)

  const digests = traits('bodyDigest')
  expect(digests.map((digest) => digest && digests.indexOf(digest))).toEqual([
    0,
    0,
    2,
    3,
    3,
    5,
    6,
    6,
    undefined,
  ])
})

test('a request says whether it carries a value from an earlier reply', async () => {
  const user = { users: { id: 42, token: 'k9', next: '/page?after=x' } }
  const then = async (read, ...request) => {
    const root = new Root('interaction', () => ({ target: 'button' }))
    await read(await withCause({ root }, () => fetch(replying(user))))
    await withCause(currentCause(), () => fetch(...request))
    return traits('usesReply').at(-1)
  }
  for (const read of [(response) => response.json(), (response) => response.text()]) {
    expect(await then(read, `${origin}/users/42`)).toBe(true)
    expect(await then(read, `${origin}/page?after=x`)).toBe(true)
    expect(await then(read, origin, { headers: { Authorization: 'Bearer k9' } })).toBe(true)
    expect(await then(read, origin, { method: 'POST', body: '{"ids":[42]}' })).toBe(true)
    expect(await then(read, `${origin}/users/4`)).toBe(false)
  }
  expect(await then((response) => response.blob(), `${origin}/users/4`)).toBeUndefined()

  // The app had this one before the reply repeated it.
  const headers = { 'X-Session': 'k9' }
  await withCause({ root: new Root('load', () => ({ target: '/' })) }, () => fetch(origin, { headers }))
  expect(await then((response) => response.json(), origin, { headers })).toBe(false)
})

test('another site is a third party until the app reads from it', async () => {
  onPage('https://app.test/')
  await post(`${origin}/collect`)
  await (await fetch(`${origin}/tasks`)).json()
  await post(`${origin}/tasks`)
  expect(traits('thirdParty')).toEqual([true, true, undefined])
  expect(rows()[0].type).toBe(`POST ${new URL(origin).host}/collect`)
})

test('the quick way to resolve a URL agrees with the parser', () => {
  const base = 'http://localhost:5173/app/page?x'
  onPage(base)
  const start = fc.constantFrom(
    '',
    '/',
    '//',
    'http://a.test',
    'https://a.test:443',
    'http://a.test:080',
    'http://a:81',
  )
  const part = fc.constantFrom('/', '.', '..', '%2e', 'a', 'B', '?', '=', ' ', '#', ':', '\\', 'é', '%', "'")
  const outcome = (resolve) => {
    try {
      return resolve()
    } catch {
      return 'refused'
    }
  }
  fc.assert(
    fc.property(start, fc.array(part, { maxLength: 6 }), (first, rest) => {
      const url = first + rest.join('')
      expect(outcome(() => pageHref(url))).toBe(outcome(() => new URL(url, base).href))
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('routes that are no paths are refused', () => {
  expect(() => watchRequests({ routes: '/a' })).toThrow('routes must be a list of paths')
})
