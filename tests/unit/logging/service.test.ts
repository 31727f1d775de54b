import fc from 'fast-check'
import { IDBFactory, IDBKeyRange } from 'fake-indexeddb'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { DexieStorage } from '../../../src/logging/storage/dexie-storage'
import { MemoryStorage } from '../../../src/logging/storage/memory-storage'
import { StorageError } from '../../../src/logging/storage/storage'
import { startCollector } from '../../support/otlp-collector'
import { recordingOf } from '../../support/recording'
import { doubleSubmit } from '../node/relay/support'
import { Origin, saves } from './support'

beforeEach(() => vi.stubGlobal('IDBKeyRange', IDBKeyRange))
afterEach(() => vi.unstubAllGlobals())

const ANSWERS = [['query'], ['analyzeInstructionPerformance', 'save'], ['getSlowestInstructions', 3]]
const answersOf = (tab) => Promise.all(ANSWERS.map((call) => tab.read(...call)))

const disks = {
  memory: () => new MemoryStorage(),
  Dexie: () => (vi.stubGlobal('indexedDB', new IDBFactory()), new DexieStorage()),
}

describe.each(Object.keys(disks))('on %s', (kind) => {
  test('whatever is repeated, spilled, evicted or reloaded, writer and follower hold each event once', async () => {
    const step = fc.record({
      batches: fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 45 }),
      // The share of the batches that reach the worker before the page reloads; the spill has them all.
      reloadAt: fc.option(fc.double({ min: 0, max: 1, noNaN: true }), { freq: 2 }),
    })
    const cap = fc.constantFrom(150, undefined)
    const story = fc.asyncProperty(fc.array(step, { maxLength: 5 }), cap, async (steps, maxEvents) => {
      const origin = new Origin(disks[kind]())
      let writer = await origin.tab('r', { maxEvents })
      const follower = await origin.tab('follower')
      await follower.service.open(1, 'r')
      const all = []
      for (const { batches: sizes, reloadAt } of steps) {
        const batches = sizes.map((size) => {
          all.push(...saves(all.length / 2, size))
          return writer.batch(all.slice(-2 * size))
        })
        const arrived = batches.slice(0, Math.round((reloadAt ?? 1) * batches.length))
        for (const batch of [...arrived, ...arrived]) await writer.service.receive(batch)
        await writer.service.flush()
        if (reloadAt === null) continue
        writer.close()
        writer = await origin.tab('r', { maxEvents, spills: [{ page: writer.page, batches }] })
      }

      const { evicted, dropped } = await writer.read('getStats')
      expect(dropped).toBe(0)
      expect(all.length - evicted).toBeLessThanOrEqual(maxEvents ?? Infinity)
      const naive = recordingOf(all.slice(evicted))
      const expected = ANSWERS.map(([method, ...args]) => naive[method](...args))
      await writer.service.flush()
      await follower.service.open(2, 'r')
      expect(await answersOf(writer)).toEqual(expected)
      expect(await answersOf(follower)).toEqual(expected)
      writer.close()
    })
    await fc.assert(story, { seed: 4, numRuns: kind === 'memory' ? 30 : 8 })
  })

  test('a deleted recording leaves nothing behind, and one of the same id starts empty', async () => {
    const origin = new Origin(disks[kind]())
    const tab = await origin.tab('r')
    await tab.record(saves(0, 5))
    const { manifest } = await origin.disk.read('r', () => [])
    await tab.service.remove('r')
    expect((await tab.service.usage()).bytes).toBe(0)
    await origin.disk.change('r', () => ({ manifest }))
    const { segments } = await origin.disk.read('r', ({ segments }) => segments)
    expect([...segments.values()].filter(Boolean)).toEqual([])
  })
})

test('the limit is a fifth of the quota, at most 500 MB, and 100 MB where the quota is unknown', async () => {
  const limitAt = async (quota) => (await (await new Origin().tab('r', { quota })).service.usage()).limit
  expect([await limitAt(1e9), await limitAt(1e11), await limitAt(undefined)]).toEqual([2e8, 5e8, 1e8])
})

test('a closed recording loses its oldest whole instructions before the live one loses any', async () => {
  const origin = new Origin()
  const old = await origin.tab('old')
  await old.record(saves(0, 1000))
  const { bytes } = await old.service.usage()
  old.close()

  const tab = await origin.tab('new', { maxBytes: bytes * 1.5 })
  await tab.record(saves(0, 1000))
  const listed = async (id) => (await tab.service.list()).find((recording) => recording.id === id)
  await vi.waitFor(async () => expect((await listed('old')).evicted).toBeGreaterThan(0), 20_000)
  const { events, evicted } = await listed('old')
  expect([events + evicted, (await listed('new')).events]).toEqual([2000, 2000])
  await tab.service.open(1, 'old')
  expect(await tab.read('query')).toEqual(recordingOf(saves(0, 1000).slice(evicted)).query())
})

