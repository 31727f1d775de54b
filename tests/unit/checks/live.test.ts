import { expect, test, vi } from 'vitest'
import { findingsOf } from '../../../src/checks/finding'
import { reportFindings } from '../../../src/checks/report'
import { VerdictCache } from '../../../src/checks/verdict-cache'
import { startJob } from '../../../src/model/job'
import { queryInstructions } from '../../../src/query/select-instructions'
import { selectEvents } from '../../../src/query/select-events'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { Segment } from '../../../src/recording/segment/segment'
import { dataOf, recordingOf } from '../../support/recording'
import { eventsOf } from './scripted-app'
import { dice } from './support'

const HANDLERS = [
  async (c, options, id) => c.set('user', await c.get(`/users/${id}`, { ...options, reply: { id } })),
  (c, options, id) => c.send('POST', '/orders', { id }, options),
  async (c, options) => {
    c.set('loading', true)
    await c.get('/news', options)
    c.set('loading', false)
  },
  (c, options, id, state) => {
    const { quantity } = state
    c.set('quantity', id)
    return c.send('PUT', '/cart', { quantity: id }, options).catch(() => c.set('quantity', quantity))
  },
]

/** A user who clicks at random in an app that is full of faults. */
const randomSession = (seed, clicks) =>
  eventsOf((app) => {
    const { between, whole, chance } = dice(seed)
    app.callSource = () => undefined
    for (let time = 0, count = 0; count < clicks; count++, time += between(0, 400)) {
      const [handle, id] = [HANDLERS[whole(0, 3)], whole(1, 4)]
      const options = { takes: between(10, 900), status: chance(0.15) ? 500 : 200 }
      app.click(time, (c) => handle(c, options, id, app.state))
    }
  })

const append = (data, events) => encodeEvents(events).forEach((segment) => data.append(new Segment(segment)))
const idsOf = (data) =>
  findingsOf(data)
    .map(({ id }) => id)
    .sort()

test('findings that follow a recording are those of one scan at its end', async () => {
  const events = await randomSession(2, 1200)
  const followed = dataOf([])
  for (let from = 0; from < events.length; from += 311) {
    append(followed, events.slice(from, from + 311))
    findingsOf(followed)
  }
  const whole = idsOf(dataOf(events))
  expect(new Set(whole.map((id) => id.split(':')[0])).size).toBeGreaterThan(4)
  expect(idsOf(followed)).toEqual(whole)
})

test('new events are checked without the old ones, and a quick answer says that it is not whole', async () => {
  const events = await randomSession(1, 3000)
  const data = dataOf(events.slice(0, -20))
  expect((await reportFindings(data, { quick: true }, startJob())).pending).toBeGreaterThan(0.3)
  findingsOf(data)

  const checks = vi.spyOn(VerdictCache.prototype, 'checkNext')
  append(data, events.slice(-20))
  findingsOf(data)
  const checked = checks.mock.results.filter(({ value }) => value).length
  checks.mockRestore()
  expect(checked).toBeLessThanOrEqual(6)
})

test('a query finds instructions by kind, root, place and finding, and events by root and place', async () => {
  const events = await eventsOf((app) => {
    app.root(0, { rootKind: 'interaction', trigger: 'click', target: 'button Ada' }, (c) =>
      HANDLERS[0](c, { takes: 300 }, 1, {}),
    )
    app.click(50, (c) => HANDLERS[0](c, {}, 2, {}))
    app.tick(900, (c) => c.send('POST', '/graphql', {}, { type: 'Books', read: true }))
  })
  const data = dataOf(events)
  const startsOf = (query) => queryInstructions(data, { query }).rows.map(({ start }) => start)
  expect(startsOf('kind:request')).toEqual([0, 50, 900])
  expect(['root:"button Ada"', 'root:"click button*"', 'root:timer'].map(startsOf)).toEqual([
    [0],
    [0, 50],
    [900],
  ])
  expect(['place:user', 'finding:stale-write', 'finding:warning', '-finding:*'].map(startsOf)).toEqual([
    [0, 50],
    [0, 50],
    [],
    [900],
  ])

  const typesOf = (query) => selectEvents(data, { query }).map((position) => data.table.eventType(position))
  expect(typesOf('place:user')).toEqual(['state.write', 'state.write'])
  expect(typesOf('root:"button Ada"')).toEqual(
    expect.arrayContaining(['root.started', 'network.request_sent', 'state.write']),
  )

  // The operation is still found by its method and path.
  const recording = recordingOf(events)
  expect(startsOf('type:"POST /graphql"')).toEqual([900])
  expect(recording.getEventsByInstructionType('POST /graphql')).toEqual(
    recording.getEventsByInstructionType('Books'),
  )
  expect(recording.analyzeInstructionPerformance('POST /graphql').count).toBe(1)
  expect(recording.getStats().totalInstructions).toBe(3)
})
