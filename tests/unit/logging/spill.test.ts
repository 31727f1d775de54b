import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { readSpills, writeSpill } from '../../../src/logging/client/spill'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { fakeLocalStorage } from './support'

afterEach(() => vi.unstubAllGlobals())

const pageOf = (id) => ({ id, startedAt: 1, recording: 'r', title: 'App', since: 0 })
const batchesOf = (texts) =>
  texts.map((payload, offset) => ({
    offset,
    time: 5,
    segment: encodeEvents([{ eventType: 'a', payload }])[0],
  }))
const offsets = ({ batches }) => batches.map(({ offset }) => offset)
const plain = ({ segment, ...rest }) => ({
  ...rest,
  text: segment.text,
  bytes: [...new Uint8Array(segment.buffer)],
})

test('any batch comes back bit for bit, lone surrogates included', () => {
  const text = fc.array(fc.nat(0xffff)).map((codes) => String.fromCharCode(...codes))
  const roundTrip = fc.property(fc.array(fc.array(text), { minLength: 1, maxLength: 3 }), (payloads) => {
    vi.stubGlobal('localStorage', fakeLocalStorage())
    const batches = batchesOf(payloads)
    writeSpill(pageOf('a'), batches, batches.length)
    expect(readSpills('next')[0].batches.slice(0, -1).map(plain)).toEqual(batches.map(plain))
  })
  fc.assert(roundTrip, { seed: 2 })
})

test('all tabs together take at most 2 MB', () => {
  vi.stubGlobal('localStorage', fakeLocalStorage())
  for (const id of 'abc') writeSpill(pageOf(id), batchesOf(Array(70).fill('x'.repeat(15_000))), 70)
  expect(Object.entries(localStorage).flat().join('').length * 2).toBeLessThanOrEqual(2_000_000)
  expect(readSpills('next').map((spill) => offsets(spill).at(-1))).toEqual([70, 70, 70])
})

test('where the app has left little room, what fits is kept, with the count of the rest', () => {
  vi.stubGlobal('localStorage', fakeLocalStorage({}, 2_000))
  writeSpill(pageOf('a'), batchesOf(Array(8).fill('x'.repeat(1000))), 8)
  expect(readSpills('next').map(offsets)).toEqual([[0, 1, 8]])
})

test("junk is removed, a damaged batch is left out, and a newer release's spill is left alone", () => {
  vi.stubGlobal(
    'localStorage',
    fakeLocalStorage({ 'frontcpu.spill.x': '{', 'frontcpu.spill.y': '{"version":99}', app: '{' }),
  )
  writeSpill(pageOf('a'), batchesOf(['one', 'two']), 2)
  const stored = JSON.parse(localStorage['frontcpu.spill.a'])
  stored.batches[0][2] = stored.batches[0][2].replace(/.(?=.{9}$)/, '龍')
  localStorage['frontcpu.spill.a'] = JSON.stringify(stored)
  expect(readSpills('next').map(offsets)).toEqual([[1, 2]])
  expect(Object.keys(localStorage)).toEqual(['frontcpu.spill.y', 'app', 'frontcpu.spill.a'])
})
