import { expect, test } from 'vitest'
import { findingsOf, skippedChecksOf } from '../../../src/checks/finding'
import { harEntry, harOf, open } from '../../support/files'
import { findingsIn, testRule, times } from './scripted-app'

const once = (handler) => (app) => app.click(0, handler)
/** Each handler has a click of its own, 80 ms after the last. */
const clicks =
  (...handlers) =>
  (app) =>
    handlers.forEach((handler, index) => app.click(80 * index, handler))
const twice = (handler) => clicks(handler, handler)
const post =
  (url, body = {}, options = {}) =>
  (c) =>
    c.send('POST', url, body, { takes: 300, ...options })
const get =
  (url, options = {}) =>
  (c) =>
    c.get(url, { takes: 300, ...options })
const together =
  (urls, options = {}) =>
  (c) =>
    Promise.all(urls.map((url) => c.get(url, options)))
const inTurn =
  (urls, options = {}) =>
  async (c) => {
    for (const url of urls) await c.get(url, options)
  }

testRule('double-submit', {
  guilty: {
    'a double click': twice(post('/orders')),
    'two listeners': once((c) => [post('/orders')(c), post('/orders')(c)]),
    'a list that the POST adds to': twice(post('/shopping/list', {}, { status: 201 })),
    'a log that the user keeps': twice(post('/workouts/log')),
    'three refreshes of one token': once((c) =>
      ['/a', '/b', '/c'].map((url) => c.get(url, { status: 401 }).catch(() => post('/auth/refresh')(c))),
    ),
  },
  sound: {
    'one after the other': twice(post('/orders', {}, { takes: 50 })),
    'different bodies': clicks(post('/orders', { id: 1 }), post('/orders', { id: 2 })),
    'an idempotency key': twice(post('/orders', {}, { headers: { 'idempotency-key': 'k' } })),
    'an unreadable body': twice(post('/uploads', {}, { bodyDigest: undefined })),
    'a third party': twice(post('/orders', {}, { thirdParty: true })),
    analytics: twice(post('/api/analytics/events')),
    'on, off and on again': clicks(...[true, false, true].map((on) => post('/settings', { on }))),
    "StrictMode's second run": once((c) => [post('/views')(c), post('/views', {}, { replay: true })(c)]),
  },
})

const retrying = (first, options = {}) =>
  once((c) => post('/pay', {}, { ...first, ...options })(c).catch(() => post('/pay', {}, options)(c)))

testRule('unsafe-retry', {
  guilty: {
    'after a 504': retrying({ status: 504 }),
    'after no reply': retrying({ error: 'Failed to fetch' }),
  },
  sound: {
    'after a 401': retrying({ status: 401 }),
    'with a key': retrying({ status: 504 }, { headers: { 'Idempotency-Key': 'k' } }),
    'by the user': twice(post('/pay', {}, { takes: 20, status: 504 })),
  },
})

testRule('duplicate-request', {
  guilty: {
    'two components': once(together(['/me', '/me'])),
    'a GraphQL query': twice(post('/graphql', {}, { read: true, type: 'Books' })),
  },
  sound: {
    'one after the other': once(inTurn(['/me', '/me'])),
    'the first is cancelled': clicks(get('/me', { takes: 90, error: 'AbortError' }), get('/me')),
    "StrictMode's second run": once((c) => [c.get('/me'), c.get('/me', { replay: true })]),
    'a change between the two': clicks(get('/todos'), post('/todos', {}, { takes: 10 }), get('/todos')),
    'two ranges of a file': clicks(...['0-9', '10-19'].map((range) => get('/file', { headers: { range } }))),
  },
})

const twelve = (make) => times(12, (index) => make(index + 1))
const names = twelve((index) => `user${'abcdefghijkl'[index - 1]}`)