test('a pinned recording outgrows the cap, and is cut to it once unpinned', async () => {
  const tab = await new Origin().tab('r', { maxEvents: 100 })
  await tab.service.update('r', { pinned: true })
  await tab.record(saves(0, 200))
  expect(await tab.read('getStats')).toMatchObject({ totalEvents: 400, evicted: 0 })
  await tab.service.update('r', { pinned: false })
  await tab.record(saves(200, 1))
  expect(await tab.read('getStats')).toMatchObject({ totalEvents: 94, evicted: 308 })
})

test('a recording that could not be loaded is never replaced by what comes after', async () => {
  const origin = new Origin()
  const first = await origin.tab('r')
  await first.record(saves(0, 5))
  first.close()
  vi.spyOn(origin.disk, 'read').mockRejectedValueOnce(new Error('The disk failed for a moment.'))
  vi.spyOn(Date, 'now').mockReturnValueOnce(1).mockReturnValueOnce(1)
  const second = await origin.tab('r')
  await second.record(saves(5, 1))
  expect(second.reports).toContainEqual({ report: 'displaced' })
  expect(await (await origin.tab('r')).read('getStats')).toMatchObject({ totalEvents: 10 })
})

test('a cancelled import changes nothing', async () => {
  const tab = await new Origin().tab('r')
  const imported = tab.service.importFile(1, new File([JSON.stringify(saves(0, 50))], 'events.json'), false)
  tab.service.cancel(1)
  await expect(imported).rejects.toThrow(/abort/i)
  expect(await tab.service.list()).toMatchObject([{ id: 'r' }])
})

const idsOf = (events) => events.map(({ eventId }) => eventId).join()
const idsIn = async (tab) => idsOf(await tab.read('query'))

/** A recording whose history is longer than the end that a new page reads. */
async function withHistory(origin) {
  const first = await origin.tab('r')
  for (let part = 0; part < 4; part++) await first.record(saves(part * 6000, 6000))
  first.close()
}

test('a page appends to its history without reading it, until someone asks', async () => {
  const origin = new Origin()
  await withHistory(origin)
  const { read } = origin.disk
  let bytesRead = 0
  origin.disk.read = async (id, select) => {
    const reading = await read.call(origin.disk, id)
    for (const { bytes } of reading ? select(reading.manifest) : []) bytesRead += bytes
    return reading
  }
  const tab = await origin.tab('r')
  await tab.record(saves(24_000, 5))
  expect((await tab.status()).open.events).toBe(48_010)
  expect(bytesRead).toBeLessThan(200_000)

  const asked = tab.read('getStats')
  await tab.record(saves(24_005, 5))
  expect(await asked).toMatchObject({ totalEvents: 48_010 })
  expect(await idsIn(tab)).toBe(idsOf(saves(0, 24_010)))
  expect(await (await origin.tab('r')).read('getStats')).toMatchObject({ totalEvents: 48_020 })
})

test('a page that nobody asks still keeps its recording under the cap, in whole instructions', async () => {
  const origin = new Origin()
  await withHistory(origin)
  const tab = await origin.tab('r', { maxEvents: 48_100 })
  await Promise.all([0, 1, 2].map((part) => tab.record(saves(24_000 + part * 100, 100))))
  const { events, evicted } = (await tab.service.list())[0]
  expect([events <= 48_100, events + evicted]).toEqual([true, 48_600])
  expect((await tab.status()).notices).toEqual([{ kind: 'pruned', count: evicted }])
  expect(await idsIn(await origin.tab('r'))).toBe(idsOf(saves(0, 24_300).slice(evicted)))
})

test("a follower shows its writer's full quota, has every event, and keeps them when the writer closes", async () => {
  const origin = new Origin()
  await withHistory(origin)
  const [writer, follower] = [await origin.tab('r'), await origin.tab('follower')]
  await follower.service.open(1, 'r')
  const { change } = origin.disk
  origin.disk.change = (id, edit) =>
    id === 'r' ? Promise.reject(new StorageError('quota', 'Full.')) : change.call(origin.disk, id, edit)
  await writer.record(saves(24_000, 10))

  const troubled = {
    memoryOnly: true,
    notices: [{ kind: 'quota', ofWriter: true }],
    open: { events: 48_020 },
  }
  await expect.poll(follower.status, { timeout: 20_000 }).toMatchObject(troubled)
  const late = await origin.tab('late')
  await expect.poll(async () => (await late.service.list()).find(({ id }) => id === 'r').events).toBe(48_020)
  await late.service.open(1, 'r')
  expect(await late.status()).toMatchObject(troubled)

  writer.close()
  await follower.service.open(2, 'r')
  expect(await follower.status()).toMatchObject({ ...troubled, open: { events: 48_020, live: false } })
})

