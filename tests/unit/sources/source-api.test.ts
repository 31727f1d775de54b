import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { withCause } from '../../../src/capture/causes/context'
import { Root } from '../../../src/capture/causes/root'
import { setAmbientSink } from '../../../src/capture/event-sink'
import { keepCause, startWork, watchPlace } from '../../../src/capture/source-api'
import { dataOf } from '../../support/recording'

let events
beforeEach(() => {
  events = []
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  setAmbientSink({ enabled: true, record: (event, timestamp) => events.push({ ...event, timestamp }) })
})
afterEach(() => {
  vi.runAllTimers()
  vi.useRealTimers()
  setAmbientSink(undefined)
})

const payloads = (type) => events.filter(({ eventType }) => eventType === type).map(({ payload }) => payload)
const under = (kind, target, run) => withCause({ root: new Root(kind, () => ({ target })) }, run)
const rootOf = ({ rootId }) => payloads('root.started').find((root) => root.rootId === rootId).target

test('work has its parent, its writes, its pauses and retries, and one ending', () => {
  const title = watchPlace('my-store', 'note.title')
  under('interaction', 'button Save', () => {
    const save = startWork({ kind: 'action', type: 'save', payload: { id: 1 } })
    save.run(() => {
      title.write('old', 'new')
      const send = startWork({ kind: 'mutation', type: 'send' })
      send.pause('offline')
      send.resume()
      send.retry(new Error('busy'))
      send.fail(new Error('refused'))
      send.commit()
    })
    save.fail(new DOMException('left the page', 'AbortError'))
  })

  const [save, send] = dataOf(events).rows
  expect([save, send]).toMatchObject([
    { type: 'save', status: 'cancelled' },
    { type: 'send', status: 'failed' },
  ])
  expect(payloads('instruction.created')[1]).toMatchObject({ kind: 'mutation', parentId: save.id })
  expect(payloads('instruction.retried')).toEqual([{ attempt: 1, error: 'busy' }])
  const write = events.find(({ eventType }) => eventType === 'state.write')
  expect(write).toMatchObject({
    instructionId: save.id,
    payload: { place: 'note.title', before: 'old', after: 'new' },
  })
  expect(rootOf(write.payload)).toBe('button Save')
})

test('a callback in a queue keeps its own cause only if it is asked to', () => {
  const place = watchPlace('my-store', 'count')
  const queue = under('interaction', 'button Add', () => [
    keepCause(() => place.write(0, 1)),
    () => place.write(1, 2),
  ])
  under('interaction', 'button Drain', () => queue.forEach((callback) => callback()))
  expect(payloads('state.write').map(rootOf)).toEqual(['button Add', 'button Drain'])
})

test('with no recorder, the code runs and nothing is thrown', () => {
  setAmbientSink(undefined)
  const work = startWork({ kind: 'query', type: 'load' })
  expect(work.run(() => 7)).toBe(7)
  work.commit()
  watchPlace('my-store', 'count').write(0, 1)
  expect(events).toEqual([])
})

test('an entity is known by its id, wherever it stands in its list', () => {
  const todos = (...list) => list.map(([id, done]) => ({ id, done }))
  watchPlace('my-store', 'todos').write(
    todos([1, false], [2, false]),
    todos([3, false], [1, false], [2, true]),
  )
  expect(payloads('state.write')[0].changes).toEqual([
    { path: '[id=3]', after: { id: 3, done: false } },
    { path: '[id=2].done', before: false, after: true },
  ])
})

test('a replacement of 50,000 rows looks at few of them, and says that it did', () => {
  let looks = 0
  const counted = {
    getOwnPropertyDescriptor: (row, key) => (looks++, Reflect.getOwnPropertyDescriptor(row, key)),
  }
  const rows = () => Array.from({ length: 50_000 }, (_, id) => new Proxy({ id, name: 'row' }, counted))
  watchPlace('my-store', 'rows').write(rows(), rows())

  expect(
    payloads('state.write').map(({ changesIncomplete, unchanged }) => [changesIncomplete, unchanged]),
  ).toEqual([[true, undefined]])
  expect(looks).toBeLessThan(10_000)
})

test('of a flood of writes few are recorded, each is counted, and the last value is true', () => {
  const position = watchPlace('my-store', 'position')
  for (let frame = 0; frame < 5000; frame++) under('timer', 'step', () => position.write(frame, frame + 1))
  const cells = Array.from({ length: 5000 }, (_, index) => watchPlace('my-store', `cells[${index}]`))
  under('interaction', 'button Fill', () => cells.forEach((cell) => cell.write(0, 1)))
  vi.runAllTimers()

  const writes = payloads('state.write')
  const counts = [
    ...writes.map(({ skippedBefore = 0 }) => 1 + skippedBefore),
    ...payloads('source.skipped').map(({ count }) => count),
  ]
  expect(writes.length).toBeLessThan(1000)
  expect(counts.reduce((sum, count) => sum + count)).toBe(10_000)
  expect(writes.findLast(({ place }) => place === 'position').after).toBe(5000)
})

test('a value that throws when it is looked into costs only its own write', () => {
  const { proxy, revoke } = Proxy.revocable({}, {})
  revoke()
  watchPlace('my-store', 'broken').write({}, proxy)
  vi.runAllTimers()
  expect(payloads('state.write').length + payloads('source.skipped').length).toBe(1)
})
