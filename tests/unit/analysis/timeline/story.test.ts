import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { topmost } from '../../../../src/analysis/instruction/layers'
import { networkSummary } from '../../../../src/analysis/network/network-summary'
import { placeHistory, placeList } from '../../../../src/analysis/state/places'
import { raceOf } from '../../../../src/analysis/story/race'
import { storyList, storyOf } from '../../../../src/analysis/story/story'
import { momentAt } from '../../../../src/analysis/timeline/moment'
import { timelinePage } from '../../../../src/analysis/timeline/timeline'
import { rootName } from '../../../../src/phrasing/roots'
import { textOf } from '../../../../src/phrasing/sentence'
import { whereTimeWent, whoWrote } from '../../../../src/phrasing/story'
import { dataOf } from '../../../support/recording'
import { action, click, heldBack, longFrame, request, searchRace, span, timed, write } from './app-events'

const rootId = 'r'
const PAGE = { offset: 0, limit: 50 }
const tell = (...events) => storyOf(dataOf([...click(rootId, 0), ...events.flat()]), { id: rootId })
const spent = (story) => Object.fromEntries(story.spent.map(({ spend, time }) => [spend, time]))

describe('a story', () => {
  const checkout = () =>
    tell(
      timed(rootId, 40, 10, 20, 48),
      action('a', 'cart/checkout', 12, 500, { rootId }),
      write(13, 'busy', false, true, { rootId }, { instructionId: 'a' }),
      request('cart', 'GET /cart', 30, 200, { rootId, parentId: 'a' }),
      request('ads', 'GET /ads', 31, 300, { rootId, parentId: 'a' }),
      request('pay', 'POST /pay', 205, 500, { rootId, parentId: 'a', afterRequest: 'cart' }),
    )

  test('is one tree, from the input to the paint', () => {
    const outline = checkout().nodes.map(
      (node) =>
        `${node.depth} ${node.request?.name ?? node.bar?.name ?? node.write?.place ?? node.what}${node.deciding ? '*' : ''}`,
    )
    expect(outline).toEqual([
      '0 input',
      '0 handler',
      '1 cart/checkout',
      '2 busy',
      '2 GET /cart*',
      '2 GET /ads',
      '2 POST /pay*',
      '0 paint',
    ])
  })

  test('counts only the path that decided its length', () => {
    expect(spent(checkout())).toEqual({ input: 10, script: 25, network: 465 })
    expect(textOf(whereTimeWent(checkout()))).toBe(
      'Took 500 ms. 465 ms (93%) was the network, in 2 requests one after another.',
    )
  })

  test('calls a debounce waiting, and is over before its toast goes away', () => {
    const story = tell(
      request('q', 'GET /q', 300, 340, { rootId, afterTimer: true }),
      write(3340, 'toast', 'Saved', '', { rootId, afterTimer: true }),
    )
    expect(spent(story)).toEqual({ waiting: 300, network: 40 })
  })

  test('lasts until a debounced write that sent no request', () => {
    expect(spent(tell(write(300, 'filter', '', 'pe', { rootId, afterTimer: true })))).toEqual({
      waiting: 300,
    })
  })

  test('blames neither a busy page nor provoking on the network', () => {
    const busy = tell(
      longFrame(1, 600, 'crunch'),
      request('q', 'GET /q', 0, 601, { rootId, steps: span('DISPATCH', 70, 601) }),
    )
    expect(spent(busy)).toEqual({ network: 70, script: 531 })
    const held = tell(request('q', 'GET /q', 0, 1005, { rootId, steps: heldBack(5, 1000) }))
    expect(spent(held)).toEqual({ network: 5, provoked: 1000 })
  })

  test('shows the reply that it shared with another cause', () => {
    const story = tell(
      click('first', -50),
      request('me', 'GET /me', -49, 200, { rootId: 'first' }),
      write(201, 'user', null, 'Ada', { rootId, afterRequest: 'me' }),
    )
    expect(spent(story)).toEqual({ network: 200, script: 1 })
    expect(story.nodes.find(({ what }) => what === 'request')).toMatchObject({ shared: true, deciding: true })
  })

  test('has shares that sum to its length, and that length in the list, whatever its requests are', () => {
    const sent = fc.record({ start: fc.nat(500), takes: fc.nat(500), after: fc.nat(8) })
    fc.assert(
      fc.property(fc.array(sent, { maxLength: 8 }), (all) => {
        const requests = all.flatMap(({ start, takes, after }, index) =>
          request(`q${index}`, 'GET /q', start, start + takes, { rootId, afterRequest: `q${after}` }),
        )
        const data = dataOf([...click(rootId, 0), ...requests])
        const story = storyOf(data, { id: rootId })
        expect(story.spent.reduce((sum, { time }) => sum + time, 0)).toBe(story.end)
        expect(storyList(data, PAGE).rows[0].end).toBe(story.end)
      }),
      { seed: 1, numRuns: 60 },
    )
  })

  test('of thousands of requests stays small, keeps the deciding one, and counts the rest', () => {
    const many = Array.from({ length: 3000 }, (_, n) =>
      request(`q${n}`, `GET /users/${n}`, n, 5000 + n, { rootId }),
    )
    const { nodes } = tell(...many)
    expect(nodes.find(({ deciding }) => deciding).request.name).toBe('GET /users/2999')
    expect(nodes.filter(({ what }) => what === 'request').length + nodes.at(-1).count).toBe(3000)
    expect(nodes.length).toBeLessThan(100)
  })
})