testRule('n-plus-one', {
  guilty: {
    together: once(together(twelve((id) => `/users/${id}`))),
    'in turn': once(inTurn(twelve((id) => `/users/${id}/stats`))),
    'an id in the query': once(together(twelve((id) => `/comments?post=${id}`))),
    'names from a reply': once(async (c) => {
      const reply = await c.get('/api/team', { reply: names })
      await together(reply.map((name) => `/api/profiles/${name}`))(c)
    }),
  },
  sound: {
    nine: once(together(times(9, (id) => `/users/${id}`))),
    'a click for each': clicks(...twelve((id) => get(`/users/${id}`))),
    pages: once(inTurn(twelve((page) => `/rows?page=${page}`))),
    offsets: once(together(twelve((page) => `/rows?limit=50&offset=${50 * page}`))),
    'different things': once(together(names.map((name) => `/api/${name}`))),
    pictures: once(together(twelve((id) => `/photos/${id}/small.png`))),
  },
})

testRule('waterfall', {
  guilty: {
    'three awaits': once(inTurn(['/me', '/news', '/tags'])),
    'an id that the app had all along': once(
      inTurn(['/users/42', '/users/42/posts', '/albums?userId=42'], { reply: { id: 42 } }),
    ),
  },
  sound: {
    two: once(inTurn(['/me', '/news'])),
    together: once(together(['/me', '/news', '/tags'])),
    'each needs an id from the last, and all are 1': once(
      inTurn(['/users/1', '/teams/1', '/orgs/1'], { reply: { id: 1 } }),
    ),
    'a value that is rounded from a reply': once(
      inTurn(['/me', '/weather?lat=51.5', '/news'], { reply: { lat: 51.507 } }),
    ),
    'a timer between': once(async (c) => {
      for (const url of ['/me', '/news', '/tags']) await c.get(url).then(() => c.sleep(100))
    }),
  },
})

test('a waterfall and an n-plus-one state the time that sending together would save', async () => {
  const costOf = async (urls) => (await findingsIn(once(inTurn(urls, { takes: 100 }))))[0].cost
  expect(await costOf(['/me', '/news', '/tags'])).toBe(200)
  expect(await costOf(twelve((id) => `/users/${id}`))).toBe(1100)
})

const polling = (every, options) => (app) =>
  times(24, (index) => app.tick(every * index, get('/job', options)))
const failing = (tries, pauseOf) =>
  once(async (c) => {
    for (let index = 0; index < tries; index++)
      await c.get('/rates', { status: 503 }).catch(() => c.sleep(pauseOf(index)))
  })

testRule('request-storm', {
  guilty: {
    'polls that pile up': polling(50, { takes: 800 }),
    'retries at a fixed pace': failing(8, () => 50),
    'retries at once, on a slow machine': once(async (c) => {
      for (let index = 0; index < 8; index++)
        await c.get('/rates', { status: 503 }).catch(() => c.lag(100 * index))
    }),
    'an effect that loops, with a slow render': (app) =>
      app.click(
        0,
        async (c) => {
          for (let turn = 0; turn < 12; turn++) await c.get('/stock').then(() => c.lag(400))
        },
        { inEffect: true },
      ),
    'an effect that loops': (app) => app.click(0, inTurn(twelve(() => '/stock')), { inEffect: true }),
  },
  sound: {
    'quick polls': polling(50, { takes: 10 }),
    'polls of a server that is down': polling(100, { takes: 10, status: 503 }),
    'polls that provoking holds': polling(200, { takes: 900, provoked: { mode: 'slow', delay: 890 } }),
    'retries that back off': failing(8, (index) => 20 * 2 ** index),
    'three retries': failing(4, () => 0),
    'a long poll': once(
      inTurn(
        times(30, () => '/updates'),
        { takes: 500 },
      ),
    ),
  },
})

test.each([
  ['measured', { queued: 540 }, false],
  ['not measured', {}, true],
])('a storm names the save that waited behind it, where the wait is %s', async (_, timing, inferred) => {
  const findings = await findingsIn((app) => {
    polling(50, { takes: 800 })(app)
    app.click(1160, post('/work', {}, { takes: 600, ...timing }))
  })
  expect(findings).toMatchObject([
    { summary: expect.stringContaining('so POST /work waited 540 ms'), inferred },
  ])
})

