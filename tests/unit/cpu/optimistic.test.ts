import { afterEach, describe, expect, test, vi } from 'vitest'
import { reactive } from 'vue'
import { cancellableDelay, VirtualClock } from '../../../src'
import { eventTypes, testPipeline, timedWork } from '../../support/pipeline'

afterEach(() => vi.restoreAllMocks())

/** A cart whose edits snapshot the whole record, as apps usually write it. */
function cart(schedulingStrategy = 'out-of-order', overrides = {}) {
  const clock = new VirtualClock()
  const item = reactive({ quantity: 2, colour: 'red' })
  const meta = { resourceIdentifier: () => ['item'], schedulingStrategy }
  const edit = {
    meta,
    execute: timedWork(clock),
    optimistic: {
      enabled: true,
      apply({ set }) {
        const snapshot = { ...item }
        Object.assign(item, set)
        return snapshot
      },
      rollback: (snapshot) => Object.assign(item, snapshot),
      read: () => item,
    },
    async commit(_, { set, commitTakes }) {
      if (commitTakes) await cancellableDelay(commitTakes, undefined, clock)
      Object.assign(item, set)
    },
    ...overrides,
  }
  const load = { meta, execute: timedWork(clock), commit: (_, { set }) => Object.assign(item, set) }
  return { item, ...testPipeline({ edit, load }, { clock }) }
}

describe.each([
  ['A first', 10, 20],
  ['B first', 20, 10],
])('quantity 2, A sets 3, B sets 4, and the answers come %s', (_, takesA, takesB) => {
  test.each([
    ['both fail', true, true, 2],
    ['only A fails', true, false, 4],
    ['only B fails', false, true, 3],
    ['neither fails', false, false, 4],
  ])('%s', async (_, failsA, failsB, quantity) => {
    const { item, send, clock } = cart()
    void send('edit', { set: { quantity: 3 }, takes: takesA, fails: failsA })
    void send('edit', { set: { quantity: 4 }, takes: takesB, fails: failsB })
    expect(item.quantity).toBe(4)
    await clock.advance()
    expect(item.quantity).toBe(quantity)
  })
})

test('of two pending edits of different fields, only the one that fails reverts', async () => {
  const { item, send, clock, payloads, ofType } = cart()
  void send('edit', { set: { quantity: 3 }, takes: 10, fails: true })
  void send('edit', { set: { colour: 'blue' }, takes: 50 })
  await clock.advance(20)
  expect(item).toEqual({ quantity: 2, colour: 'blue' })
  expect(ofType('optimistic.applied')).toHaveLength(2)
  expect(payloads('optimistic.rolled_back')).toMatchObject([
    {
      changes: { before: { quantity: 3, colour: 'blue' }, after: { quantity: 2, colour: 'blue' } },
      reapplied: [ofType('optimistic.applied')[1].instructionId],
    },
  ])
})

test('`read` is copied on each side of an update made in place', () => {
  const { send, payloads } = cart()
  void send('edit', { set: { quantity: 3 } })
  expect(payloads('optimistic.applied')[0].changes).toEqual({
    before: { quantity: 2, colour: 'red' },
    after: { quantity: 3, colour: 'red' },
  })
})

test('commits follow the order of the updates, and the wait counts as WB', async () => {
  const { send, clock, ofType } = cart()
  void send('edit', { set: { quantity: 3 }, takes: 30 })
  void send('edit', { set: { quantity: 4 }, takes: 10 })
  await clock.advance()
  expect(ofType('instruction.committed')).toMatchObject([
    { timestamp: 30, duration: 0 },
    { timestamp: 30, duration: 20 },
  ])
})

test('a load that commits goes beneath the pending updates', async () => {
  const { item, send, clock } = cart()
  void send('edit', { set: { quantity: 3 }, takes: 50, fails: true })
  void send('load', { set: { quantity: 7, colour: 'green' }, takes: 10 })
  await clock.advance(20)
  expect(item).toEqual({ quantity: 3, colour: 'green' })
  await clock.advance()
  expect(item).toEqual({ quantity: 7, colour: 'green' })
})

