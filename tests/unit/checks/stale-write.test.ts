// Earlier releases recorded neither what a value was made of nor the screen, and these events are like theirs.
// The rule is tested through real capture in tests/browser/race-rule.spec.ts.
import { expect, test } from 'vitest'
import { findingsIn, testRule, times } from './scripted-app'

const FRUITS = ['pear', 'peach', 'pepper', 'pea'].map((name, index) => ({ id: index + 1, name }))
const hits = (text) => FRUITS.filter(({ name }) => name.startsWith(text))
const user = (id) => ({ id, name: `User ${'AB'[id - 1]}` })
const page = (number) => times(10, (index) => ({ id: number * 100 + index, name: `Row${number}x${index}` }))

/** Runs a handler for two clicks, whose replies cross. */
const crossing =
  (inputs, handle, state = {}) =>
  (app) => {
    Object.assign(app.state, state)
    app.click(0, (chain) => handle(chain, inputs[0], 300, app))
    app.click(50, (chain) => handle(chain, inputs[1], 20, app))
  }
const typed = (handle, state = {}) => crossing(['pe', 'pear'], handle, state)
const chosen = (handle, state = {}) => crossing([1, 2], handle, state)

const search = (c, text, takes) => c.get(`/search?q=${text}`, { takes, reply: hits(text) })
const load = (c, id, takes) => c.get(`/users/${id}`, { takes, reply: user(id) })
const loadPage = (c, number, takes) => c.get(`/rows?page=${number}`, { takes, reply: page(number) })
const showHits = async (c, text, takes) => c.set('results', await search(c, text, takes))
const markup = (items) => items.map(({ name }) => `<li>${name}</li>`).join('')

/** A slow reload of a list, and an edit while it is in flight. */
const reloadAnd = (edit) => (app) => {
  app.state.todos = [{ id: 1, done: false }]
  app.click(0, async (c) =>
    c.set('todos', await c.get('/todos', { takes: 300, reply: [{ id: 1, done: false }] })),
  )
  app.click(50, edit)
}

const saves = (body, options = {}) =>
  typed((c, text, takes) => c.send('PUT', '/notes/1', body(text), { takes, ...options }))

