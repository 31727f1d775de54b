import * as frontCpu from 'front-cpu'
import { afterAll, beforeEach, expect, test, vi } from 'vitest'
import { reactive } from 'vue'
import { watchFrontCpu } from '../../../src/sources/front-cpu'
import { watchRequests } from '../../../src/sources/requests'
import { startLoopbackServer } from '../../support/loopback-server'
import { useRecorder } from './support'

const server = await startLoopbackServer()
afterAll(() => server.close())

const { events, rows, findings, payloads, untilTheEnd } = useRecorder()
const originalDispatch = frontCpu.Pipeline.prototype.dispatch
let stop
let correlations = 0

vi.spyOn(console, 'log').mockImplementation(() => {})
frontCpu.setCorrelationIdGenerator({ generate: () => `correlation-${++correlations}` })
frontCpu.setHttpClient({ get: async (url, config) => (await null, (await fetch(url, config)).json()) })

beforeEach(() => {
  stop = untilTheEnd(watchFrontCpu(frontCpu, { version: '0.1.2' }))
  untilTheEnd(watchRequests())
})

/** A pipeline with one type, `act`, whose payload is its list of resources. */
function app({ meta, ...definition } = {}, config = {}) {
  frontCpu.registerISA({
    act: {
      meta: { resourceIdentifier: (resources) => resources, priority: 5, ...meta },
      execute: async () => 'done',
      ...definition,
    },
  })
  const pipeline = new frontCpu.Pipeline({ tickInterval: 1, ...config })
  pipeline.start()
  untilTheEnd(() => pipeline.stop())
  const dispatchAll = (...payloads) =>
    Promise.allSettled(payloads.map((payload) => pipeline.dispatch('act', payload)))
  return { pipeline, dispatchAll }
}

/** For each instruction, the places in the order of dispatch of those that blocked it. */
const blockers = () =>
  rows().map(({ conflicts }) =>
    conflicts.flatMap(({ blockers }) => blockers.map((id) => rows().findIndex((row) => row.id === id))),
  )

const optimistic = { enabled: true, apply: () => ({ was: 2 }), rollback() {} }

test('an instruction gains its locks, its stages and the line that dispatched it', async () => {
  const { pipeline } = app({}, { maxConcurrency: 3 })
  expect(await pipeline.dispatch('act', ['x', { id: 'y', mode: 'read' }], 'system', { tags: ['t'] })).toBe(
    'done',
  )

  expect(events.map(({ eventType }) => eventType.split('.')[1])).toEqual([
    'created',
    'issued',
    'executing',
    'responded',
    'committed',
  ])
  expect(rows()).toMatchObject([
    {
      origin: 'system',
      slots: 3,
      priority: 5,
      tags: ['t'],
      locks: [
        { id: 'x', mode: 'write', strategy: 'serial' },
        { id: 'y', mode: 'read', strategy: 'serial' },
      ],
    },
  ])
  expect(events[0].callSource.file).toMatch(/front-cpu\.test\.ts$/)
})

test('a queue on one resource is a chain of blockers, labelled as inferred', async () => {
  await app().dispatchAll(['x'], ['x'], ['x'], ['other'])
  expect(blockers()).toEqual([[], [0], [1], []])
  expect(rows()[1].conflicts).toMatchObject([{ resources: ['x'], inferred: true, dequeued: true }])
})

test('one that may be overtaken is not named as a blocker', async () => {
  await app().dispatchAll(['x'], ['y'], ['x', 'y'], ['x'])
  expect(blockers()).toEqual([[], [], [0, 1], [0]])
})

test('readers block a writer, and not each other', async () => {
  const read = [{ id: 'x', mode: 'read' }]
  await app({ meta: { schedulingStrategy: 'read-write' } }).dispatchAll(read, read, ['x'])
  expect(blockers()).toEqual([[], [], [0, 1]])
})

test('a wait for a slot is not a conflict', async () => {
  await app({}, { maxConcurrency: 1 }).dispatchAll(['x'], ['y'])
  expect(blockers()).toEqual([[], []])
  expect(payloads('instruction_dequeued')).toMatchObject([{ waitingFor: 'slot' }])
})

