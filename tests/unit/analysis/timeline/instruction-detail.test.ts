import { expect, test } from 'vitest'
import { instructionDetail, instructionEvent } from '../../../../src/analysis/instruction/instruction-detail'
import { valueTree } from '../../../../src/analysis/instruction/value-tree'
import { dataOf, instruction } from '../../../support/recording'

const lines = (node) => node.children.map(({ key, kind, text }) => `${key} ${kind} ${text}`)

test('a payload keeps its types, and markers are told from text', () => {
  const payload = {
    big: 10n,
    map: new Map([['a', 1]]),
    set: new Set([1]),
    at: new Date(0),
    text: '[draft]',
    token: 'x',
  }
  Object.assign(payload, {
    error: Object.assign(new Error('no'), { name: 'HttpError', status: 409 }),
    self: payload,
  })
  const [tree] = instructionDetail(dataOf(instruction('A', 'a', [0, 'created', { payload }])), {
    id: 'A',
  }).values
  expect(lines(tree)).toEqual([
    'big number 10n',
    'map collection Map(1)',
    'set collection Set(1)',
    'at date 1970-01-01T00:00:00.000Z',
    'text string "[draft]"',
    'token marker [redacted]',
    'error error HttpError: no',
    'self marker [Circular]',
  ])
  expect(lines(tree.children[6])).toContain('status number 409')
})

test('a huge value is cut, says by how much, and leaves room for its neighbours', () => {
  const [huge, small] = valueTree({ huge: new Array(400_000).fill(0), small: { a: 1 } }).children
  expect([huge.text, huge.children.length + huge.more, lines(small)]).toEqual([
    'Array(400000)',
    400_000,
    ['a number 1'],
  ])
  expect(huge.children.length).toBeLessThanOrEqual(2000)
})

test('of thousands of events the first and the last are listed, and any can be opened', () => {
  const noise = Array.from({ length: 5000 }, (_, at) => [at + 1, 'app.tick', { at }])
  const data = dataOf(instruction('A', 'a', [0, 'created'], ...noise, [6000, 'committed']))
  const { steps, eventCount } = instructionDetail(data, { id: 'A' })
  expect([eventCount, steps.length, steps.at(-1).index]).toEqual([5002, 400, 5001])
  expect(lines(instructionEvent(data, { id: 'A', index: 3 })[0])).toEqual(['at number 2'])
})

test('a stage that no event opened is not reported as taking no time', () => {
  const data = dataOf(instruction('A', 'a', [0, 'created'], [0, 'executing'], [9, 'committed']))
  expect(instructionDetail(data, { id: 'A' }).stagesSeen).toEqual(['IF', 'EX'])
})

test('an unknown id has no detail', () => {
  expect(instructionDetail(dataOf([]), { id: '__proto__' })).toBeNull()
})

test('state changes say how sure they are, and name the other possible owners', () => {
  const changed = (path, before, after) => ({ before: { [path]: before }, after: { [path]: after } })
  const report = {
    changes: changed('tasks.0.done', false, true),
    inferred: true,
    uncertainChanges: changed('saved', 0, 1),
    possibleOwners: ['A', 'B', 'evicted'],
    changesIncomplete: true,
  }
  const data = dataOf([
    ...instruction('A', 'tasks.save', [0, 'created'], [5, 'failed', report]),
    ...instruction('B', 'tasks.load', [1, 'created'], [6, 'committed']),
    ...instruction('R', 'GET /tasks', [2, 'created', { possibleOwners: ['B'] }]),
  ])
  const load = { id: 'B', type: 'tasks.load' }
  expect(instructionDetail(data, { id: 'A' }).stateChanges).toEqual({
    own: { fields: [{ path: 'tasks.0.done', before: 'false', after: 'true' }], omitted: 0 },
    inferred: true,
    uncertain: { fields: [{ path: 'saved', before: '0', after: '1' }], omitted: 0 },
    otherOwners: [load, { id: 'evicted', type: '' }],
    incomplete: true,
  })
  expect(instructionDetail(data, { id: 'B' }).stateChanges).toBeNull()
  expect(instructionDetail(data, { id: 'R' }).possibleOwners).toEqual([load])
})