test('at each instant the last layer that covers it shows', () => {
  const layers = fc.array(fc.record({ start: fc.nat(20), end: fc.nat(20) }), { maxLength: 12 })
  fc.assert(
    fc.property(layers, (all) => {
      const showing = topmost(all, { start: 3, end: 17 })
      for (let time = 3.5; time < 17; time++) {
        const covers = ({ start, end }) => start < time && time < end
        expect(showing.find(covers)?.layer).toBe(all.findLast(covers))
      }
    }),
    { seed: 1 },
  )
})

describe('a place', () => {
  test('has each value with its cause, its reply and its line, the latest first', () => {
    const { rows } = placeHistory(dataOf(searchRace()), { id: 'p-results', ...PAGE })
    expect(rows).toMatchObject([
      { number: 1, after: '["peach", "pear"]', root: { id: 'older' }, source: { line: 12 } },
      { number: 0, after: '["pear"]', root: { id: 'newer' } },
    ])
    expect(textOf(whoWrote(rows[0]))).toMatch(/^Typing in input Search wrote this at .*GET \/search\?q=pe\.$/)
  })

  test('shows both writes when a socket’s echo beats the reply', () => {
    const data = dataOf([
      ...click(rootId, 0, 'button Send'),
      ...request('post', 'POST /lines', 1, 90, { rootId }),
      ...click('echo', 50, '/chat', { rootKind: 'message', trigger: 'message' }),
      ...action('m', 'WS receive /chat', 50, 50, { rootId: 'echo' }, 'message'),
      ...write(51, 'lines', [], ['hi'], { rootId: 'echo' }, { instructionId: 'm' }),
      ...write(91, 'lines', ['hi'], ['hi', 'hi'], { rootId, afterRequest: 'post' }),
    ])
    const { rows } = placeHistory(data, { id: 'p-lines', ...PAGE })
    expect(rows.map(({ root }) => rootName(root))).toEqual(['Click on button Send', 'Message from /chat'])
    expect(rows[1].instruction.type).toBe('WS receive /chat')
  })

  test('counts in the list the writes that its history holds, in any range', () => {
    const data = dataOf(searchRace())
    const range = { start: 0, end: 200 }
    expect(placeList(data, { range, ...PAGE }).rows).toMatchObject([
      { writes: 1, latest: { after: '["pear"]' } },
    ])
    expect(placeHistory(data, { id: 'p-results', range, ...PAGE }).total).toBe(1)
  })

  test('has its value of the instant in time travel, and none after a reload', () => {
    const data = dataOf(searchRace(), { marks: [{ kind: 'reload', time: 900 }] })
    const valuesAt = (time) => momentAt(data, { time }).values.items.map(({ write }) => write.after)
    expect([100, 151, 401, 950].map(valuesAt)).toEqual([[], ['["pear"]'], ['["peach", "pear"]'], []])
  })
})

test('a race has both requests, and lasts until the value changes or the page goes', () => {
  const raceIn = (events, state) => {
    const data = dataOf(events, state)
    const [newer, older] = data.app.places.get('p-results').writes
    return raceOf(data, older, newer)
  }
  expect(raceIn([...searchRace(), ...write(2000, 'results', [], [], { unchanged: true })])).toMatchObject({
    older: { request: { name: 'GET /search?q=pe', start: 1, end: 400 } },
    newer: { request: { name: 'GET /search?q=pear', start: 101, end: 150 } },
    wrong: { start: 401, end: 2000 },
    endedBy: 'nothing',
  })
  expect(raceIn([...searchRace(), ...write(700, 'results', [], ['fig'], {})])).toMatchObject({
    wrong: { end: 700 },
    endedBy: 'write',
  })
  expect(raceIn(searchRace(), { marks: [{ kind: 'reload', time: 900 }] })).toMatchObject({
    wrong: { end: 900 },
    endedBy: 'reload',
  })
})

test('the timeline groups by root, and has navigations and long frames', () => {
  const data = dataOf([
    ...searchRace(),
    ...request('late', 'GET /more', 200, 210, { rootId: 'older' }),
    ...click('away', 500, '/about', { rootKind: 'navigation' }),
    ...longFrame(300, 80, 'render'),
  ])
  const page = timelinePage(data, { mode: 'detail', lines: 20, top: 0, byRoot: true })
  expect(page.rows.map(({ id, depth }) => `${depth} ${id}`)).toEqual([
    '0 older',
    '1 pe',
    '1 late',
    '0 newer',
    '1 pear',
  ])
  expect(page).toMatchObject({
    instructions: 3,
    navigations: [{ target: '/about' }],
    frames: [{ start: 300, end: 380 }],
  })
})