test('an update dispatched during a slow commit is not overwritten by it', async () => {
  const { item, send, clock } = cart()
  void send('edit', { set: { quantity: 3 }, takes: 10, commitTakes: 20 })
  await clock.advance(15)
  void send('edit', { set: { quantity: 4 }, takes: 100, fails: true })
  await clock.advance(50)
  expect(item.quantity).toBe(4)
  await clock.advance()
  expect(item.quantity).toBe(3)
})

test("under latest the loser is rolled back first, and does not erase the winner's value", async () => {
  const { item, send, clock, events } = cart('latest')
  void send('edit', { set: { quantity: 3 }, takes: 50 })
  void send('edit', { set: { quantity: 4 }, takes: 50 })
  await clock.advance(10)
  expect(item.quantity).toBe(4)
  expect(eventTypes(events, 'edit').filter((type) => type.startsWith('optimistic'))).toEqual([
    'optimistic.applied',
    'optimistic.rolled_back',
    'optimistic.applied',
  ])
})

test.each([
  ['throws', () => JSON.parse('{')],
  ['rejects', async () => JSON.parse('{')],
])('a commit that %s fails the instruction and rolls it back', async (_, commit) => {
  const { item, send, clock, payloads, ofType } = cart('serial', { commit })
  const result = send('edit', { set: { quantity: 3 } })
  await clock.advance()
  expect(await result).toBeInstanceOf(SyntaxError)
  expect(item.quantity).toBe(2)
  expect(ofType('instruction.committed')).toEqual([])
  expect(payloads('instruction.failed')).toMatchObject([{ reasonClass: 'commit-error' }])
})

test('once its commit has begun, an instruction cannot be cancelled', async () => {
  const { item, pipeline, send, clock } = cart()
  void send('edit', { set: { quantity: 3 }, commitTakes: 20 }, ['cart'])
  await clock.advance(10)
  expect(pipeline.flush('cart')).toBe(0)
  await clock.advance()
  expect(item.quantity).toBe(3)
})

test('a rollback that throws is printed, and the instruction still ends with its own error', async () => {
  const print = vi.spyOn(console, 'error').mockImplementation(() => {})
  const optimistic = { enabled: true, apply: () => ({}), rollback: () => JSON.parse('{') }
  const { send, clock, pipeline } = cart('serial', { optimistic })
  const result = send('edit', { fails: true })
  await clock.advance()
  expect((await result).message).toBe('It failed')
  expect(print).toHaveBeenCalledOnce()
  expect(pipeline.getStatus().schActiveSize).toBe(0)
})

test('an update that cancels its own instruction is rolled back, and nothing is sent', async () => {
  const execute = vi.fn()
  const rollback = vi.fn()
  const apply = (_, { instruction }) => instruction.abortController.abort('Changed my mind')
  const { send } = cart('serial', { execute, optimistic: { enabled: true, apply, rollback } })
  expect(await send('edit')).toMatchObject({ name: 'CancelledError', message: 'Changed my mind' })
  expect(rollback).toHaveBeenCalledOnce()
  expect(execute).not.toHaveBeenCalled()
})

test('a `read` that throws leaves the change unknown and the instruction unharmed', async () => {
  const optimistic = { enabled: true, apply: () => 1, rollback() {}, read: () => JSON.parse('{') }
  const { send, clock, payloads, pipeline } = cart('serial', { optimistic })
  void send('edit')
  await clock.advance()
  expect(payloads('optimistic.applied')).toEqual([{ snapshot: 1 }])
  expect(pipeline.getStatus().totalCompleted).toBe(1)
})

test("what a loser's rollback dispatches arrives after the winner", async () => {
  const clock = new VirtualClock()
  const on = (schedulingStrategy) => ({
    meta: { resourceIdentifier: () => ['x'], schedulingStrategy },
    execute: timedWork(clock),
  })
  const optimistic = { enabled: true, apply() {}, rollback: () => run.send('repair') }
  const run = testPipeline(
    { loser: { ...on('latest'), optimistic }, winner: on('latest'), repair: on('serial') },
    { clock },
  )
  void run.send('loser', { takes: 10 })
  void run.send('winner', { takes: 10 })
  await clock.advance()
  expect(run.ofType('instruction.committed').map(({ instructionType }) => instructionType)).toEqual([
    'winner',
    'repair',
  ])
})
