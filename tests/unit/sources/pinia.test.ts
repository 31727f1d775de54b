import { acceptHMRUpdate, createPinia, defineStore, setActivePinia } from 'pinia'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { createApp, ref, toRaw } from 'vue'
import { frontcpuPinia } from '../../../src/sources/pinia'
import { watchRequests } from '../../../src/sources/requests'
import { startLoopbackServer } from '../../support/loopback-server'
import { useRecorder } from './support'

const server = await startLoopbackServer()
afterAll(() => server.close())

const { events, rows, payloads, untilTheEnd } = useRecorder()
const load = async (path) => (await fetch(server.origin + path)).json()
let plugin
let pinia

beforeEach(() => {
  plugin = frontcpuPinia({ ignore: (type) => type === 'tasks.ignored' })
  pinia = createPinia().use(plugin)
  createApp({}).use(pinia)
  setActivePinia(pinia)
  untilTheEnd(plugin.remove)
  untilTheEnd(watchRequests())
})

const useTasks = defineStore('tasks', {
  state: () => ({ tasks: [{ title: 'a', done: false }], saved: 0, extra: null }),
  actions: {
    change(change) {
      return change(this)
    },
    async save(path, before) {
      this.tasks[0].done = true
      await before
      await load(path)
      this.saved++
    },
    async refresh(before) {
      await before
      await load('/refresh')
    },
    async open() {
      await load('/open')
    },
    async openAndWait() {
      await this.open()
    },
    ignored() {},
  },
})

const requestsByType = () =>
  rows().map(({ type, requests }) => [type, requests.map(({ url }) => new URL(url).pathname)])

test('an action is an instruction, with its result, its changes and the line that called it', () => {
  const result = useTasks().change((store) => store.tasks.push({ title: 'b' }))

  expect(result).toBe(2)
  expect(rows()).toMatchObject([{ type: 'tasks.change', status: 'committed' }])
  expect(payloads('committed')).toEqual([
    { result: 2, changes: { before: {}, after: { 'tasks.1': { title: 'b' } } } },
  ])
  expect(events[0].callSource.file).toMatch(/pinia\.test\.ts$/)
})

test('errors reach the caller as they were, and the changes made before them are kept', async () => {
  const error = new Error('no')
  const store = useTasks()
  const fail = () => {
    store.saved++
    throw error
  }
  expect(() => store.change(fail)).toThrow(error)
  await expect(store.change(async () => fail())).rejects.toBe(error)
  await expect(store.change(async () => AbortSignal.abort().throwIfAborted())).rejects.toThrow()

  expect(rows().map(({ status }) => status)).toEqual(['failed', 'failed', 'cancelled'])
  expect(payloads('failed')[1]).toMatchObject({
    error: 'no',
    changes: { before: { saved: 1 }, after: { saved: 2 } },
  })
})

test('a request made before the first await certainly belongs to the innermost action', async () => {
  const store = useTasks()
  await Promise.all([store.openAndWait(), store.open()])

  expect(requestsByType()).toEqual([
    ['tasks.openAndWait', []],
    ['tasks.open', ['/open']],
    ['tasks.open', ['/open']],
  ])
  expect(payloads('request_sent').map(({ inferred }) => inferred)).toEqual([undefined, undefined])
  expect(rows()[1].correlationId).toBe(rows()[0].correlationId)
})

test('one made later is told by its call stack, and labelled as inferred', async () => {
  const store = useTasks()
  await Promise.all([store.save('/save'), store.refresh()])

  expect(requestsByType()).toEqual([
    ['tasks.save', ['/save']],
    ['tasks.refresh', ['/refresh']],
  ])
  expect(payloads('request_sent').map(({ inferred }) => inferred)).toEqual([true, true])
})

test('when two calls of one action overlap, their requests and later changes are given to neither', async () => {
  const store = useTasks()
  await Promise.all([store.save('/one'), store.save('/two')])
  const possibleOwners = rows()
    .slice(0, 2)
    .map(({ id }) => id)

  expect(requestsByType()).toEqual([
    ['tasks.save', []],
    ['tasks.save', []],
    ['GET /one', ['/one']],
    ['GET /two', ['/two']],
  ])
  expect(payloads('created')[2]).toMatchObject({ possibleOwners })
  const firstToEnd = payloads('committed').find((payload) => payload.uncertainChanges)
  expect(firstToEnd).toMatchObject({ possibleOwners, uncertainChanges: { before: { saved: 0 } } })
  expect(firstToEnd.changes?.after ?? {}).not.toHaveProperty('saved')
})

