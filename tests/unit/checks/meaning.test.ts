import { describe, expect, test } from 'vitest'
import { findingsOf } from '../../../src/checks/finding'
import { simulate, testPipeline } from '../../support/pipeline'
import { dataOf, instruction } from '../../support/recording'
import { bare, inTimeOrder } from './support'

const find = (instructions, state = {}) => findingsOf(dataOf(inTimeOrder(instructions.flat()), state))
const kinds = (instructions, state = {}) => find(instructions, state).map(({ kind }) => kind)
const locked = (id, mode, start, end, created = {}, committed = {}) =>
  instruction(
    id,
    id,
    [start, 'created', { locks: [{ id: 'task:1', mode, strategy: 'out-of-order' }], ...created }],
    [end, 'committed', committed],
  )

describe('a stale write', () => {
  test('names both a read and the later write that it returns after', () => {
    expect(find([locked('load', 'read', 0, 100), locked('save', 'write', 10, 40)])).toMatchObject([
      {
        kind: 'stale-write',
        instructionIds: ['load', 'save'],
        resource: 'task:1',
        summary:
          'load read task:1 before save changed it, but landed 60 ms after it and put the old value back.',
      },
    ])
  })

  test('is not a read that another read overtakes, nor a write that a read does', () => {
    expect(kinds([locked('a', 'read', 0, 100), locked('b', 'read', 10, 40)])).toEqual([])
    expect(kinds([locked('a', 'write', 0, 100), locked('b', 'read', 10, 40)])).toEqual([])
  })

  test('is not a commit that changed nothing, nor a resource of the same name in another pipeline', () => {
    const unchanged = { changes: { before: { points: 5 }, after: { points: 5 } } }
    expect(kinds([locked('a', 'read', 0, 100, {}, unchanged), locked('b', 'write', 10, 40)])).toEqual([])
    expect(kinds([locked('a', 'read', 0, 100, { pipeline: 2 }), locked('b', 'write', 10, 40)])).toEqual([])
  })

  test('is not a read that was overtaken in the queue, and so saw the write', () => {
    const waited = [...locked('a', 'read', 0, 100), ...instruction('a', 'a', [50, 'executing'])]
    expect(kinds([waited, locked('b', 'write', 10, 40)])).toEqual([])
  })
})

describe('a clobbered update', () => {
  const pair = (ours, theirs, rollback = {}) => [
    bare(
      'a',
      'x',
      0,
      [0, 'optimistic.applied', { snapshot: ours }],
      [30, 'optimistic.rolled_back', rollback],
      [30, 'failed'],
    ),
    bare('b', 'x', 10, [10, 'optimistic.applied', { snapshot: theirs }], [50, 'committed']),
  ]

  test('is not one that was applied again', () => {
    expect(kinds(pair({ n: 2 }, { n: 3 }, { reapplied: ['b'] }))).toEqual([])
    expect(kinds(pair({ n: 2 }, { n: 3 }, { reapplied: [] }))).toEqual(['clobbered-update'])
  })

  test('is not an edit of another field', () => {
    expect(kinds(pair({ id: 1, title: 'old' }, { id: 1, done: false }))).toEqual([])
    expect(kinds(pair({ field: 'title', was: 'old' }, { field: 'done', was: false }))).toEqual([])
    expect(kinds(pair({ task: { title: 'old' } }, { done: false }))).toEqual(['clobbered-update'])
  })

  test('may be a later commit that had no optimistic update', () => {
    const [undone] = pair({ n: 2 }, {})
    expect(find([undone, bare('b', 'x', 10, [20, 'committed'])])).toMatchObject([
      { instructionIds: ['a', 'b'] },
    ])
  })
})

