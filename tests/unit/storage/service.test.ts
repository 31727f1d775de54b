import fc from 'fast-check'
import { IDBFactory, IDBKeyRange } from 'fake-indexeddb'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { DexieStorage } from '../../../src/logging/storage/dexie-storage'
import { MemoryStorage } from '../../../src/logging/storage/memory-storage'
import { recordingOf } from '../../support/recording'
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
