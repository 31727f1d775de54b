import { expect, test } from 'vitest'
import { writeDifference } from '../../../src/hunt/replay/outcome'

function put(step, path, body) {
  const request = { method: 'PUT', url: `http://app.test${path}`, headers: {}, body: JSON.stringify(body) }
  return { request, step, key: path + request.body, isWrite: true }
}

/** What is missed of `first` when a hurried run sends only `second`. */
const lostOf = (first, second) =>
  writeDifference({ writes: [first, second] }, { writes: [second] }, { lines: [], targets: new Set() })
    .missing

test('an autosave that Save called off is not lost, since Save sent its text', () => {
  expect(lostOf(put(1, '/draft', { text: 'tea' }), put(2, '/entry', { text: 'tea', live: true }))).toEqual([])
})

test.each([
  ['the later write lacks its text', put(2, '/entry', { live: true })],
  ['the later write gives the same text to another record', put(2, '/notes/2', { text: 'tea' })],
])('a save that was never sent is lost when %s', (_, second) => {
  const first = put(1, '/notes/1', { text: 'tea' })
  expect(lostOf(first, second)).toEqual([first])
})