test('requests are matched by their correlation id, and the ones that validate doubles are all there', async () => {
  const request = { method: 'GET', url: `${server.origin}/tasks` }
  await app({ request, validate: async () => true }).dispatchAll(['x'], ['y'], ['z'])
  await expect.poll(() => payloads('committed'), { timeout: 20_000 }).toHaveLength(6)

  expect(rows().map(({ executions, endings, requests }) => [executions, endings, requests.length])).toEqual([
    [3, 3, 3],
    [2, 2, 2],
    [1, 1, 1],
  ])
  expect(findings()).toContainEqual(expect.objectContaining({ kind: 'duplicate-execution' }))
})

test("under latest the loser is superseded, and rolls back after the winner's update", async () => {
  await app({ meta: { schedulingStrategy: 'latest' }, optimistic }).dispatchAll(['x'], ['x'])
  const [loser, winner] = rows()

  expect(loser).toMatchObject({ status: 'cancelled', reasonClass: 'superseded' })
  expect(payloads('cancelled')[0].supersededBy).toBe(winner.id)
  expect(loser.rolledBackAt).toBeGreaterThan(winner.appliedAt)
  expect(payloads('rolled_back')[0].snapshot).toEqual({ was: 2 })
  expect(findings()).toMatchObject([{ kind: 'clobbered-update', resource: 'x' }])
})

test('a commit that throws is recorded as the failure it is, while the app sees what it always did', async () => {
  const outcomes = await app({ optimistic, commit: () => Promise.reject(new Error('bad row')) }).dispatchAll([
    'x',
  ])
  expect(outcomes).toEqual([{ status: 'fulfilled', value: 'done' }])
  expect(rows()).toMatchObject([
    { status: 'failed', error: 'bad row', reasonClass: 'commit-error', rolledBackAt: expect.any(Number) },
  ])
})

test('an error reaches the app as it was, and a timeout is classed', async () => {
  const error = new Error('no')
  expect((await app({ execute: () => Promise.reject(error) }).dispatchAll(['x']))[0].reason).toBe(error)
  await app({ meta: { timeout: 1 }, execute: () => new Promise(() => {}) }).dispatchAll(['x'])
  expect(rows().map(({ reasonClass }) => reasonClass)).toEqual(['other', 'timeout'])
})

test('a flush or a reset ends each instruction once', async () => {
  const { pipeline, dispatchAll } = app()
  const flushed = [1, 2].map(() => pipeline.dispatch('act', ['x'], 'user', { tags: ['t'] }))
  pipeline.flush('t')
  await Promise.allSettled(flushed)
  const reset = dispatchAll(['y'], ['y'])
  pipeline.reset()
  await reset

  await expect
    .poll(() => rows().map(({ status, endings }) => `${status} ${endings}`))
    .toEqual(['cancelled 1', 'cancelled 1', 'committed 1', 'cancelled 1'])
})

test('a pipeline kept in reactive state is watched once', async () => {
  const { pipeline } = app({ optimistic })
  await Promise.all([reactive(pipeline).dispatch('act', ['x']), pipeline.dispatch('act', ['x'])])
  expect(rows()).toMatchObject([0, 1].map(() => ({ status: 'committed', endings: 1, applications: 1 })))
})

test('watching twice records once, and removal leaves no trace', async () => {
  untilTheEnd(watchFrontCpu(frontCpu))
  const { pipeline, dispatchAll } = app()
  await dispatchAll(['x'])
  stop()
  await dispatchAll(['x'])

  expect(payloads('created')).toHaveLength(1)
  expect(frontCpu.Pipeline.prototype.dispatch).toBe(originalDispatch)
  expect(Object.keys(pipeline.SCH)).toEqual(Object.keys(new frontCpu.Pipeline().SCH))
})

test.each([
  ['front-cpu 0.2.0', frontCpu, { version: '0.2.0' }],
  ['This version of front-cpu', { ...frontCpu, Pipeline: Map }, {}],
])('%s gets a warning and is left alone', (name, module, options) => {
  stop()
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  watchFrontCpu(module, options)
  expect(warn).toHaveBeenCalledWith(expect.stringContaining(name))
  expect(frontCpu.Pipeline.prototype.dispatch).toBe(originalDispatch)
})

test('anything but the module is refused with what to pass', () => {
  expect(() => watchFrontCpu(new frontCpu.Pipeline())).toThrow("import * as frontCpu from 'front-cpu'")
})