test('a hover that sent nothing and an empty navigation are neither stories of the user nor timeline rows', () => {
  const data = dataOf([
    ...click('hover', 0, 'button Save', { trigger: 'mouseenter' }),
    ...write(1, 'isHovered', false, true, { rootId: 'hover' }),
    ...click('prefetch', 10, 'link Cart', { trigger: 'pointerover' }),
    ...request('cart', 'GET /cart', 11, 20, { rootId: 'prefetch' }),
    ...click('empty', 30, '/about', { rootKind: 'navigation' }),
    ...click('full', 40, '/help', { rootKind: 'navigation' }),
    ...write(41, 'page', 'about', 'help', { rootId: 'full' }),
  ])
  const stories = (byUser) => storyList(data, { byUser, ...PAGE }).rows.map(({ root }) => root.id)
  expect(stories(true)).toEqual(['full', 'prefetch'])
  expect(stories(false)).toEqual(['full', 'empty', 'prefetch', 'hover'])
  const { rows } = timelinePage(data, { mode: 'detail', lines: 20, top: 0, byRoot: true })
  expect(rows.map(({ id }) => id)).toEqual(['prefetch', 'cart', 'full'])
})

test('keystrokes that sent nothing fold into their longest, and the ticks of a timer into one row', () => {
  const key = (id, time, target = 'input Name') => click(id, time, target, { trigger: 'input' })
  const tick = (id, time) => click(id, time, 'poll', { rootKind: 'timer' })
  const data = dataOf([
    ...key('a', 0),
    ...tick('tick', 50),
    ...key('slow', 100),
    ...timed('slow', 100, 1, 60, 80),
    ...key('c', 200),
    ...key('sends', 300),
    ...request('check', 'GET /names', 301, 310, { rootId: 'sends' }),
    ...key('elsewhere', 400, 'input City'),
    ...key('later', 5000, 'input City'),
    ...tick('tock', 6000),
  ])
  const told = storyList(data, { byUser: true, ...PAGE }).rows.map(({ root, times }) => `${times} ${root.id}`)
  expect(told).toEqual(['1 later', '1 elsewhere', '1 sends', '3 slow'])
  const { rows } = timelinePage(data, { mode: 'detail', lines: 20, top: 0, byRoot: true })
  expect(rows.map(({ id, times = 1 }) => `${times} ${id}`)).toEqual([
    '3 a',
    '2 tick',
    '1 sends',
    '1 check',
    '1 elsewhere',
    '1 later',
  ])
})

test('a spinner’s timer that fires after the result is shown does not lengthen the story', () => {
  const story = tell(
    request('q', 'GET /q', 1, 100, { rootId }),
    write(101, 'notes', [], ['a'], { rootId, afterRequest: 'q' }),
    write(400, 'isLate', false, true, { rootId, afterTimer: true }),
  )
  expect(story.end).toBe(101)
})

test('the instances of a variable share a row and a value, until they are searched for', () => {
  const mounts = [1, 2, 3].flatMap((n) => write(n, 'open', false, n, { placeId: `p${n}`, component: 'Menu' }))
  const data = dataOf(mounts)
  expect(placeList(data, PAGE).rows).toMatchObject([{ id: 'p3', others: 2 }])
  expect(placeList(data, { text: 'Menu open', ...PAGE }).rows.map(({ id }) => id)).toEqual(['p3', 'p2', 'p1'])
  expect(momentAt(data, { time: 2 }).values.items.map(({ id }) => id)).toEqual(['p2'])
})

test('a first byte that waited for the main thread is not the network’s, though a file puts its correction first', () => {
  const firstByte = (time, sequence) => [
    time,
    'network.phase',
    { phase: 'TTFB', edge: 'SINGLE', spanId: 1, sequence, waitNs: time * 1e6, source: 'measured' },
  ]
  const steps = [firstByte(100, 20), ...span('DISPATCH', 100, 300), firstByte(300, 2)]
  const { phases } = networkSummary(dataOf(request('q', 'GET /q', 0, 300, { steps })), {})
  expect(phases.find(({ phase }) => phase === 'TTFB').time.max).toBe(100)
})

test('a tree folds nameless frames and repeated siblings, but for the one that it waited for', () => {
  const rows = Array.from({ length: 9 }, (_, n) =>
    request(`q${n}`, `GET /rows/${n}?f=%7B%22a%22%3A1%7D`, 1 + n, 100 + n, { rootId }),
  )
  const frame = (timestamp) => ({
    timestamp,
    eventType: 'frame.long',
    payload: { duration: 20, scripts: [] },
  })
  const { nodes } = tell(
    ...rows,
    [frame(20), frame(60)],
    write(109, 'same', 1, 1, { rootId, unchanged: true }),
  )
  expect(
    nodes.map(
      (node) => node.request?.name ?? `${node.what} ${node.parts?.length ?? node.count ?? ''}`.trim(),
    ),
  ).toEqual(['handler', ...[0, 1, 2, 3, 4, 8].map((n) => `GET /rows/${n}?f={"a":1}`), 'frame 2', 'more 3'])
})
