// What an earlier release stored must open in this one. Never regenerate a fixture: add one for each version.
import { readFileSync } from 'node:fs'
import { IDBFactory, IDBKeyRange } from 'fake-indexeddb'
import { afterEach, expect, test, vi } from 'vitest'
import { readSpills } from '../../../src/logging/client/spill'
import { DexieStorage } from '../../../src/logging/storage/dexie-storage'
import { awkwardEvents } from '../../support/awkward-events'
import { phaseEvents } from '../../support/phase-events'
import { fakeLocalStorage, Origin, saves } from './support'

afterEach(() => vi.unstubAllGlobals())

/** Puts a dump of the origin's storage back through the plain IndexedDB API, knowing nothing of the logger. */
async function restore(file) {
  const dump = JSON.parse(readFileSync(new URL(file, import.meta.url), 'utf8'), (_, value) =>
    value?.base64 ? Uint8Array.from(Buffer.from(value.base64, 'base64')).buffer : value,
  )
  vi.stubGlobal('indexedDB', new IDBFactory())
  vi.stubGlobal('IDBKeyRange', IDBKeyRange)
  vi.stubGlobal('localStorage', fakeLocalStorage(dump.localStorage))
  const request = indexedDB.open(dump.name, dump.version)
  request.onupgradeneeded = () => {
    for (const { name, keyPath, rows } of dump.stores) {
      const store = request.result.createObjectStore(name, { keyPath })
      for (const row of rows) store.put(row)
    }
  }
  await new Promise((resolve) => (request.onsuccess = resolve))
  request.result.close()
}

test('a database and a spill of version 1 open, with every kind of value', async () => {
  await restore('database-v1.json')
  const tab = await new Origin(new DexieStorage()).tab('new')
  expect(await tab.service.recover(readSpills('new'))).toHaveLength(1)
  const [checkout, imported] = (await tab.service.list())
    .filter(({ own }) => !own)
    .sort((a, b) => a.createdAt - b.createdAt)
  expect(checkout).toMatchObject({ name: 'Checkout 结账', pinned: true, events: 9, live: false })
  expect(imported).toMatchObject({ name: 'events.json', format: 'events', events: 2 })

  await tab.service.open(1, checkout.id)
  expect(tab.reports.at(-1).status.notices).toEqual([{ kind: 'dropped', count: 1 }])
  expect(await tab.read('analyzeInstructionPerformance', 'cart.add')).toMatchObject({
    count: 4,
    p50: 20,
    p99: 40,
  })
  expect(await tab.read('getEventsByType', 'custom')).toEqual([
    {
      eventId: 'given',
      eventType: 'custom',
      timestamp: 1000.25,
      instructionId: '',
      instructionType: '',
      correlationId: 'c',
      pipelineStage: 'INT',
      instructionStatus: 'pending',
      latency: 1.5,
      duration: 2,
      metadata: { tags: ['fixture'] },
      callSource: { file: 'cart.ts', line: 300, column: 7 },
      extra: 'kept',
      payload: {
        values: [null, undefined, true, false, -1, 63, 64, 2 ** 31, 10n, '你好', new Date(5)],
        map: new Map([['a', new Set([1])]]),
        error: expect.objectContaining({ name: 'RangeError', message: 'too many' }),
        many: Array.from({ length: 140 }, (_, index) => ({ [`key${index % 50}`]: `text${index}` })),
        password: '[redacted]',
      },
    },
  ])
})

test('a recording of version 1 that is written to again is stored anew, and whole', async () => {
  await restore('database-v1.json')
  const origin = new Origin(new DexieStorage())
  const tab = await origin.tab('03laru61rxrosq')
  const before = await tab.read('query')
  expect(before).toHaveLength(7)
  await tab.record(saves(1000, 1))
  tab.close()

  const { segments } = await origin.disk.read('03laru61rxrosq', (manifest) => manifest.segments)
  expect(new Set([...segments.values()].map(({ buffer }) => new Uint32Array(buffer, 0, 1)[0]))).toEqual(
    new Set([2]),
  )
  const after = await (await origin.tab('03laru61rxrosq')).read('query')
  expect(after).toHaveLength(9)
  expect(after.slice(0, 7)).toEqual(before)
})

test('a database and a spill of version 2 open, with every kind of value and of phase', async () => {
  await restore('database-v2.json')
  const tab = await new Origin(new DexieStorage()).tab('fixture', { spills: readSpills('new') })
  const events = [...awkwardEvents(), ...phaseEvents()].sort((a, b) => a.timestamp - b.timestamp)
  expect(await tab.read('query')).toMatchObject(events)
  expect(await tab.read('query', { minLatency: 29, maxLatency: 29 })).toMatchObject([{ eventId: 'event-3' }])
  expect(tab.reports.at(-1).status.notices).toEqual([])
})