testRule('stale-write', {
  guilty: {
    'a search box': typed(showHits),
    'a search with no hits that ends last': crossing(['zz', 'pe'], showHits, { results: [] }),
    'a search whose text is in the path': typed(
      async (c, text, takes) => c.set('results', await c.get(`/fruit/${text}`, { takes, reply: hits(text) })),
      { results: [] },
    ),
    'a search by POST': typed(
      async (c, text, takes) =>
        c.set('results', await c.send('POST', '/fruit', { text }, { takes, reply: hits(text) })),
      { results: [] },
    ),
    'a record drawn as markup': chosen(
      async (c, id, takes) => c.set('#list', markup([await load(c, id, takes)])),
      { '#list': '' },
    ),
    'the count of a search': typed(
      async (c, text, takes) => c.set('count', (await search(c, text, takes)).length),
      { count: 0 },
    ),
    'a verdict on what is being typed': typed(async (c, name, takes) => {
      const { isFree } = await c.get(`/names?name=${name}`, { takes, reply: { isFree: name === 'pear' } })
      c.set('error', isFree ? '' : 'That name is taken')
    }),
    'a box that was cleared meanwhile': (app) => {
      app.state.results = []
      app.click(0, (c) => showHits(c, 'pe', 300))
      app.click(50, (c) => c.set('results', []))
    },
    'a tab whose rows include those of the next': crossing(
      ['all', 'done'],
      async (c, tab, takes) =>
        c.set('rows', await c.get(`/${tab}`, { takes, reply: tab === 'all' ? FRUITS : hits('pear') })),
      { rows: [] },
    ),
    'a page that replaces the one before': chosen(async (c, number, takes) =>
      c.set('rows', await loadPage(c, number, takes)),
    ),
    'the current record, though it is cached too': chosen(async (c, id, takes) => {
      const loaded = await load(c, id, takes)
      c.set(`cache[${id}]`, loaded)
      c.set('current', loaded)
    }),
    'a chain whose second read sets out late': chosen(async (c, id, takes) => {
      await load(c, id, takes)
      c.set('posts', await c.get(`/posts?by=${'ab'[id - 1]}`, { reply: page(id) }))
    }),
    'the retry of an older read': typed(async (c, text, takes) => {
      if (takes > 20) await c.get(`/search?q=${text}`, { takes, status: 503 }).catch(() => c.sleep(100))
      await showHits(c, text, 20)
    }),
    'a load over what the server has pushed': (app) => {
      app.click(0, async (c) => c.set('user', await load(c, 1, 300)))
      app.message(50, (c) => c.set('user', { id: 1, name: 'Renamed' }))
    },
    'a reload over an optimistic update': reloadAnd((c) => {
      c.update('todos', () => [{ id: 1, done: true }])
      return c.send('PATCH', '/todos/1', { done: true }, { takes: 500 })
    }),
    'a reload that brings back what was deleted': reloadAnd(async (c) => {
      await c.send('DELETE', '/todos/1')
      c.update('todos', () => [])
    }),
    'a reload that one function draws over an optimistic update': (app) => {
      const draw = (c, mark) => c.set('#todos', `<li>Milk: ${mark}</li>`)
      app.state['#todos'] = '<li>Milk: open</li>'
      app.click(0, async (c) =>
        draw(c, (await c.get('/todos/1', { takes: 300, reply: { mark: 'open' } })).mark),
      )
      app.click(50, (c) => [draw(c, 'done'), c.send('PATCH', '/todos/1', { mark: 'done' }, { takes: 500 })])
    },
    'the reply to an older save': typed(async (c, text, takes) =>
      c.set('note', await c.send('PUT', '/notes/1', { text }, { takes, reply: { id: 1, text } })),
    ),
    'two saves of one note': saves((text) => ({ text })),
  },
  sound: {
    'replies in order': (app) => {
      app.click(0, (c) => showHits(c, 'pe', 60))
      app.click(50, (c) => showHits(c, 'pear', 60))
    },
    'equal replies': crossing(['pepp', 'pepper'], showHits),
    'a counter': chosen(
      async (c, id, takes) => (await load(c, id, takes)) && c.update('count', (count) => count + id),
      { count: 0 },
    ),
    'a counter in a plain variable, which equals an id by chance': (app) => {
      let done = 0
      chosen(
        async (c, id, takes) =>
          (await c.send('POST', '/jobs', { id }, { takes, reply: { id: 3 - id } })) && c.set('done', ++done),
        { done: 0 },
      )(app)
    },
    'a sum in a plain variable': (app) => {
      let total = 0
      chosen(async (c, id, takes) => {
        const { price } = await c.get(`/prices/${id}`, { takes, reply: { price: 25 * id } })
        total += price
        c.set('#total', `Total: ${total}`)
      })(app)
    },
    'an append, and what is derived from the whole list': chosen(
      async (c, number, takes, { state }) => {
        const rows = await loadPage(c, number, takes)
        c.update('rows', (old) => [...old, ...rows])
        c.set('count', state.rows.length)
        c.set('firstFive', state.rows.toSorted((a, b) => a.id - b.id).slice(0, 5))
      },
      { rows: [], count: 0 },
    ),
    'pages that are kept in a plain list, and drawn together': (app) => {
      const pages = []
      chosen(
        async (c, number, takes) => {
          pages[number] = await loadPage(c, number, takes)
          c.set('#list', markup(pages.flat()))
          c.set(
            'names',
            pages.flat().map(({ name }) => name),
          )
        },
        { '#list': '', names: [] },
      )(app)
    },
    'a page that one function draws from plain state, whichever reply came': (app) => {
      const state = { name: 'Nobody', online: 0 }
      const draw = (c, news = {}) => {
        const { name, online } = Object.assign(state, news)
        c.set('#page', `<h1>${name}</h1> ${online} online`)
      }
      app.click(0, async (c) => draw(c, await load(c, 1, 300)))
      app.tick(50, async (c) => draw(c, await c.get('/stats', { reply: { online: 0 } })))
      app.click(0, draw)
    },
    'a poll that began before a click, and asks after it': (app) => {
      app.tick(0, async (c) => {
        await c.sleep(100)
        c.set('user', await load(c, 1, 20))
      })
      app.click(50, (c) => c.set('user', null))
    },
    'a reload that already has the optimistic update': (app) => {
      app.state.todos = [{ id: 1, done: false }]
      const fresh = [
        { id: 1, done: true },
        { id: 2, done: false },
      ]
      app.click(0, async (c) => c.set('todos', await c.get('/todos', { takes: 300, reply: fresh })))
      app.click(50, (c) => {
        c.update('todos', () => [fresh[0]])
        return c.send('PATCH', '/todos/1', { done: true })
      })
    },
    'a value that is put right before the roots are idle': (app) => {
      app.click(0, (c) => showHits(c, 'pe', 300))
      app.click(50, async (c) => {
        await showHits(c, 'pear', 20)
        await showHits(c, 'pear', 400)
      })
    },
    'a guard that lets a reply through because the user has gone back': (app) => {
      const choose = (id, takes) => async (c) => {
        c.set('chosen', id)
        if (!takes) return c.set('user', null)
        const loaded = await load(c, id, takes)
        if (app.state.chosen === id) c.set('user', loaded)
      }
      app.click(0, choose(1, 300))
      app.click(50, choose(2, 20))
      app.click(100, choose(1, 0))
    },
    'a reply over the placeholder of a click that asks for the same': (app) => {
      let current
      const choose = (id, takes) => async (c) => {
        current = id
        c.set('#user', 'Loading…')
        const { name } = await load(c, id, takes)
        if (current === id) c.set('#user', name)
      }
      const clicks = [choose(1, 300), choose(2, 900), choose(1, 900)]
      clicks.forEach((handler, index) => app.click(50 * index, handler))
      app.click(400, choose(2, 900))
    },
    'two saves with a version': saves((text) => ({ text, version: text.length })),
    'two saves of different fields': saves((text) => ({ [text]: true })),
    'two saves that provoking reordered': saves((text) => ({ text }), {
      provoked: { mode: 'reorder', delay: 280 },
    }),
  },
})

