import { expect, test } from 'vitest'
import { findingsOf, skippedChecksOf } from '../../../src/checks/finding'
import { dataOf } from '../../support/recording'

const proof = {
  kind: 'race',
  severity: 'error',
  way: 'late',
  summary: 'If the reply to GET /orders?page=2 comes late, page 3 shows the rows of page 2.',
  request: 'GET /orders?page=2',
  steps: ['Open /', 'Press Next', 'Press Next'],
  changed: { step: 1, until: 2 },
  patient: [{ text: 'Page 3' }, { text: '  Order 21', differs: true }],
  hurried: [{ text: 'Page 3' }, { text: '  Order 11', differs: true }],
  lines: [{ file: 'src/Orders.vue', line: 12, column: 3 }],
}
const holding = (...payloads) =>
  dataOf(payloads.map((payload) => ({ eventType: 'hunt.proved', timestamp: 5, payload })))

test('a proof is a finding with its line, its steps and what differs', () => {
  expect(findingsOf(holding(proof))).toMatchObject([
    {
      kind: 'race',
      severity: 'error',
      summary: proof.summary,
      callSource: proof.lines[0],
      rootIds: [],
      evidence: [
        '1. Open /',
        '2. Press Next',
        '3. Press Next',
        'Only when patient: Order 21',
        'Only when hurried: Order 11',
      ],
    },
  ])
})

test('a proof keeps its own severity under a kind that watching also finds', () => {
  const data = holding({ ...proof, kind: 'double-submit', severity: 'warning', way: 'twice' })
  expect(findingsOf(data)).toMatchObject([{ kind: 'double-submit', severity: 'warning' }])
})

test('an event that is no proof gives nothing, and no hunt is listed as a check that could not run', () => {
  const data = holding({ ...proof, steps: 3 }, null)
  expect(findingsOf(data)).toEqual([])
  expect(skippedChecksOf(data).map(({ kind }) => kind)).not.toContain('race')
})