test('a recording that vanishes under its idle writer is stored anew, and its follower goes on', async () => {
  const origin = new Origin()
  const [writer, follower] = [await origin.tab('r'), await origin.tab('follower')]
  await writer.record(saves(0, 5))
  await follower.service.open(1, 'r')
  origin.disk.recordings.clear()
  await expect.poll(() => origin.disk.recordings.has('r'), { timeout: 20_000 }).toBe(true)
  await writer.record(saves(5, 1))
  await expect.poll(follower.status).toMatchObject({ open: { id: 'r', events: 12 }, notices: [] })
})

test('a tab is told when another deletes the recording that it has open', async () => {
  const origin = new Origin()
  const writer = await origin.tab('r')
  await writer.record(saves(0, 5))
  writer.close()
  const [viewer, other] = [await origin.tab('viewer'), await origin.tab('other')]
  for (const tab of [viewer, other]) await tab.service.open(1, 'r')
  await other.service.remove('r')
  await expect
    .poll(viewer.status)
    .toMatchObject({ open: { id: 'viewer' }, notices: [{ kind: 'deleted', detail: 'r' }] })
  expect((await other.status()).notices).toEqual([])
})

test("a follower can have the app's tab go on in a new recording", async () => {
  const origin = new Origin()
  const [app, dashboard] = [await origin.tab('r'), await origin.tab('dashboard')]
  await app.record(saves(0, 5))
  const next = await dashboard.service.renew('r')
  await app.record(saves(5, 1))
  const events = Object.fromEntries((await dashboard.service.list()).map(({ id, events }) => [id, events]))
  expect(events).toEqual({ r: 10, [next]: 2, dashboard: 0 })
})

test("the dashboard forwards every tab's instructions, over reloads, whichever recording it shows", async () => {
  const collector = await startCollector()
  onTestFinished(collector.close)
  const origin = new Origin()
  // What is over before forwarding begins is left out, so it must not share that millisecond.
  vi.setSystemTime(Date.now() - 60_000)
  let app = await origin.tab('app')
  await app.record(saves(100, 3))
  vi.useRealTimers()
  const dashboard = await origin.tab('dashboard')
  await dashboard.configure({ otlp: { url: collector.url }, forwardsAll: true })
  onTestFinished(() => dashboard.configure({ otlp: null }))
  const now = (events) => events.map((event) => ({ ...event, timestamp: Date.now() + 1 }))
  for (let load = 0; load < 5; load++) {
    await app.record(now(saves(load, 1)))
    app.close()
    app = await origin.tab('app')
  }
  const second = await origin.tab('second')
  await second.record(now(saves(5, 5)))
  second.close()
  await expect
    .poll(dashboard.status, { timeout: 20_000 })
    .toMatchObject({ forwarding: { sent: 10, queued: 0, dropped: 0 } })
  expect(collector.instructions()).toHaveLength(10)
})

test("a follower shows how its writer's own forwarding fares", async () => {
  const collector = await startCollector({ status: 401 })
  onTestFinished(collector.close)
  const origin = new Origin()
  const [app, dashboard] = [
    await origin.tab('app', { otlp: { url: collector.url } }),
    await origin.tab('dashboard'),
  ]
  onTestFinished(() => app.configure({ otlp: null }))
  await dashboard.service.open(1, 'app')
  await app.record(saves(0, 2))
  await expect.poll(dashboard.status, { timeout: 20_000 }).toMatchObject({
    writerForwarding: { sent: 0, dropped: 2, problem: { kind: 'refused', detail: 'HTTP 401' } },
  })
})

test('a fault dated before its page loaded is set aside only once the app has changed', async () => {
  const page = await new Origin(new MemoryStorage()).tab('r')
  await page.service.receive(page.batch(doubleSubmit(Date.now() - 60_000)))
  const setAside = async () =>
    (await page.service.ask(1, 'findings', {})).groups.map(({ outdated }) => outdated)
  expect(await setAside()).toEqual([false])
  await page.service.noteHotUpdate(Date.now() + 1)
  expect(await setAside()).toEqual([true])
})
