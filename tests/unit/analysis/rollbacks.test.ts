import { expect, test } from 'vitest'
import { optimisticChangeOf } from '../../../src/analysis/rollbacks/optimistic-change'
import { rollbackList, rollbackSummary } from '../../../src/analysis/rollbacks/rollback-summary'
import { optimistic } from '../../support/panels'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

function changeOf(events, limit = undefined) {
  const data = dataOf(events)
  return optimisticChangeOf(data, data.rows[0], limit)
}
const fieldsOf = (before, shown) =>
  changeOf(optimistic('A', 'edit', 0, { error: 'HTTP 500', before, shown })).fields.map(
    (field) => `${field.path}: ${field.before} → ${field.shown} → ${field.after}`,
  )

test('rollbacks are counted by type and reason, with the time that each wrong value was shown', () => {
  const data = dataOf([
    ...optimistic('A', 'move', 0, { error: 'HTTP 409', lasts: 100 }),
    ...optimistic('B', 'move', 10, { error: 'HTTP 409', lasts: 300 }),
    ...optimistic('C', 'move', 20, { error: 'timed out', lasts: 900 }),
    ...optimistic('D', 'move', 30),
    ...optimistic('E', '__proto__', 40),
  ])
  const summary = rollbackSummary(data, {})
  expect(summary).toMatchObject({
    applied: 5,
    rollbacks: 3,
    wrongFor: { p50: 300, max: 900 },
    example: { instructionId: 'B' },
  })
  expect(summary.types).toEqual([
    {
      type: 'move',
      applied: 4,
      rollbacks: 3,
      reasons: [
        { reason: 'conflict', count: 2 },
        { reason: 'timeout', count: 1 },
      ],
    },
    { type: '__proto__', applied: 1, rollbacks: 0, reasons: [] },
  ])
  expect(summary.overTime.buckets.reduce((sum, { applied }) => sum + applied, 0)).toBe(5)

  const ids = (args) =>
    rollbackList(data, { offset: 0, limit: 9, ...args }).rows.map((row) => row.instructionId)
  expect(ids({})).toEqual(['C', 'B', 'A'])
  expect(ids({ reason: 'conflict', order: 'longest' })).toEqual(['B', 'A'])
  expect(ids({ range: { start: 0, end: 200 }, asOfRangeEnd: true })).toEqual(['A'])
})

test('in rollback-storm moves are refused with 409, and the card goes back to its column', async () => {
  const { types, example } = rollbackSummary(dataOf(await runDemo({ scenario: 'rollback-storm' })), {})
  expect([types[0].type, types[0].reasons[0].reason]).toEqual(['task.move', 'conflict'])
  const [{ path, before, shown, after }] = example.change.fields
  expect(path).toBe('column')
  expect(shown).not.toBe(before)
  expect(after).toBe(before)
})

test.each([
  ['only what changed', { a: 1, b: { c: 2, d: 3 } }, { a: 1, b: { c: 5, d: 3 } }, ['b.c: 2 → 5 → 2']],
  ['a plain value', 2, 3, [': 2 → 3 → 2']],
  ['an added field', {}, { tag: 'x' }, ['tag: null → "x" → null']],
  ['a new record', null, { id: 1 }, [': null → {id: 1} → null']],
  [
    'an insert as one change',
    [{ id: 2 }, { id: 3 }],
    [{ id: 1 }, { id: 2 }, { id: 3 }],
    ['[id=1]: null → {id: 1} → null'],
  ],
  [
    'a reordering',
    [{ id: 1 }, { id: 2 }],
    [{ id: 2 }, { id: 1 }],
    [': [{id: 1}, {id: 2}] → [{id: 2}, {id: 1}] → [{id: 1}, {id: 2}]'],
  ],
  ['Maps and BigInts', new Map([['n', 1n]]), new Map([['n', 2n]]), ['n: 1n → 2n → 1n']],
  ['a number from its text', { n: 1 }, { n: '1' }, ['n: 1 → "1" → 1']],
  ['nothing for equal dates', { at: new Date(5) }, { at: new Date(5) }, []],
  [
    'a key named __proto__',
    JSON.parse('{"__proto__":1}'),
    JSON.parse('{"__proto__":2}'),
    ['__proto__: 1 → 2 → 1'],
  ],
])('the diff shows %s', (_, before, shown, expected) => {
  expect(fieldsOf(before, shown)).toEqual(expected)
})

test('a large change is cut, and says by how much', () => {
  const values = (text) => Array.from({ length: 500 }, () => text.repeat(300))
  const change = changeOf(
    optimistic('A', 'edit', 0, { error: 'no', before: values('a'), shown: values('b') }),
    10,
  )
  expect([change.fields.length, change.omittedFields]).toEqual([10, 490])
  expect(change.fields[0].shown.length).toBeLessThan(200)
})

test('with only a snapshot, the values shown and restored are unknown; a patch tells the first', () => {
  const story = (changes) =>
    instruction(
      'A',
      'edit',
      [0, 'created'],
      [1, 'optimistic.applied', { snapshot: { n: 2 }, changes }],
      [9, 'optimistic.rolled_back', { snapshot: { n: 2 } }],
    )
  expect(changeOf(story({}))).toMatchObject({
    wrongFor: 8,
    shownRecorded: false,
    fields: [{ path: 'n', before: '2', shown: undefined, after: undefined }],
  })
  expect(changeOf(story({ n: 3 })).fields).toEqual([{ path: 'n', before: '2', shown: '3', after: undefined }])
})