describe('a late success', () => {
  const undone = (error, ...rest) => [
    bare(
      'a',
      'x',
      0,
      [0, 'optimistic.applied'],
      [30, 'optimistic.rolled_back', { reason: error }],
      [30, 'failed', { error }],
      ...rest,
    ),
  ]

  test('is not a refusal that is echoed, nor a timeout with no word from the server', () => {
    expect(kinds(undone('HTTP 409', [40, 'interrupt.dispatched']))).toEqual([])
    expect(kinds(undone('timed out', [1, 'network.request_sent', { method: 'PUT' }]))).toEqual([])
    expect(kinds(undone('timed out', [40, 'interrupt.dispatched']))).toEqual(['late-success'])
  })

  test('may be shown by a push that is recorded as an instruction of its own', () => {
    const push = (correlationId) =>
      instruction(
        'push',
        'sse',
        [40, 'created', { origin: 'sse' }],
        [40, 'interrupt.dispatched'],
        [41, 'committed'],
      ).map((event) => ({ ...event, correlationId }))
    expect(kinds([...undone('timed out'), push('correlation-a')])).toEqual(['late-success'])
    expect(kinds([...undone('timed out'), push('another')])).toEqual([])
  })

  test('is not an earlier request of the instruction that succeeded in time', () => {
    const first = [
      [1, 'network.request_sent', { method: 'PUT' }],
      [9, 'network.response_received', { status: 200 }],
    ]
    expect(kinds(undone('timed out', ...first, [10, 'network.request_sent', { method: 'PUT' }]))).toEqual([])
  })
})

describe('a duplicate execution', () => {
  test('is not an event that a file holds twice, nor a retry that is announced as executing', () => {
    const once = bare('a', 'x', 0, [9, 'committed', {}, { eventId: 'e2' }])
    expect(kinds([once, once.slice(1)])).toEqual([])
    expect(
      kinds([
        bare(
          'a',
          'x',
          0,
          [1, 'executing'],
          [5, 'executing', {}, { metadata: { retryCount: 1 } }],
          [9, 'committed'],
        ),
      ]),
    ).toEqual([])
  })

  test('tells two dispatches with one id from one that ran twice', () => {
    const [finding] = find([bare('a', 'x', 0, [9, 'committed']), bare('a', 'x', 20, [29, 'committed'])])
    expect(finding.summary).toBe('2 dispatches of task.update have the same instruction id.')
  })
})

describe('an unsafe retry', () => {
  const post = (time, more = {}) => [
    time,
    'network.request_sent',
    { method: 'POST', url: '/orders', ...more },
  ]
  const answer = (time, status, more = {}) => [time, 'network.response_received', { status, ...more }]
  const error = (time, phase) => [time, 'network.error', { phase, error: 'reset' }]
  const ended = (attempt, phase, more = {}) => [
    1 + attempt,
    'network.phase',
    { requestId: 'r', attempt, phase, edge: 'SINGLE', ...more },
  ]
  const key = { headers: { 'Idempotency-Key': 'k' } }

  test.each([
    ['after a reset', 1, [post(1), error(2, 'TTFB'), post(3)]],
    ['under one request id', 1, [post(1, { requestId: 'r' }), post(3, { requestId: 'r' })]],
    ['that is only counted', 1, [post(1), [5, 'responded', {}, { metadata: { retryCount: 2 } }]]],
    [
      'of a PUT that is declared unsafe',
      1,
      [1, 3].map((time) => post(time, { method: 'PUT', idempotent: false })),
    ],
    [
      'under a new id, after a counted try that was never answered',
      1,
      [post(1, { requestId: 'r' }), [...post(3, { requestId: 's' }), { metadata: { retryCount: 1 } }]],
    ],
    [
      'after an attempt that failed nobody knows where',
      1,
      [post(1), ended(1, 'FAILED'), ended(2, 'COMPLETED')],
    ],
    [
      'after an attempt that failed in DNS',
      0,
      [post(1), ended(1, 'FAILED', { failedPhase: 'DNS' }), ended(2, 'COMPLETED')],
    ],
    ['after a refused connection', 0, [post(1), error(2, 'CONNECT'), post(3)]],
    ['after a 503', 0, [post(1), answer(2, 503), post(3)]],
    [
      'after an attempt that got a 503',
      0,
      [post(1), ended(1, 'FAILED', { error: 'HTTP 503' }), ended(2, 'COMPLETED')],
    ],
    ['after a 502', 1, [post(1), answer(2, 502), post(3)]],
    ['after a 401', 0, [post(1), answer(2, 401), post(3)]],
    ['after a success', 0, [post(1), answer(2, 200), post(3)]],
    ['with an idempotency key', 0, [post(1, key), error(2, 'TTFB'), post(3, key)]],
    ['that is declared idempotent', 0, [1, 3].map((time) => post(time, { idempotent: true }))],
    [
      'in parallel',
      0,
      [post(1, { requestId: 'r' }), post(1, { requestId: 's' }), answer(4, 500, { requestId: 'r' })],
    ],
  ])('a second send %s makes %i', (_, count, steps) => {
    expect(kinds([bare('a', 'x', 0, ...steps, [9, 'committed'])])).toEqual(Array(count).fill('unsafe-retry'))
  })
})

