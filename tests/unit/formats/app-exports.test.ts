// The fixture is a recording of a dozen pages of the gallery, made under the plugin.
import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { findingsOf } from '../../../src/checks/finding'
import { eventsIn, open, save, saveJson } from '../../support/files'
import { readByChrome, validHarEntries } from '../../support/readers'

const { data, warnings } = await open(
  readFileSync(new URL('../../fixtures/gallery-v1.fcpu', import.meta.url)),
)
const again = async (format, selection) => (await open(await save(data, format, selection))).data
const byStart = data.rows.toSorted((a, b) => a.start - b.start)
const kindsIn = (recording) => findingsOf(recording).map(({ kind }) => kind)
const writesOf = (recording) => recording.app.writes.map(({ place }) => place.name).sort()

test('the recording has each thing that an ordinary app gives', () => {
  expect(warnings).toEqual([])
  expect(new Set(data.rows.map(({ kind }) => kind))).toEqual(
    new Set(['request', 'action', 'query', 'mutation', 'message']),
  )
  expect([data.table.length, data.rows.length]).toEqual([1_342, 75])
  expect(kindsIn(data)).toEqual(
    expect.arrayContaining(['stale-write', 'double-submit', 'n-plus-one', 'waterfall']),
  )
})

test.each(['fcpu', 'json'])('%s gives back every event and finding', async (format) => {
  const back = await again(format)
  expect(eventsIn(back)).toEqual(eventsIn(data))
  expect(findingsOf(back)).toEqual(findingsOf(data))
})

test.each(['fcpu', 'json'])(
  '%s of a query keeps the roots and writes that its finding rests on',
  async (format) => {
    const races = (recording) => findingsOf(recording).filter(({ resource }) => resource === 'results')
    expect(races(data)).toHaveLength(2)
    expect(races(await again(format, { query: 'url:*fruits*' }))).toEqual(races(data))
  },
)

test('CSV has the kind, parent and root of each instruction', async () => {
  const lines = parse(await (await save(data, 'csv')).text(), { columns: true, bom: true })
  expect(
    lines.map(({ instructionId, kind, parentId, rootId }) => [instructionId, kind, parentId, rootId]),
  ).toEqual(byStart.map(({ id, kind, parentId, rootId }) => [id, kind, parentId ?? '', rootId ?? '']))
})

test('a HAR has every request and message, and the faults that need no more', async () => {
  const entries = await validHarEntries(data)
  expect(entries.flatMap((entry) => entry._instructionId ?? [])).toEqual(
    byStart.filter(({ kind }) => kind === 'request').map(({ id }) => id),
  )
  const back = await again('har')
  const factsOf = (rows) => rows.map(({ type, status }) => `${type} ${status}`).sort()
  expect(factsOf(back.rows)).toEqual(
    factsOf(data.rows.filter(({ kind }) => kind === 'request' || kind === 'message')),
  )
  expect(kindsIn(back)).toEqual(expect.arrayContaining(['double-submit', 'n-plus-one']))
  expect(kindsIn(data)).toEqual(expect.arrayContaining(kindsIn(back)))
})

test("Chrome's parser finds every root, instruction and write in a trace, and no stage", async () => {
  const { traceEvents, slices } = await readByChrome(data)
  const having = (key) => slices.filter(({ args }) => args[key] !== undefined)
  expect(slices).toHaveLength(traceEvents.filter(({ ph }) => ph === 'X' || ph === 'I').length)
  expect(having('frontcpu.root.kind')).toHaveLength(data.app.roots.length)
  expect(having('frontcpu.instruction.id')).toHaveLength(data.rows.length)
  expect(
    having('frontcpu.place')
      .map(({ args }) => args['frontcpu.place'])
      .sort(),
  ).toEqual(writesOf(data))
  expect(having('frontcpu.stage')).toEqual([])
  expect(having('frontcpu.phase').filter(({ dur }) => dur === 0)).toEqual([])
})

test('in OTLP each instruction hangs under its parent or its root, and writes are events', async () => {
  const { spans } = (await saveJson(data, 'otlp')).resourceSpans[0].scopeSpans[0]
  const textOf = (holder, name) =>
    holder?.attributes.find(({ key }) => key === `frontcpu.${name}`)?.value.stringValue
  const byId = new Map(spans.map((span) => [span.spanId, span]))
  for (const row of data.rows) {
    const span = spans.find((one) => textOf(one, 'instruction.id') === row.id)
    const parent = byId.get(span.parentSpanId)
    expect([parent.traceId, textOf(parent, 'instruction.id') ?? textOf(parent, 'root.id')]).toEqual([
      span.traceId,
      row.parentId ?? row.rootId,
    ])
  }
  const places = spans.flatMap(({ events = [] }) => events.flatMap((event) => textOf(event, 'place') ?? []))
  expect(places.sort()).toEqual(writesOf(data))
})

test('OTLP comes back with the same kinds, parents and latencies, and with no new finding', async () => {
  const back = await again('otlp')
  const factsOf = ({ rows }) =>
    Object.fromEntries(
      rows.map(({ id, type, kind, parentId, status, start, end }) => [
        id,
        [type, kind, parentId, status, (end - start).toFixed(2)],
      ]),
    )
  expect(factsOf(back)).toEqual(factsOf(data))
  expect(kindsIn(data)).toEqual(expect.arrayContaining(kindsIn(back)))
})