test('a stale write names its place, its line, both requests and the fix for the library', async () => {
  const [finding] = await findingsIn((app) => {
    app.source = 'react'
    typed(showHits)(app)
  })
  expect(finding).toMatchObject({
    severity: 'error',
    resource: 'results',
    summary:
      'The reply to GET /search?q=pe overwrote results 230 ms after the reply to the newer GET /search?q=pear had set it.',
    evidence: [
      '+0 ms GET /search?q=pe sets out',
      '+50 ms GET /search?q=pear sets out',
      '+70 ms The reply to GET /search?q=pear sets results',
      '+300 ms The reply to GET /search?q=pe overwrites results',
    ],
    fix: expect.stringContaining('cleanup from the effect'),
    inferred: false,
  })
  expect(finding.instructionIds).toHaveLength(2)
})

test('two saves that cross are only a warning, since the server is not seen', async () => {
  expect(await findingsIn(saves((text) => ({ text })))).toMatchObject([
    { severity: 'warning', inferred: true },
  ])
})

test('a provoked race says how to repeat it', async () => {
  const provoked = { mode: 'reorder', seed: 7, delay: 280 }
  const [finding] = await findingsIn(
    typed(async (c, text, takes) =>
      c.set('results', await c.get(`/search?q=${text}`, { takes, reply: hits(text), provoked })),
    ),
  )
  expect(finding.provoked.repeat).toBe('frontcpu.provoke({"mode":"reorder","seed":7})')
})