describe('stuck', () => {
  const usual = (takes) =>
    [0, 1, 2].map((number) => bare(`usual-${number}`, '', number, [number + takes, 'committed']))
  const later = (time) => instruction('later', 'other', [time, 'created'], [time, 'committed'])
  const hung = bare('hung', '', 10, [10, 'executing'])

  test("is measured against its type's usual", () => {
    expect(find([...usual(50), hung, later(5010)])[0].summary).toBe(
      'task.update has not ended after 5000 ms. Its type usually takes 50 ms.',
    )
    expect(kinds([...usual(2000), hung, later(5010)])).toEqual([])
    expect([20_000, 40_000].map((time) => kinds([hung, later(time)]))).toEqual([[], ['stuck']])
  })

  test('is measured in a file up to its last event, even one of no instruction', () => {
    const warning = { eventType: 'performance.warning', timestamp: 5010, instructionId: '' }
    expect(kinds([...usual(50), hung, [warning]], { closed: true })).toEqual(['stuck'])
  })

  test('is still found after one of its type hung as long and recovered', () => {
    const many = Array.from({ length: 30 }, (_, at) => bare(`quick-${at}`, '', at, [at + 50, 'committed']))
    expect(kinds([...many, bare('recovered', '', 0, [6000, 'committed']), hung])).toEqual(['stuck', 'stall'])
  })

  test('outlives a reload, but is not whatever a reload cut short', () => {
    const reloadAt = (time) => ({ marks: [{ kind: 'reload', time }] })
    expect(kinds([...usual(50), hung, later(5000)], reloadAt(6000))).toEqual(['stuck'])
    expect(kinds([...usual(50), hung, later(60_000)], reloadAt(100))).toEqual([])
  })

  test('is not an action that polls in a loop', () => {
    const action = instruction('watch', 'job.watch', [0, 'created', { kind: 'action', rootId: 'click' }])
    const tick = { rootId: 'tick', rootKind: 'timer', trigger: 'timeout', startedBy: 'click' }
    const started = { eventType: 'root.started', timestamp: 2000, instructionId: '', payload: tick }
    expect(kinds([action, later(40_000)])).toEqual(['stuck'])
    expect(kinds([action, [started], later(40_000)])).toEqual([])
  })

  test('is not an instruction whose ending may have been dropped', () => {
    const marks = [{ kind: 'gap', time: 20, events: 3, cause: 'dropped' }]
    expect(kinds([...usual(50), hung, later(5000)], { marks })).toEqual([])
  })

  test('is not a real request that goes on for a while after its action', () => {
    const edge = { requestId: 'r', attempt: 1, phase: 'READ', edge: 'START', source: 'measured' }
    const action = bare('a', '', 0, [1, 'network.phase', edge], [2, 'committed'])
    expect([5000, 40_000].map((time) => kinds([action, later(time)]))).toEqual([[], ['stuck']])
  })
})

describe('a convoy', () => {
  const convoysOf = async (story) => findingsOf(dataOf((await simulate(story)).events))

  test('counts the wait that its holder caused, through other resources too', async () => {
    const [finding, ...others] = await convoysOf(`
      A  serial x    at 0    takes 1000
      B  serial x,y  at 100  takes 10
      C  serial y    at 200  takes 10
      D  serial y    at 300  takes 10`)
    expect(finding.summary).toBe('A held x for 1000 ms and made 3 instructions wait 2400 ms in all.')
    expect(others).toEqual([])
  })

  test('is not a queue of equally slow instructions, nor a slow one with a single waiter', async () => {
    expect(await convoysOf([...'ABCDE'].map((name) => `${name} serial x takes 1000`).join('\n'))).toEqual([])
    expect(await convoysOf('A serial x takes 1000\nB serial x at 1 takes 10')).toEqual([])
  })
})

test('a commit that awaits an instruction on its own resource is named as a deadlock', async () => {
  const meta = { resourceIdentifier: () => ['cart'] }
  const app = testPipeline({
    outer: { meta, execute() {}, commit: () => app.send('inner') },
    inner: { meta, execute() {} },
  })
  void app.send('outer')
  await app.clock.advance(2000)
  expect(findingsOf(dataOf(app.events, { watchedUntil: 2000 }))).toMatchObject([
    { kind: 'stuck', resource: 'cart', summary: expect.stringContaining('inner, dispatched during it') },
  ])
})
