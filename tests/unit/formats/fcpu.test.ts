import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { afterEach, describe, expect, test } from 'vitest'
import { findingsOf } from '../../../src/checks/finding'
import { exportFile } from '../../../src/formats'
import { indexOfMarker, packPart } from '../../../src/formats/fcpu/parts'
import { LIMITS } from '../../../src/formats/reading/limits'
import { startJob } from '../../../src/model/job'
import { RecordingData } from '../../../src/recording/recording-data'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { Segment } from '../../../src/recording/segment/segment'
import { eventsIn, open, save, T0 } from '../../support/files'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer())
const STATED = { ...LIMITS }
afterEach(() => Object.assign(LIMITS, STATED))

const ODD = {
  big: 10n,
  map: new Map([[1, new Set([new Date(5)])]]),
  half: '\uD83D',
  zero: -0,
  none: undefined,
  error: new TypeError('x'),
}
const demoEvents = await runDemo({ scenario: 'hot-resource', events: 600 })
const demo = dataOf([...demoEvents, { eventType: 'note', timestamp: T0, payload: ODD, extra: 1 }], {
  marks: [{ kind: 'reload', time: T0 }],
  evicted: 3,
  dropped: 2,
})

/** Three segments of ten events each, and where each part begins. */
const three = new RecordingData()
three.table.segments = [0, 1, 2].map((part) => {
  const events = Array.from({ length: 10 }, (_, n) => ({
    eventType: `part-${part}`,
    timestamp: T0 + part * 10 + n,
  }))
  return new Segment(encodeEvents(events)[0])
})
const threeParts = await bytesOf(await save(three, 'fcpu'))
const starts = []
for (let at = 0; at >= 0; at = indexOfMarker(threeParts, at + 1)) starts.push(at)
const partsIn = (data) => [...new Set(eventsIn(data).map(({ eventType }) => Number(eventType.at(-1))))]

test.each([{}, { gzip: true }])('gives back the same events and history (%j)', async (selection) => {
  const { format, data, warnings, simulated } = await open(
    await exportFile(demo, 'fcpu', selection, startJob(), { simulated: true }),
  )
  expect({ format, warnings, simulated }).toEqual({ format: 'fcpu', warnings: [], simulated: true })
  expect(eventsIn(data)).toEqual(eventsIn(demo))
  expect(data.state).toMatchObject({ marks: demo.state.marks, evicted: 3, dropped: 2 })
})

test('of a query holds what the JSON holds, and no text of the rest', async () => {
  const selection = { query: 'type:task.update' }
  const [fcpu, json] = await Promise.all(
    ['fcpu', 'json'].map(async (format) => (await open(await save(demo, format, selection))).data),
  )
  expect(fcpu.rows.length).toBeGreaterThan(0)
  expect(eventsIn(fcpu)).toEqual(eventsIn(json))
  expect(fcpu.table.segments[0].data.text).not.toContain('task.move')
  expect((await open(await save(demo, 'fcpu', { query: 'type:none' }))).warnings).toEqual([
    'The file holds no events.',
  ])
})

test('is at most a tenth of the JSON', async () => {
  expect((await save(demo, 'fcpu')).size).toBeLessThan((await save(demo, 'json')).size / 10)
})

test('of version 1 opens as it was written', async () => {
  const fixture = (name) => open(readFileSync(new URL(`../../fixtures/${name}`, import.meta.url)))
  const [fcpu, json] = await Promise.all([fixture('recording-v1.fcpu'), fixture('recording-v1.json')])
  expect(fcpu.warnings).toEqual([])
  expect(eventsIn(fcpu.data)).toEqual(eventsIn(json.data))
  expect(fcpu.data.state.marks).toEqual(json.data.state.marks)
})

test('is redacted on the way out and on the way in', async () => {
  const data = dataOf(instruction('A', 'pay', [T0, 'created', { iban: 'DE02120300000000202051' }]))
  const redact = { keys: ['iban'] }
  const files = [
    await open(await save(data, 'fcpu'), { redact }),
    await open(await exportFile(data, 'fcpu', {}, startJob(), { redact })),
  ]
  for (const { data } of files) expect(data.table.segments[0].data.text).not.toContain('DE0212')
})

