import { expect, test } from 'vitest'
import { MEASURED, measuredFrom, startedInBucket } from '../../../src/components/performance/queries'
import { diagnoseSlow } from '../../../src/analysis/performance/bottleneck'
import { performanceReport } from '../../../src/analysis/performance/performance-report'
import { selectInstructions } from '../../../src/query/select-instructions'
import { bucketRange } from '../../../src/ui/time-axis'
import { harEntry, harOf, open, T0 } from '../../support/files'
import { plainInstructions } from '../../support/instructions'
import { dataOf, instruction } from '../../support/recording'
import { fetched } from '../../support/watched-requests'

test('the p95 is blamed on the stages of the tail, not on those of the average', () => {
  const saves = Array.from({ length: 100 }, (_, n) => {
    const [start, wait] = [T0 + n * 2_000, n % 15 === 0 ? 1_000 : 0]
    return instruction(
      `save-${n}`,
      'save',
      [start, 'created'],
      [start, 'issued'],
      [start + wait, 'executing'],
      [start + wait + 100, 'committed'],
    )
  })
  const { tail, types } = performanceReport(dataOf(saves.flat()), {})
  expect(types[0].stages).toMatchObject({ SCH: 70, EX: 100 })
  expect(tail).toMatchObject({ type: 'save', p95: 1_100, stages: { SCH: 1_000, EX: 100 } })
})

test('one slow call and one failing call are listed among hundreds of commoner types', async () => {
  const modules = Array.from({ length: 460 }, (_, n) =>
    harEntry({ url: `http://app.test/src/part${n >> 1}.js`, at: n }),
  )
  const slow = harEntry({ url: 'http://app.test/api/report', at: 500, time: 9_000 })
  const failing = harEntry({ url: 'http://app.test/api/save', at: 600, time: 1, status: 500 })
  const { tail, types, typeCount } = performanceReport(
    (await open(harOf(...modules, slow, failing))).data,
    {},
  )
  expect([tail.type, tail.p95, typeCount]).toEqual(['GET /api/report', 9_000, 232])
  expect(types.map(({ type }) => type)).toEqual(expect.arrayContaining(['GET /api/report', 'GET /api/save']))
})

test('each density cell, count and percentile lists exactly what it counted', () => {
  // They start on the edges of buckets, and last into later ones.
  const shape = (n) => ({ takes: 10.25 + n * 7.1, outcome: ['committed', 'failed', 'cancelled'][n % 3] })
  const data = dataOf(plainInstructions(240, { every: 250, shape }).slice(1))
  const { density, buckets, types } = performanceReport(data, {})
  const found = (query) => selectInstructions(data, { query }).length
  const [{ counts }] = density
  expect(counts.map((_, bucket) => found(startedInBucket(bucketRange(buckets, bucket))))).toEqual(counts)
  expect([found(MEASURED), found(measuredFrom(types[0].p95))]).toEqual([159, 8])
  expect(types[0].count).toBe(159)
})

test.each([
  ['provoked', { provoked: 900, phases: [['TTFB', 0, 100]] }, /provoking added/],
  [
    'mainThread',
    {
      phases: [
        ['TTFB', 0, 100],
        ['DISPATCH', 100, 1_000],
      ],
    },
    /main thread/,
  ],
])('an action whose request was held (%s) does not blame the network', (cause, options, advice) => {
  const data = dataOf([
    ...instruction(
      'load',
      'cart.load',
      [T0, 'created', { kind: 'action' }],
      [T0, 'executing'],
      [T0 + 1_001, 'committed'],
    ),
    ...fetched('cart', { takes: 1_000, parentId: 'load', ...options }),
  ])
  const { tail } = performanceReport(data, {})
  expect([tail.type, tail[cause]]).toEqual(['cart.load', 900 / 1_001])
  expect(tail.network).toEqual({ phase: 'TTFB', share: 100 / 1_001 })
  for (const id of ['load', 'cart'])
    expect(diagnoseSlow(data, id).suggestions).toEqual([expect.stringMatching(advice)])
})

test('a chart that is cut to ten types has the one that the headline blames', () => {
  const common = plainInstructions(240, { shape: (n) => ({ type: `type${n % 12}`, takes: 100 }) })
  const slow = plainInstructions(1, { first: 240, shape: () => ({ type: 'export', takes: 500 }) })
  const { tail, density, cutFrom } = performanceReport(dataOf([...common, ...slow]), {})
  expect([tail.type, density.length, density.at(-1).type, cutFrom.density]).toEqual([
    'export',
    10,
    'export',
    13,
  ])
})