const afterQuickOnes = (count, last) => (app) => {
  times(count, (index) => app.click(100 * index, get(`/users/${index}`, { takes: 50 })))
  app.click(5000, get('/users/99', last))
  app.click(9000, () => undefined)
}
const HELD = { takes: 3000, provoked: { mode: 'slow', delay: 2950 } }

testRule('stall', {
  guilty: { 'sixty times the median': afterQuickOnes(10, { takes: 3000 }) },
  sound: {
    'under a second': afterQuickOnes(10, { takes: 900 }),
    'too few others': afterQuickOnes(9, { takes: 3000 }),
    'a delay that provoking added': afterQuickOnes(10, HELD),
  },
})

testRule('stuck', {
  guilty: { 'a request that hangs': afterQuickOnes(3, { takes: Infinity }) },
  sound: { 'the first of its type, after seconds': afterQuickOnes(0, { takes: Infinity }) },
})

const timed =
  (timing, targets = ['button Sort', 'button Sort', 'button Sort']) =>
  (app) =>
    targets.forEach((target, index) =>
      app.root(5000 * index, { rootKind: 'interaction', target }, (c) => [
        c.set('rows', []),
        c.timed(timing),
      ]),
    )

testRule('slow-interaction', {
  guilty: {
    'a slow handler': timed({ handlerTime: 400, toPaint: 420 }),
    'one use that takes over a second': timed({ handlerTime: 1100, toPaint: 1120 }, ['button Sort']),
    'a slow script before the handler': timed({
      inputDelay: 300,
      handlerTime: 2,
      toPaint: 320,
      scripts: [{ invoker: 'timer', duration: 290 }],
    }),
  },
  sound: {
    'within 200 ms': timed({ handlerTime: 180, toPaint: 200 }),
    'two slow uses of each control': timed({ handlerTime: 400, toPaint: 420 }, [...'ABAB']),
    'a busy machine': timed({ inputDelay: 900, handlerTime: 60, toPaint: 1880 }),
  },
})

const kindsInHar = async (entries) => findingsOf((await open(harOf(...entries))).data).map(({ kind }) => kind)
const sending = (method, url, body, fields) =>
  harEntry({ ...fields, request: { method, url, headers: [], postData: { text: JSON.stringify(body) } } })
const API = 'https://app.example.com/api'

test.each([
  ['double-submit', [0, 80].map((at) => sending('POST', `${API}/orders`, { id: 1 }, { at }))],
  [
    'stale-write',
    [
      sending('PUT', `${API}/notes/1`, { text: 'a' }, { time: 400, timings: {} }),
      sending('PUT', `${API}/notes/1`, { text: 'ab' }, { at: 50 }),
    ],
  ],
  ['duplicate-request', [0, 5].map((at) => harEntry({ at }))],
  ['n-plus-one', twelve((id) => harEntry({ url: `${API}/users/${id}`, at: id }))],
  ['request-storm', times(24, (index) => harEntry({ at: 50 * index, time: 800, timings: {} }))],
])('a HAR shows a %s', async (kind, entries) => {
  expect(await kindsInHar(entries)).toEqual([kind])
})

test("a HAR's modules, pictures and different GraphQL operations are left alone", async () => {
  const files = ['src/App.vue?t=1', 'node_modules/.vite/deps/vue.js', '@vite/client', 'logo.svg']
  const entries = [
    ...[...files, ...files, ...twelve((id) => `photos/${id}.jpg`)].map((file) =>
      harEntry({ url: `http://localhost:5173/${file}` }),
    ),
    ...['Books', 'Authors'].map((name) =>
      sending('POST', `${API}/graphql`, { query: `query ${name} { all }` }, {}),
    ),
  ]
  expect(await kindsInHar(entries)).toEqual([])
})

test('a HAR with no finding says which checks could not run', async () => {
  const skipped = skippedChecksOf((await open(harOf(harEntry()))).data).map(({ kind }) => kind)
  expect(skipped).toEqual(expect.arrayContaining(['stale-write', 'left-pending', 'waterfall']))
})
