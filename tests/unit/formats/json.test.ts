import { readFileSync } from 'node:fs'
import { inspect } from 'node:util'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exportFile } from '../../../src/formats'
import { startJob } from '../../../src/model/job'
import { RecordingReader } from '../../../src/logging/recording-api'
import { awkwardEvents, awkwardState } from '../../support/awkward-events'
import { eventsIn, open, save, saveJson, T0 } from '../../support/files'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const VERSION_1 = readFileSync(new URL('../../fixtures/recording-v1.json', import.meta.url), 'utf8')
const roundTrip = async (data, selection) => open(await save(data, 'json', selection))

// Vitest compares the `constructor` of objects, and only some of an error's fields.
const plain = (events) =>
  events.map((event) => inspect(event, { depth: null, maxArrayLength: null, sorted: true }))

test('a file of the first version opens, with all that JSON cannot spell', async () => {
  const { format, data, warnings } = await open(VERSION_1)
  expect({ format, warnings }).toEqual({ format: 'frontcpu-recording', warnings: [] })
  expect(plain(eventsIn(data))).toEqual(plain(eventsIn(dataOf(awkwardEvents()))))
  expect(data.event(0).payload.payload).toEqual({ id: 10n, due: new Date(T0), labels: new Set(['a', 1n]) })
  expect(data.event(5).payload).toEqual({ $frontcpu: 'bigint', value: '1' })
  expect(data.state).toMatchObject({ ...awkwardState, closed: true })
  expect({}.polluted).toBeUndefined()
})

test.each([false, true])('export then import gives the same events and marks (gzip: %s)', async (gzip) => {
  const data = dataOf(awkwardEvents(), awkwardState)
  const { data: again } = await roundTrip(data, { gzip })
  expect(plain(eventsIn(again))).toEqual(plain(eventsIn(data)))
  expect(again.state).toMatchObject(awkwardState)
})

test('any payload survives', async () => {
  const key = fc.oneof(
    fc.constantFrom('$frontcpu', '$$frontcpu', 'value', '__proto__', 'toJSON'),
    fc.string(),
  )
  const values = [
    fc.constantFrom('undefined', 'map', 'error', undefined, null),
    fc.double(),
    fc.string({ unit: 'binary' }),
  ]
  const payload = fc.anything({
    key,
    values,
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    maxDepth: 4,
  })
  const property = fc.asyncProperty(fc.array(payload, { minLength: 1 }), async (payloads) => {
    const data = dataOf(payloads.map((each) => ({ eventType: 'note', timestamp: T0, payload: each })))
    expect(plain(eventsIn((await roundTrip(data)).data))).toEqual(plain(eventsIn(data)))
  })
  await fc.assert(property, { seed: 1, numRuns: 100 })
})

test('a run of the demo comes back with the same rows and figures', async () => {
  const data = dataOf(await runDemo({ scenario: 'flaky-network', duration: 5_000, finish: false }))
  const file = await saveJson(data, 'json')
  const { data: again } = await roundTrip(data)
  expect(again.rows).toEqual(data.rows)
  expect(new RecordingReader(again).getStats()).toEqual(new RecordingReader(data).getStats())
  expect(file).toMatchObject({
    format: 'frontcpu-recording',
    version: 1,
    stats: new RecordingReader(data).getStats(),
  })
})

test('a file whose keys were sorted, so that `format` comes last, is read the same', async () => {
  const { events, ...rest } = JSON.parse(VERSION_1)
  const { data } = await open(JSON.stringify({ events, ...rest }, null, 2))
  expect(plain(eventsIn(data))).toEqual(plain(eventsIn((await open(VERSION_1)).data)))
})

test('what looks like a tag in the file of another producer is left as it is', async () => {
  const payload = { $frontcpu: 'bigint', value: '1' }
  const { data } = await open(JSON.stringify([{ eventType: 'note', timestamp: T0, payload }]))
  expect(data.event(0).payload).toEqual(payload)
})

test('a newer version is refused by name, whatever its events look like', async () => {
  const newer = { format: 'frontcpu-recording', version: 2 }
  for (const file of [
    { ...newer, events: [] },
    { events: [[1, 2]], ...newer },
    { ...newer, columns: {} },
  ]) {
    await expect(open(JSON.stringify(file))).rejects.toThrow(/version 2, which is newer/)
  }
})

describe('an export of part of a recording', () => {
  const data = dataOf([
    ...instruction('A', 'save', [T0, 'created'], [T0 + 5, 'optimistic.rolled_back'], [T0 + 9, 'failed']),
    ...instruction('B', 'load', [T0 + 20, 'created'], [T0 + 30, 'committed']),
    { eventType: 'performance.warning', timestamp: T0 + 25 },
  ])
  const exported = async (selection) =>
    (await saveJson(data, 'json', selection)).events.map(
      (event) => `${event.instructionId} ${event.eventType.split('.')[1]}`,
    )

  test.each([
    [{ query: 'rolledback:true' }, ['A created', 'A rolled_back', 'A failed']],
    [{ query: 'event:instruction.created', results: 'events' }, ['A created', 'B created']],
    [{ range: { start: T0 + 22, end: T0 + 26 } }, ['B created', 'B committed']],
    [{ range: { start: T0 + 22, end: T0 + 26 }, results: 'events' }, [' warning']],
    [{ instructionIds: ['B', 'unknown'] }, ['B created', 'B committed']],
    [{ instructionIds: [] }, []],
  ])('%j holds exactly the events of its results', async (selection, expected) => {
    expect(await exported(selection)).toEqual(expected)
  })

  test('tells nothing of the rest in its stats', async () => {
    const { stats } = await saveJson(data, 'json', { query: 'type:load' })
    expect([stats.totalEvents, stats.instructionCounts]).toEqual([2, { load: 1 }])
  })

  test('opens again even if it is empty', async () => {
    expect((await roundTrip(data, { query: 'type:none' })).warnings).toEqual(['The file holds no events.'])
  })

  test('is refused with the cause for a mistake in the query or the format', async () => {
    await expect(save(data, 'json', { query: 'staus:failed' })).rejects.toThrow('Did you mean "status"')
    await expect(save(data, 'xml')).rejects.toThrow('There is no export format "xml"')
  })
})

describe('a long export', () => {
  const manyEvents = () =>
    Array.from({ length: 500 }, (_, n) =>
      instruction(`i${n}`, 'save', [T0 + n, 'created'], [T0 + n + 1, 'committed']),
    ).flat()

  test('can be cancelled', async () => {
    const job = startJob({ signal: AbortSignal.abort(new Error('Cancelled')) })
    await expect(exportFile(dataOf(manyEvents()), 'json', {}, job)).rejects.toThrow('Cancelled')
  })

  test('is whole though the recording wants to evict, and fails clearly if it is cleared', async () => {
    const data = dataOf(manyEvents())
    const file = await exportFile(data, 'json', {}, { pause: async (done) => done < 1 && data.evict(100) })
    expect(JSON.parse(await file.text()).events).toHaveLength(1000)
    await expect(exportFile(data, 'json', {}, { pause: async () => data.clear() })).rejects.toThrow(
      'was cleared',
    )
  })
})

test('a newer version that is written with dots is refused as newer', async () => {
  const file = JSON.stringify({ format: 'frontcpu-recording', version: '2.0.0', events: [] })
  await expect(open(file)).rejects.toThrow('version 2, which is newer')
})