describe('damage', () => {
  test('to any byte of a part costs that part alone, and is shown as a gap', async () => {
    for (let at = starts[2]; at < starts[3]; at += at < starts[2] + 24 ? 1 : 7) {
      const bytes = Buffer.from(threeParts)
      bytes[at] ^= 0x55
      const { data, warnings } = await open(bytes)
      // The gzip header has a few bytes that mean nothing.
      if (warnings.length === 0) expect(partsIn(data)).toEqual([0, 1, 2])
      else {
        expect([partsIn(data), warnings]).toEqual([
          [0, 2],
          ['Skipped part 2 of 3: it is damaged, and its 10 events are lost.'],
        ])
        expect(data.state.marks).toEqual([{ kind: 'gap', time: T0 + 10, events: 10, cause: 'damaged' }])
      }
    }
  })

  test('to the start costs no event', async () => {
    const { data, warnings } = await open(Buffer.from(threeParts).fill(0, 0, 30))
    expect([partsIn(data), warnings]).toEqual([
      [0, 1, 2],
      [expect.stringContaining('start of the file is damaged')],
    ])
  })

  test('by a cut costs what follows it', async () => {
    for (let end = starts[2]; end < starts[3]; end += 5) {
      const { data, warnings } = await open(threeParts.subarray(0, end))
      expect([partsIn(data), warnings]).toEqual([
        [0],
        [expect.stringMatching(/cut off at part 2 of 3.* 20 events/)],
      ])
    }
    await expect(open(threeParts.subarray(0, starts[1] + 30))).rejects.toThrow('no event can be read')
  })

  test('that repeats a part doubles nothing', async () => {
    expect((await open(Buffer.concat([threeParts, threeParts.subarray(starts[3])]))).data.table.length).toBe(
      30,
    )
  })
})

test('a newer version is refused by name', async () => {
  const bytes = Buffer.from(threeParts)
  bytes.writeUInt16LE(2, 8)
  bytes.writeUInt16LE(0xffff - 2, 10)
  await expect(open(bytes)).rejects.toThrow('format version 2, which is newer')
})

test('parts that unpack past the limit are refused, whatever their headers say', async () => {
  const { part } = await packPart({ json: {}, buffer: new ArrayBuffer(1 << 20) })
  LIMITS.fileBytes = 3 << 20
  await expect(open(new Blob(Array(4).fill(part)))).rejects.toThrow('after decompression')
  await expect(open(gzipSync(threeParts), { joinTo: demo })).rejects.toThrow('Only a HAR')
})

test('what would not open again is not exported, and fcpu holds more than JSON', async () => {
  LIMITS.events = 100
  await expect(save(demo, 'json')).rejects.toThrow('would not open again. Export it as fcpu')
  expect((await open(await save(demo, 'fcpu'))).data.table.length).toBe(demo.table.length)
  Object.assign(LIMITS, STATED, { fileBytes: 100_000 })
  await expect(save(demo, 'json')).rejects.toThrow('Export it as fcpu')
})

test('no segment, however wrong and however well packed, makes the reader or the recording fail', async () => {
  const { buffer, text } = dataOf([
    ...demoEvents.slice(0, 40),
    { eventType: 'note', timestamp: T0, payload: ODD, extra: 1 },
  ]).table.segments[0].data
  const edits = fc.array(
    fc.tuple(fc.nat(buffer.byteLength - 1), fc.oneof(fc.nat(255), fc.integer({ min: 232, max: 255 }))),
    { minLength: 1, maxLength: 3 },
  )
  const slips = fc.option(fc.tuple(fc.nat(text.length - 1), fc.constantFrom(...'"[]0,n9-')), { freq: 2 })
  let opened = 0
  const property = fc.asyncProperty(edits, slips, async (changes, slip) => {
    const bytes = new Uint8Array(buffer.slice(0))
    for (const [at, byte] of changes) bytes[at] = byte
    const slipped = slip ? text.slice(0, slip[0]) + slip[1] + text.slice(slip[0] + 1) : text
    const { part } = await packPart({ json: { index: 0, text: slipped }, buffer: bytes.buffer })
    const result = await open(part).catch((error) => void expect(error.name).toBe('ImportError'))
    if (!result) return
    opened++
    findingsOf(result.data)
    for (const format of ['json', 'fcpu'])
      expect((await open(await save(result.data, format))).data.table.length).toBe(41)
    for (const format of ['csv', 'chrome-trace', 'otlp']) await save(result.data, format)
  })
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 150),
    endOnFailure: true,
  })
  expect(opened).toBeGreaterThan(5)
})
