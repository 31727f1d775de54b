import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { choicesOf } from '../../../../src/analysis/what-if/choices'
import { predict } from '../../../../src/analysis/what-if/predict'
import { startJob } from '../../../../src/model/job'
import { harEntry, harOf, open, T0 } from '../../../support/files'
import { dataOf, instruction } from '../../../support/recording'
import { fetched } from '../../../support/watched-requests'

const choices = (data) => choicesOf(data, {}, startJob())
const whatIf = (data, change) => predict(data, { change }, startJob())

test('on a HAR, only a change that changes the p95 is worth trying', async () => {
  const entries = (count, path, time) =>
    Array.from({ length: count }, (_, at) => harEntry({ url: `https://app.test/${path}`, time, at }))
  const ideasFor = async (...lists) => (await choices((await open(harOf(...lists.flat()))).data)).ideas
  expect(await ideasFor(entries(90, 'poll', 100), entries(10, 'report', 500))).toEqual([
    expect.objectContaining({ change: { faster: { type: 'GET /report', factor: 2 } } }),
  ])
  expect(await ideasFor(entries(10, 'a', 500), entries(10, 'b', 500))).toEqual([])
})

test("an ordinary app's written places are no locks", async () => {
  const { data } = await open(readFileSync(new URL('../../../fixtures/gallery-v1.fcpu', import.meta.url)))
  expect(await choices(data)).toMatchObject({ scheduled: false, locks: 'none', resources: [], slots: null })
  const { recorded, before, after, affected } = await whatIf(data, {
    slots: 1,
    resource: { pattern: '*', strategy: 'serial' },
  })
  expect([after, affected]).toEqual([before, []])
  expect(before.p95).toBeCloseTo(recorded.p95, 3)
})

test('nor are the resources that an action names', async () => {
  const action = (id) =>
    instruction(
      id,
      'cart.add',
      [T0, 'created', { kind: 'action' }, { metadata: { resourceIds: ['cart.items'] } }],
      [T0, 'executing'],
      [T0 + 100, 'committed'],
    )
  expect((await whatIf(dataOf([...action('A'), ...action('B')]), {})).before).toMatchObject({
    p95: 100,
    totalWait: 0,
  })
})

test('no speed-up shortens what provoking added', async () => {
  const data = dataOf(fetched('cart', { takes: 1_000, provoked: 800 }))
  expect((await whatIf(data, { faster: { type: 'GET /api/cart', factor: 2 } })).after.p95).toBe(900)
})
