import { describe, expect, test } from 'vitest'
import { optimisticChangeOf } from '../../../src/analysis/rollbacks/optimistic-change'
import { dataOf } from '../../support/recording'
import { eventsOf, testRule, times } from './scripted-app'

const FAILS = { status: 500, reply: { message: 'The disk is full' } }
const save = (c, input, options) => c.send('POST', '/save', { input }, options)

/** Two edits overlap. The first fails after the second has succeeded. */
const overlapping = (state, inputs, edit) => (app) => {
  Object.assign(app.state, state)
  app.click(0, (c) => edit(c, inputs[0], () => save(c, 0, { takes: 300, ...FAILS }), app.state))
  app.click(50, (c) => edit(c, inputs[1], () => save(c, 1, {}), app.state))
}

const withSnapshot = (place, change) => (c, input, send, state) => {
  const snapshot = state[place]
  c.set(place, change(snapshot, input))
  return send().catch(() => c.set(place, snapshot))
}
const withUndo = (place, change, undo) => (c, input, send) => {
  c.update(place, (value) => change(value, input))
  return send().catch(() => c.update(place, (value) => undo(value, input)))
}

const todos = [1, 2].map((id) => ({ id, done: false }))
const marking = (done) => (list, id) => list.map((todo) => (todo.id === id ? { id, done } : todo))
const adding = (list, item) => [...list, item]
const removing = (list, item) => list.filter((other) => other !== item)

const bothFail = (firstTakes) => (app) => {
  app.state.quantity = 2
  const edit = withSnapshot('quantity', (_, quantity) => quantity)
  app.click(0, (c) => edit(c, 3, () => save(c, 3, { takes: firstTakes, ...FAILS }), app.state))
  app.click(50, (c) => edit(c, 4, () => save(c, 4, { takes: 200, ...FAILS }), app.state))
}

testRule('clobbered-update', {
  guilty: {
    'a number': overlapping(
      { quantity: 2 },
      [3, 4],
      withSnapshot('quantity', (_, quantity) => quantity),
    ),
    'a list of records': overlapping({ todos }, [1, 2], withSnapshot('todos', marking(true))),
    'a list of names': overlapping({ names: [] }, ['a', 'b'], withSnapshot('names', adding)),
    'a record whose fields are places': overlapping(
      { name: 'old', bio: 'old' },
      ['name', 'bio'],
      (c, field, send, state) => {
        const snapshot = { ...state }
        c.set(field, 'new')
        return send().catch(() => Object.entries(snapshot).forEach(([key, value]) => c.set(key, value)))
      },
    ),
    'a snapshot whose own change a refetch has already removed': overlapping(
      { todos },
      [1, 2],
      async (c, id, send, state) => {
        await withSnapshot('todos', marking(true))(c, id, send, state)
        if (id === 2) c.set('todos', await c.get('/todos', { reply: marking(true)(todos, 2) }))
      },
    ),
    'two failures, the older first': bothFail(100),
  },
  sound: {
    'two failures, the newer first': bothFail(400),
    'an undo of one record': overlapping({ todos }, [1, 2], withUndo('todos', marking(true), marking(false))),
    'an undo of one name': overlapping({ names: [] }, ['a', 'b'], withUndo('names', adding, removing)),
    'an undo in a set': overlapping(
      { liked: new Set() },
      [1, 2],
      withUndo(
        'liked',
        (set, id) => new Set([...set, id]),
        (set, id) => new Set(removing([...set], id)),
      ),
    ),
    'a decrement': overlapping(
      { likes: 3 },
      [],
      withUndo(
        'likes',
        (likes) => likes + 1,
        (likes) => likes - 1,
      ),
    ),
    'a refetch after the failure': overlapping({ todos }, [1, 2], (c, id, send) => {
      c.update('todos', (list) => marking(true)(list, id))
      return send().catch(async () =>
        c.set('todos', await c.get('/todos', { reply: marking(true)(todos, 2) })),
      )
    }),
  },
})

/** One handler, whose request succeeds or fails as each of `outcomes` says. */
const attempts = (state, outcomes, handle) => (app) => {
  Object.assign(app.state, state)
  outcomes.forEach((options, index) =>
    app.click(1000 * index, (c) => handle(c, () => save(c, index, options), index, app)),
  )
}
const forgetting = (place, idle, busy, outcomes = [FAILS]) =>
  attempts({ [place]: idle }, outcomes, async (c, send) => {
    c.set(place, busy)
    await send()
    c.set(place, idle)
  })

