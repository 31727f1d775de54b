const QUICK = 120
const SLOW = 1200
const AN_HOUR = 3_600_000

const FRUITS = ['Apple', 'Papaya', 'Peach', 'Pear', 'Pecan', 'Pepper', 'Persimmon', 'Plum', 'Pomelo']
const PEOPLE = { 1: ['Ada', 'a pilot'], 2: ['Bo', 'a baker'], 3: ['Cy', 'a nurse'] }
const PROJECTS = ['Anvil', 'Bellows', 'Chisel', 'Drill', 'Easel', 'File']
const BIRDS = ['Wagtail', 'Warbler', 'Wren']
const BANK = { balance: '120 in the account', cards: '2 cards', loans: 'no loans' }

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)
const customer = (id) => ({ id: Number(id), name: `customer ${id}` })
const after = (delay, body) => ({ delay, body })
const refuse = (delay, status, message) => ({ delay, status, body: { message } })

export const freshData = () => ({
  note: { text: '' },
  lines: 0,
  unread: 0,
  todos: ['the report', 'the slides'].map((title, index) => ({ id: index + 1, title, done: false })),
  todoReads: 0,
  tips: new Set(),
  isRefreshed: false,
})

/** Each route gives its reply and how long that takes. Some inputs are slow, so that races are easy by hand. */
export const ROUTES = {
  'GET /fruits': ({ query: { q = '' } }) =>
    after(
      q.length < 3 ? SLOW : QUICK,
      FRUITS.map((name, id) => ({ id, name })).filter(({ name }) =>
        name.toLowerCase().startsWith(q.toLowerCase()),
      ),
    ),
  'GET /notes/1': ({ visit }) => after(QUICK, visit.note),
  'PUT /notes/1': ({ visit, body }) => ({
    delay: body.text.length % 2 ? SLOW : QUICK,
    whenDone: () => (visit.note = body),
  }),
  'POST /invitations': ({ body }) =>
    body.name === 'Bo' ? refuse(300, 500, 'The mail server is down') : after(300),
  'GET /orders': () =>
    after(
      QUICK,
      upTo(12).map((id) => ({ id, customerId: 100 + id })),
    ),
  'GET /customers/:id': ({ id }) => after(150, customer(id)),
  'GET /customers': ({ query }) => after(150, query.ids.split(',').map(customer)),
  'POST /chat': ({ visit, body }) => {
    const line = { id: ++visit.lines, ...body }
    visit.socket?.send(JSON.stringify(line))
    return after(400, line)
  },
  'POST /donations': ({ body }) => after(body.amount > 10 ? SLOW : QUICK, body),
  'PUT /drafts/:id': ({ id, body }) => after(id === 'Alpha' ? SLOW : QUICK, body),
  'GET /inbox': ({ visit }) => after(QUICK, { unread: ++visit.unread }),
  'POST /inbox/read': ({ visit }) => after(QUICK, { unread: (visit.unread = 0) }),
  'GET /terms': () => refuse(QUICK, 503, 'The terms are being rewritten'),
  'GET /shops': ({ query }) =>
    query.region === 'North'
      ? refuse(SLOW, 503, 'The north is snowed in')
      : after(QUICK, ['Harbour', 'Market']),
  'GET /books': ({ query: { shelf, from } }) =>
    after(
      from > 0 ? SLOW : QUICK,
      upTo(2).map((n) => `${shelf} ${Number(from) + n}`),
    ),
  'PUT /contacts/:id': ({ body }) => after(SLOW, body),
  'PUT /notebook/:id': ({ body }) => after(QUICK, body),
  'POST /comments': ({ body }) =>
    body.text ? after(QUICK, body) : refuse(QUICK, 422, 'A comment needs a text'),

  'PUT /cart/socks': ({ body }) =>
    body.quantity % 2 ? refuse(SLOW, 422, 'Socks come in pairs') : after(QUICK, body),
  'GET /projects': () =>
    after(
      QUICK,
      PROJECTS.map((name, index) => ({ id: index + 1, name, archived: index > 0, starred: false })),
    ),
  'POST /projects/:id/star': ({ id }) =>
    id === '1' ? after(400) : refuse(400, 403, 'This project is archived'),
  'GET /people/:id': ({ id }) =>
    after(id === '1' ? SLOW : QUICK, { id: Number(id), name: PEOPLE[id][0], job: PEOPLE[id][1] }),
  'GET /bank/:id': ({ id, headers }) =>
    headers.authorization === 'Bearer second-access'
      ? after(QUICK, { text: BANK[id] })
      : refuse(QUICK, 401, 'The token has expired'),
  'POST /session/refresh': ({ visit }) => {
    if (visit.isRefreshed) return refuse(600, 400, 'A refresh token works only once')
    visit.isRefreshed = true
    return after(600, { accessToken: 'second-access', refreshToken: 'second-refresh' })
  },
  'POST /posts/1/like': () => refuse(600, 500, 'The likes database is full'),

  'POST /payments': ({ body }) => after(800, body),
  'GET /weather': () => after(400, { text: 'Sunny until noon' }),
  'GET /agenda': () => after(400, { text: 'Two meetings' }),
  'GET /news': () => after(400, { text: 'The bridge has reopened' }),
  'GET /me': () => after(300, { name: 'Ada', plan: 'free' }),
  'GET /stock': () => after(20, { count: 7 }),
  'POST /uploads': ({ body }) =>
    body.megabytes > 100 ? refuse(300, 413, 'That file is too large') : after(300),
  'POST /basket': ({ body }) => after(body.name === 'Piano' ? SLOW : QUICK, body),
  'GET /orders/latest': () => ({ delay: 50, status: 302, headers: { Location: '/api/orders/77' } }),
  'GET /orders/:id': () => after(200, { parcelId: 4711 }),
  'GET /parcels/:id': () => after(250, { vanId: 815 }),
  'GET /vans/:id': () => after(250, { street: 'Mill Lane' }),
  'POST /messages': ({ body }) => after(SLOW, body),
  'POST /conversations/:id': ({ id }) => ({
    delay: 300,
    chunks:
      id === 'Tides' ? ['The moon ', 'pulls ', 'at ', 'the sea.'] : ['Yeast ', 'makes ', 'it ', 'rise.'],
  }),
  'POST /tags': ({ body }) => after(800, body),
  'DELETE /notifications/:id': () => after(800),
  'GET /settings': () => after(SLOW, { name: 'Ada' }),
  'POST /votes': () => after(800),

  'GET /todos': ({ visit }) => after(++visit.todoReads === 1 ? QUICK : SLOW, visit.todos),
  'PATCH /todos/:id': ({ visit, id, body }) => after(QUICK, Object.assign(visit.todos[id - 1], body)),
  'GET /seats': () =>
    after(
      QUICK,
      upTo(3).map((id) => ({ id, mine: false })),
    ),
  'POST /seats/:id/booking': ({ id }) =>
    id === '1' ? refuse(SLOW, 409, 'Someone else was quicker') : after(QUICK),
  'GET /rates': () => refuse(20, 503, 'The exchange is closed'),
  'POST /tips': ({ visit, headers, body }) => {
    const isFirst = visit.tips.size === 0
    visit.tips.add(headers['idempotency-key'] ?? visit.tips.size)
    return isFirst
      ? refuse(300, 504, 'The gateway timed out')
      : after(QUICK, { charged: visit.tips.size * body.amount })
  },
  'GET /feed': ({ query }) =>
    after(QUICK, {
      posts: upTo(10)
        .map((n) => query.page * 10 - 10 + n)
        .map((id) => ({ id, title: `Post ${id}` })),
      next: Number(query.page) + 1,
    }),
  'POST /postcards': () => after(QUICK),

  'GET /forecast': ({ query }) =>
    query.city === 'Lima'
      ? after(SLOW, { html: '<b>Lima</b>: 24 °C' })
      : after(QUICK, { html: '<b>Oslo</b>: 3 °C' }),
  'GET /job': () => after(800, { text: 'Still running' }),
  'POST /work': () => after(10),
  'GET /streets': ({ query: { q } }) => after(q ? 20 : 4000, { count: Math.ceil(90_000 / 3 ** q.length) }),
  'PUT /labels/:id': ({ id }) => after(id === '12' ? AN_HOUR : 20),
  'POST /backups': () => after(70),
  'POST /graphql': ({ body: { query } }) => {
    const field = /{ (\w+) }/.exec(query)[1]
    const failure = { errors: [{ message: 'reviews are unavailable' }] }
    return after(QUICK, field === 'reviews' ? failure : { data: { [field]: `12 ${field}` } })
  },
  'GET /exports/:id': () => ({ ...after(2000, { rows: upTo(500) }), breaks: true }),
  'GET /birds': ({ query: { q } }) =>
    after(
      800,
      BIRDS.filter((name) => name.toLowerCase().startsWith(q.toLowerCase())),
    ),
  'POST /invoices/:id/payment': () => after(QUICK),
  'DELETE /files/:id': () => after(QUICK),
  'GET /queues/:id': ({ id }) => (id === 'Post' ? after(SLOW, { ahead: 9 }) : after(QUICK, { ahead: 2 })),
}
