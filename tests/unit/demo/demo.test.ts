import { expect, test, vi } from 'vitest'
import { VirtualClock } from '../../../src/model/virtual-clock'
import { Demo, generate } from '../../../src/demo'
import { memorySink } from '../../support/memory-sink'

function openDemo() {
  const [clock, sink] = [new VirtualClock(), memorySink()]
  const demo = new Demo({ clock, sink })
  const task = (id) => demo.getState().tasks.find((task) => task.id === id)
  const story = (id) => sink.events.filter(({ instructionId }) => instructionId === id)
  return { demo, clock, sink, task, story }
}

test('a click shows at once as pending, and then as confirmed', async () => {
  const { demo, clock, task } = openDemo()
  const listener = vi.fn()
  demo.subscribe(listener)
  const instructionId = demo.moveTask(1, 'doing')
  expect(task(1)).toMatchObject({ column: 'doing', pending: true, version: 1 })
  await clock.advance()
  expect(task(1)).toMatchObject({ column: 'doing', pending: false, version: 2 })
  expect(listener.mock.lastCall[0]).toBe(demo.getState())
  expect(demo.getState().clicks).toEqual([{ instructionId, type: 'task.move', status: 'committed' }])
})

test('every action of the board reaches the server', async () => {
  const { demo, clock, task } = openDemo()
  demo.createTask('Water the plants 100%')
  demo.updateTask(13, { points: 2 })
  demo.scheduleTask(13, 'fri')
  demo.completeTask(13)
  await clock.advance()
  demo.search('w')
  demo.search('plants 100%')
  await clock.advance()
  expect(task(13)).toMatchObject({ points: 2, day: 'fri', column: 'done', version: 4 })
  expect(demo.getState().search).toEqual({ text: 'plants 100%', ids: [13] })
})

test.each([
  ['success', 'instruction.committed', {}],
  ['failure', 'optimistic.rolled_back', { reasonClass: 'http-5xx' }],
  ['conflict', 'scheduler.conflict_detected', { conflictingResources: ['task:2'] }],
  ['timeout', 'instruction.failed', { reasonClass: 'timeout' }],
] as const)('the button for one %s causes it', async (outcome, type, payload) => {
  const { demo, clock, story } = openDemo()
  const id = demo.cause(outcome)
  await clock.advance()
  expect(story(id).filter(({ eventType }) => eventType === type)).toMatchObject([{ payload }])
})

test('after a timeout the echo brings back the change that the server did apply', async () => {
  const { demo, clock, task } = openDemo()
  demo.cause('timeout')
  const { points } = task(2)
  await clock.advance()
  expect(task(2)).toMatchObject({ points, version: 2, pending: false })
})

test('race leaves a stale task on the board, and steady never does', async () => {
  const { demo, clock, task } = openDemo()
  demo.start({ scenario: 'race' })
  await clock.advance(1200)
  const saved = task(1)
  await clock.advance(800)
  expect([saved.stale, task(1).stale]).toEqual([false, true])
  expect(task(1).points).not.toBe(saved.points)

  demo.start({ scenario: 'steady' })
  const listener = vi.fn(({ tasks }) => tasks.some(({ stale }) => stale))
  demo.subscribe(listener)
  await clock.advance(20_000)
  expect(listener).toHaveReturnedWith(false)
  expect(listener).not.toHaveReturnedWith(true)
})

test('stop lets the work finish and then nothing runs; reset restores the board; ids never repeat', async () => {
  const { demo, clock, sink } = openDemo()
  const { tasks } = demo.getState()
  for (let round = 0; round < 2; round++) {
    demo.start({ rate: 20, seed: 5, profile: '4g' })
    await clock.advance(2000)
    demo.stop()
    await clock.advance()
    expect(demo.getState().tasks.filter(({ pending }) => pending)).toEqual([])
    expect(demo.getState().tasks).not.toEqual(tasks)
    demo.reset()
    expect(demo.getState()).toMatchObject({ running: false, tasks })
  }
  const ids = sink.events
    .filter(({ eventType }) => eventType === 'instruction.created')
    .map((e) => e.instructionId)
  expect(new Set(ids).size).toBe(ids.length)
})

test.each([
  [{ scenario: 'calm' }, 'Use one of steady, hot-resource'],
  [{ profile: 'constructor' }, 'Use one of lan, wifi'],
  [{ rate: 0 }, 'above 0 and at most 1000'],
  [{ seed: 'a' }, 'whole number'],
])('the settings %j are refused, and the demo runs on', (settings, message) => {
  const { demo } = openDemo()
  demo.start()
  expect(() => demo.start(settings)).toThrow(message)
  expect(demo.getState()).toMatchObject({ running: true, settings: { scenario: 'steady' } })
})

const END = 1_760_000_000_000

test.each([1, 3000, 60_000])(
  'generate makes at least %i events, ending shortly before the given time',
  async (events) => {
    const sink = memorySink()
    const made = await generate({ events, sink, endAt: END })
    expect(sink.events).toHaveLength(made.events)
    expect(made.events).toBeGreaterThanOrEqual(events)
    expect(made.events).toBeLessThan(events + 1000)
    expect(END - made.end).toBeGreaterThanOrEqual(0)
    expect(END - made.end).toBeLessThan(20_000)
  },
)

test('generate gives one run for one seed, however it is sliced, and pads payloads', async () => {
  const run = async (onProgress?) => {
    const sink = memorySink()
    await generate({ events: 25_000, seed: 9, payloadBytes: 300, sink, endAt: END, onProgress })
    return sink.events
  }
  const events = await run()
  expect(JSON.stringify(await run(() => new Promise(setImmediate))) === JSON.stringify(events)).toBe(true)
  expect(events[0].payload.payload.note).toHaveLength(300)
})

test('generate waits for its caller, and stops when aborted', async () => {
  const sink = memorySink()
  const controller = new AbortController()
  let whileWaiting
  async function onProgress() {
    const before = sink.events.length
    await new Promise(setImmediate)
    whileWaiting = sink.events.length - before
    controller.abort(new Error('Enough'))
  }
  await expect(generate({ events: 1e9, sink, signal: controller.signal, onProgress })).rejects.toThrow(
    'Enough',
  )
  expect(whileWaiting).toBe(0)
  await expect(generate({ events: NaN, sink })).rejects.toThrow('must be a number above 0')
})