test("someone else's request is not given to the one action that is waiting", async () => {
  const poll = new Promise((resolve) => setTimeout(() => load('/poll').then(resolve)))
  await useTasks().refresh(poll)
  expect(requestsByType()).toEqual([
    ['tasks.refresh', ['/refresh']],
    ['GET /poll', ['/poll']],
  ])
})

test('changes after an await are inferred, and those made outside any action are left out', async () => {
  const store = useTasks()
  store.change(() => {})
  store.extra = 'outside'
  await store.save('/save')

  expect(payloads('committed')[1]).toEqual({
    changes: { before: { 'tasks.0.done': false, saved: 0 }, after: { 'tasks.0.done': true, saved: 1 } },
    inferred: true,
  })
})

test('maps, sets, cycles and odd keys are compared by content', () => {
  const store = useTasks()
  const loop = { name: 'loop' }
  loop.self = loop
  store.extra = { map: new Map([['__proto__', 1]]), set: new Set([1]), date: new Date(0), loop, nan: NaN }
  store.change(({ extra }) => {
    extra.map.set('__proto__', 2)
    extra.set.add(2)
    extra.date = new Date(5)
    extra.nan = NaN
  })
  expect(payloads('committed')[0].changes.after).toEqual({
    'extra.map.__proto__': 2,
    'extra.set.1': 2,
    'extra.date': new Date(5),
  })
})

test('changes too large to compare say so, instead of showing no change', () => {
  const store = useTasks()
  const rows = () => Array.from({ length: 50_000 }, (_, id) => ({ id }))
  store.tasks = rows()
  store.change(() => void (store.tasks = rows()))
  expect(payloads('committed')).toEqual([{ changesIncomplete: true }])
})

test('an action that sets one number never looks at the rest of a large store', () => {
  let looks = 0
  const watched = (row) => new Proxy(row, { ownKeys: (target) => (looks++, Reflect.ownKeys(target)) })
  const byId = Object.fromEntries(Array.from({ length: 50_000 }, (_, id) => [id, watched({ id, count: 0 })]))
  const store = useTasks()
  store.extra = { byId }
  looks = 0
  store.change(() => void store.saved++)
  store.change(() => void store.extra.byId[7].count++)

  expect(payloads('committed').map(({ changes }) => changes.after)).toEqual([
    { saved: 1 },
    { 'extra.byId.7.count': 1 },
  ])
  expect(looks).toBeLessThan(5)
})

test('what 3,000 actions at once record grows no faster than their number', async () => {
  const store = useTasks()
  const sizeOf = async (count) => {
    events.length = 0
    await Promise.all(
      Array.from({ length: count }, () => store.change(async () => (await null, store.saved++))),
    )
    expect(rows()).toHaveLength(count)
    return JSON.stringify(payloads('committed')).length
  }
  expect(await sizeOf(3000)).toBeLessThan(12 * (await sizeOf(300)))
})

test('setup stores are watched too, and still after a hot update', () => {
  const defineCounter = (step) =>
    defineStore('counter', () => {
      const count = ref(0)
      return { count, add: () => void (count.value += step) }
    })
  const useCounter = defineCounter(1)
  useCounter().add()
  acceptHMRUpdate(useCounter, { data: {} })({ useCounter: defineCounter(10) })
  useCounter().add()

  expect(payloads('committed').map(({ changes }) => changes.after)).toEqual([{ count: 1 }, { count: 11 }])
  expect(events.filter(({ callSource }) => callSource)).toHaveLength(2)
})

test('ignored actions are not recorded, and after removal none is', () => {
  const store = useTasks()
  store.ignored()
  const wrapper = toRaw(store).change
  plugin.remove()

  expect(store.change(() => 'works')).toBe('works')
  expect(toRaw(store).change).not.toBe(wrapper)
  expect(events).toEqual([])
})

test('a disposed store is let go of, and its successor is watched', () => {
  const store = useTasks()
  const wrapper = toRaw(store).change
  store.$dispose()
  useTasks().change(() => {})

  expect(toRaw(store).change).not.toBe(wrapper)
  expect(rows()).toMatchObject([{ type: 'tasks.change', status: 'committed' }])
})

test('an action is recorded once when the plugin was added twice', () => {
  pinia.use(frontcpuPinia())
  useTasks().change(() => {})
  expect(rows()).toHaveLength(1)
})