testRule('left-pending', {
  guilty: {
    'a flag that is named as one': forgetting('isSaving', false, true),
    'a request with no reply': forgetting('loading', false, true, [{ error: 'Failed to fetch' }]),
    'a status': forgetting('status', 'idle', 'pending'),
    'a count of requests': forgetting('pending', 0, 1),
    'a set of busy rows': forgetting('busyIds', new Set(), new Set([7])),
    'a text': forgetting('#status', '', 'Saving…'),
    'a flag that an earlier success cleared': forgetting('frozen', false, true, [{}, FAILS]),
    'a permission that an earlier success gave back': forgetting('canSave', true, false, [{}, FAILS]),
    'a flag that only the next click clears': forgetting('loading', false, true, [FAILS, {}]),
    'a flag of which each row has its own': attempts(
      { 'rows[0].active': false, 'rows[1].active': false },
      [{}, FAILS],
      async (c, send, row) => {
        c.set(`rows[${row}].active`, true)
        await send()
        c.set(`rows[${row}].active`, false)
      },
    ),
  },
  sound: {
    'a flag that is cleared in finally': attempts({}, [FAILS], (c, send) => {
      c.set('loading', true)
      return send().finally(() => c.set('loading', false))
    }),
    'a flag that a timer clears': attempts({}, [FAILS], async (c, send) => {
      c.set('loading', true)
      await send().catch(() => c.sleep(400))
      c.set('loading', false)
    }),
    'an aborted request': forgetting('loading', false, true, [{ error: 'AbortError' }]),
    'a flag of no known meaning': forgetting('frozen', false, true),
    'an open dialog': forgetting('dialogOpen', false, true, [{}, FAILS]),
    'a mark of unsaved changes': forgetting('dirty', false, true, [{}, FAILS]),
    "an order's status": forgetting('order.status', 'draft', 'pending'),
    'a filter': forgetting('showPending', false, true),
    'a time': forgetting('loadingStartedAt', null, 1_750_000_000_000),
    'a flag that a later run of the effect has taken over': (app) => {
      const run = (id, options) => async (c) => {
        if (!app.state.loading) c.set('loading', true)
        await c.get(`/users/${id}`, options)
        c.set('loading', false)
      }
      app.click(0, run(1, { takes: 100, ...FAILS }))
      app.click(50, run(2, { takes: Infinity }))
    },
    'a screen that the user has left': (app) => {
      forgetting('loading', false, true)(app)
      app.root(10, { rootKind: 'navigation' }, () => undefined)
    },
    'an element whose child has rewritten itself': attempts({}, [FAILS], (c, send, _, app) => {
      app.source = 'dom'
      c.set('#page', 'Loading...')
      c.set('#profile', '<p>Loading...</p>')
      return send().catch(() => c.set('#profile', '<p>That failed</p>'))
    }),
  },
})

const like = (c, send) => {
  c.set('liked', true)
  return send().catch(() => c.set('liked', false))
}
const likes = (failures, successes, options = FAILS) =>
  attempts({}, [...times(failures, () => options), ...times(successes, () => ({}))], (c, send, _, app) => {
    app.state.liked = false
    return like(c, send)
  })

testRule('rollback-storm', {
  guilty: { 'five of ten': likes(5, 5) },
  sound: {
    'four of four': likes(4, 0),
    'six of twenty': likes(6, 14),
    'failures that provoking made': likes(6, 0, { ...FAILS, provoked: { mode: 'fail', delay: 0 } }),
  },
})

describe('a rollback in an ordinary app', () => {
  const rolledBackIn = async (script) => {
    const data = dataOf(await eventsOf(script))
    return { data, rows: data.rows.filter(({ rolledBackAt }) => rolledBackAt !== null) }
  }

  test("has the server's reason, both values, and the time for which the wrong one stood", async () => {
    const { data, rows } = await rolledBackIn(likes(1, 1))
    expect(rows).toMatchObject([
      { rollbackReason: 'HTTP 500: The disk is full', reasonClass: 'http-5xx', updateInferred: true },
    ])
    expect(optimisticChangeOf(data, rows[0])).toMatchObject({
      outcome: 'rolled-back',
      wrongFor: 20,
      fields: [{ path: 'liked' }],
    })
  })

  test.each([
    ['finds a refusal in a 200', (c) => save(c, 1, { reply: { ok: false } })],
    ['throws before it sends', (c) => c.lag(1)],
  ])('is seen when a mutation %s', async (_, send) => {
    const { rows } = await rolledBackIn((app) =>
      app.click(0, async (c) => {
        const own = { instructionId: 'rename', instructionType: 'rename' }
        app.emit('instruction.created', { kind: 'mutation', rootId: c.rootId }, own)
        app.emit('state.write', { placeId: 'title', before: 'Old', after: 'New', rootId: c.rootId }, own)
        app.state.title = 'New'
        await send(c)
        c.set('title', 'Old')
        app.emit('instruction.failed', { error: 'That title is taken' }, own)
      }),
    )
    expect(rows).toMatchObject([{ id: 'rename', rollbackReason: 'That title is taken' }])
  })

  test('is seen in an amount, whatever it is called', async () => {
    const deposit = withSnapshot('account.checking', (balance) => balance + 10)
    const { rows } = await rolledBackIn(
      attempts({ 'account.checking': 100 }, [FAILS], (c, send, _, { state }) => deposit(c, 0, send, state)),
    )
    expect(rows).toHaveLength(1)
  })

  test('is seen in a list that another edit has changed meanwhile', async () => {
    const { rows } = await rolledBackIn(
      overlapping({ names: [] }, ['a', 'b'], withUndo('names', adding, removing)),
    )
    expect(rows).toHaveLength(1)
  })

  test.each([
    ['a busy flag', 'isSaving', false, true, [FAILS]],
    ['an error message', 'error', 'It failed', '', [FAILS]],
    ['what is also put back after a success', 'label', 'Save', 'One moment', [{}, FAILS]],
  ])('is not %s', async (_, place, before, during, outcomes) => {
    const script = attempts({ [place]: before }, outcomes, (c, send) => {
      c.set(place, during)
      return send().finally(() => c.set(place, before))
    })
    expect((await rolledBackIn(script)).rows).toEqual([])
  })
})
