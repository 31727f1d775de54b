// What events share is stored once, as their kind. Nobody may be able to tell.
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { effect, reactive } from 'vue'
import { checksumOf } from '../../../src/recording/segment/checksum'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { phaseEvent } from '../../support/phase-events'
import { recordingOf } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined })
const sizeOf = (events) =>
  encodeEvents(events).reduce((sum, { buffer, text }) => sum + buffer.byteLength + text.length, 0)
const withoutDerived = (stored, given) =>
  stored.map(({ latency, ...event }, index) =>
    given[index].latency === undefined ? event : { ...event, latency },
  )

const odd = fc.constantFrom(
  undefined,
  null,
  true,
  0,
  7,
  -1,
  0.5,
  NaN,
  2 ** 53,
  '',
  'START',
  'x'.repeat(300),
  [1],
  5n,
)
const key = fc.constantFrom(
  'requestId',
  'attempt',
  'edge',
  'spanId',
  'monotonicNs',
  'source',
  'waitNs',
  'extra',
)
const change = fc.record({
  payload: fc.dictionary(key, odd, { maxKeys: 2, noNullPrototype: true }),
  lacks: maybe(key),
  eventId: fc.constantFrom('a-1', 'a-2', 'a-3', 'b-3', 'a-0', 'a-', ''),
  latency: maybe(fc.constantFrom(0, 12.5, NaN, '12', null)),
  metadata: maybe(
    fc.constantFrom(
      { tags: ['network'] },
      { tags: [] },
      { tags: ['a', 1] },
      { tags: 'a' },
      { tags: ['a'], b: 1 },
      {},
      3,
    ),
  ),
  eventType: fc.constantFrom('network.phase', 'network.phase', 'custom'),
})

test('phases, tags, ids and latencies come back as they went in, however they are batched and merged', () => {
  const property = fc.property(
    fc.array(change, { maxLength: 90, size: 'max' }),
    fc.constantFrom(1, 7, 100),
    (changes, size) => {
      const events = changes.map(({ payload, lacks, ...fields }, n) => {
        const event = phaseEvent(n, payload, fields)
        Reflect.deleteProperty(event.payload, lacks)
        return event
      })
      const recording = recordingOf([])
      for (let from = 0; from < events.length; from += size)
        recording.ingestBatch(events.slice(from, from + size))
      const stored = recording.query()
      expect(withoutDerived(stored, events)).toEqual(events)
      expect(stored.map(({ payload }) => Object.entries(payload))).toEqual(
        events.map(({ payload }) => Object.entries(payload)),
      )
      const inRange = ({ latency }) => typeof latency === 'number' && latency >= 0.25 && latency <= 20
      const found = recording.query({ minLatency: 0.25, maxLatency: 20 })
      expect(found.filter(({ latency }) => typeof latency === 'number')).toEqual(stored.filter(inRange))
    },
  )
  fc.assert(property, { seed: 5, numRuns: 60 })
})

test("the demo's events come back as they went in, at under 35 bytes each", async () => {
  const events = await runDemo({ scenario: 'flaky-network', events: 16_000 })
  const byTime = events.toSorted((a, b) => a.timestamp - b.timestamp)
  expect(withoutDerived(recordingOf(events).query(), byTime)).toEqual(byTime)
  const numbered = events.map((event, index) => ({ ...event, eventId: `e-${index + 1}` }))
  expect(sizeOf(numbered) / events.length).toBeLessThan(35)
})

test('tags, origins and clocks that never recur are kept too, and make no kind each', () => {
  const events = Array.from({ length: 4_000 }, (_, n) =>
    phaseEvent(n, { originKey: `https://${n}.test`, monotonicNs: n }, { metadata: { tags: [`user:${n}`] } }),
  )
  expect(withoutDerived(recordingOf(events).query(), events)).toEqual(events)
  expect(sizeOf(events) / events.length).toBeLessThan(110)
})

test.each([
  ['a key', { keys: ['originKey', 'tags'] }],
  ['a pattern', { patterns: [/acme/] }],
])('a rule that names %s reaches into kinds', (_, redact) => {
  const events = [0, 2].map((n) =>
    phaseEvent(n, { originKey: 'https://acme.test' }, { metadata: { tags: ['acme'] } }),
  )
  expect(encodeEvents(events)[0].text).toContain('acme')
  expect(encodeEvents(events, { redact })[0].text).not.toContain('acme')
  expect(recordingOf(events, { redact }).query()[1].payload.phase).toBe('READ')
})

test('a secret in a phase or a tag is redacted', () => {
  const event = phaseEvent(
    0,
    { originKey: 'https://me:hunter2@a.test', token: 'hunter2' },
    { metadata: { tags: ['?token=hunter2'] } },
  )
  expect(encodeEvents([event, phaseEvent(1, { error: 'Bearer hunter2' })])[0].text).not.toContain('hunter2')
})

test('changing an event that was read, or tags that were given, changes no other', () => {
  const metadata = { tags: ['first'] }
  const events = [0, 2].map((n) => ({
    ...phaseEvent(n),
    get metadata() {
      metadata.tags[0] = n ? 'second' : 'first'
      return metadata
    },
  }))
  const recording = recordingOf(events)
  const [read] = recording.query()
  read.metadata.tags.push('mine')
  read.payload.phase = 'mine'
  expect(recording.query()).toMatchObject([
    { metadata: { tags: ['first'] }, payload: { phase: 'READ' } },
    { metadata: { tags: ['second'] }, payload: { phase: 'READ' } },
  ])
})

test('reactive phases and tags subscribe no effect', () => {
  const { payload, metadata } = reactive(phaseEvent(0))
  let runs = 0
  effect(() => void (runs++, encodeEvents([phaseEvent(0, {}, { payload, metadata })])))
  payload.phase = 'SEND'
  metadata.tags.push('more')
  expect(runs).toBe(1)
})

test('metadata or a phase that is an array, which may be huge, is not asked for its keys', () => {
  const ownKeys = vi.fn(() => ['length'])
  const list = new Proxy([], { ownKeys })
  encodeEvents([phaseEvent(0, {}, { payload: list, metadata: list })])
  expect(ownKeys).not.toHaveBeenCalled()
})

test('long texts that differ in one character stay apart', () => {
  const texts = Array.from({ length: 400 }, (_, at) => `${'a'.repeat(at)}b${'a'.repeat(399 - at)}`)
  const payload = [...texts, ...texts].slice(0, 450)
  expect(recordingOf([{ eventType: 'a', timestamp: 1, payload }]).query()[0].payload).toEqual(payload)
})

test('a change to any one byte or character of a segment changes its checksum', () => {
  const [{ buffer, text }] = encodeEvents([phaseEvent(0), phaseEvent(1, { error: '你好!' })])
  const sums = [checksumOf({ buffer, text })]
  for (let at = 0; at < text.length; at++) {
    const changed = text.slice(0, at) + String.fromCharCode(text.charCodeAt(at) ^ 0x100) + text.slice(at + 1)
    sums.push(checksumOf({ buffer, text: changed }))
  }
  for (let at = 0; at < buffer.byteLength; at++) {
    const bytes = new Uint8Array(buffer.slice(0))
    bytes[at] ^= 4
    sums.push(checksumOf({ buffer: bytes.buffer, text }))
  }
  expect(sums.lastIndexOf(sums[0])).toBe(0)
})
