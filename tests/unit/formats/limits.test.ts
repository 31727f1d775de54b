import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { LIMITS } from '../../../src/formats/reading/limits'
import { EventEncoder } from '../../../src/recording/segment/event-encoder'
import { eventsIn, harEntry, harOf, open, save, saveJson } from '../../support/files'
import { dataOf } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const MB = 1024 * 1024
const eventWith = (payload) => `{"eventType":"note","timestamp":1,"payload":${payload}}`
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

const STATED = { ...LIMITS }
afterEach(() => {
  Object.assign(LIMITS, STATED)
  vi.restoreAllMocks()
})

test('an event may nest 200 deep, and no deeper', async () => {
  const { data } = await open(eventWith(nested(199)))
  expect(eventsIn((await open(await save(data, 'json'))).data)).toEqual(eventsIn(data))
  for (const file of [
    `\n${eventWith(nested(200))}`,
    `\n${nested(100_000)}`,
    `\n${'{"a":'.repeat(100_000)}`,
  ]) {
    await expect(open(file)).rejects.toThrow('nesting limit of 200 levels deep (line 2)')
  }
})

test('an event may take 16 MB, counted in bytes, and no more', async () => {
  const { data } = await open(eventWith(`"${'x'.repeat(15 * MB)}"`))
  expect(data.event(0).payload).toHaveLength(15 * MB)
  for (const file of [`[${eventWith(`"${'x'.repeat(17 * MB)}"`)}]`, eventWith(`"${'任'.repeat(6 * MB)}"`)]) {
    await expect(open(file)).rejects.toThrow('16 MB for one event')
  }
})

test('a HAR with a larger body opens, since bodies are not kept', async () => {
  const { data } = await open(
    harOf(harEntry({ response: { status: 200, content: { text: 'x'.repeat(17 * MB) } } })),
  )
  expect(data.table.segments[0].size).toBeLessThan(10_000)
})

test('a long body counts against its entry, but is never held whole', async () => {
  Object.assign(LIMITS, { eventBytes: MB / 4, heldBytes: 3 * MB, entryBytes: 8 * MB })
  const withContent = (content) => open(harOf(harEntry({ response: { status: 200, content } }), harEntry()))
  const { data, warnings } = await withContent({ text: '"\\\x01é'.repeat(MB / 2) })
  expect([data.rows.length, warnings]).toEqual([2, []])
  await expect(withContent({ text: 'x'.repeat(9 * MB) })).rejects.toThrow('for one HAR entry')
  await expect(withContent({ parts: Array(6000).fill('x'.repeat(1000)) })).rejects.toThrow(
    'not counting its bodies',
  )
})

test('a file over 1 GB is refused unread', async () => {
  const megabyte = new Blob([new Uint8Array(MB)])
  await expect(open(new Blob(Array(1025).fill(megabyte)))).rejects.toThrow(
    'limit of 1 GB after decompression',
  )
})

// The next two lower the limit to stay quick.
test('a gzip that unpacks past the limit is refused', async () => {
  LIMITS.fileBytes = 2 * MB
  const file = `${eventWith(`"${'x'.repeat(10_000)}"`)}\n`.repeat(300)
  await expect(open(gzipSync(file))).rejects.toThrow('after decompression')
})

test('one event too many is refused before most of them are imported', async () => {
  LIMITS.events = 5_000
  const line = `${eventWith(`"${'x'.repeat(2_000)}"`)}\n`
  expect((await open(line.repeat(5_000))).data.table.length).toBe(5_000)
  const stored = vi.spyOn(EventEncoder.prototype, 'add')
  await expect(open(line.repeat(5_001))).rejects.toThrow('limit of 2,000,000 events')
  expect(stored.mock.calls.length).toBeLessThan(2_500)
})

/** Either a refusal of our own, or a recording that is whole: every export of it can be made and read. */
async function expectRefusedOrWhole(content) {
  const result = await open(content).catch((error) => {
    if (error.name !== 'ImportError') throw error
  })
  if (!result) return
  const { data } = result
  await saveJson(data, 'chrome-trace')
  if (data.rows.some(({ requests }) => requests.length > 0)) await open(await save(data, 'har'))
  await open(await save(data, 'otlp'))
  await save(data, 'csv')
  for (const format of ['json', 'fcpu'])
    expect((await open(await save(data, format))).data.table.length).toBe(data.table.length)
}

const demo = dataOf(await runDemo({ scenario: 'hot-resource', events: 40 }))
const SEEDS = [
  await (await save(demo, 'json')).text(),
  await (await save(demo, 'har')).text(),
  await (await save(demo, 'otlp')).text(),
  JSON.stringify({ events: eventsIn(demo).slice(0, 40), exportTime: 1 }, null, 1),
  eventsIn(demo)
    .slice(0, 40)
    .map((event) => JSON.stringify(event))
    .join('\n'),
]
const FUZZ = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 70),
  endOnFailure: true,
}

test('no damage to the bytes of a file makes an import hang, crash or half succeed', async () => {
  const scrap = fc.constantFrom(
    '',
    '"',
    '\\',
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    '\n',
    '\0',
    'null',
    '"events":[',
    '"log":{',
    '1e999',
  )
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(30), scrap), { minLength: 1, maxLength: 8 })
  const wrap = fc.constantFrom(
    (text) => text,
    (text) => gzipSync(text),
    (text) => JSON.stringify(text),
  )
  const property = fc.asyncProperty(
    fc.constantFrom(...SEEDS),
    edits,
    wrap,
    fc.option(fc.nat()),
    async (seed, changes, wrapped, cut) => {
      const text = changes.reduce(
        (text, [at, length, scrap]) =>
          text.slice(0, at % text.length) + scrap + text.slice((at % text.length) + length),
        seed,
      )
      const bytes = Buffer.from(wrapped(text))
      await expectRefusedOrWhole(cut % 3 === 1 ? bytes.subarray(0, cut % bytes.length) : bytes)
    },
  )
  await fc.assert(property, FUZZ)
})

test('nor does any value in the wrong place', async () => {
  const odd = fc.constantFrom(
    null,
    -1,
    1e300,
    -1e15,
    '',
    '__proto__',
    'http://[',
    [],
    [null],
    [{ toString: 1 }],
    { toString: 1 },
    { message: {} },
    { $frontcpu: 'bigint', value: '1' },
    { $frontcpu: 'map', value: [[]] },
    { $frontcpu: 'error', value: { name: 1, message: { toString: 1 } } },
  )
  const property = fc.asyncProperty(
    fc.constantFrom(...SEEDS.slice(0, 4)),
    fc.integer({ min: 7, max: 60 }),
    fc.infiniteStream(odd),
    async (seed, every, values) => {
      let count = 0
      const file = JSON.stringify(JSON.parse(seed), (_, value) =>
        ++count % every === 0 ? values.next().value : value,
      )
      await expectRefusedOrWhole(file)
    },
  )
  await fc.assert(property, FUZZ)
})
