import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reportFindings } from '../../../src/checks/report'
import { findingsOf } from '../../../src/checks/finding'
import { CPUEventType } from '../../../src/model/events'
import { startJob } from '../../../src/model/job'
import { dataOf } from '../../support/recording'
import { runDemo } from '../../support/run-demo'
import { bare } from './support'

const race = (number) => {
  const at = 1000 * number
  return [
    ...bare(`older-${number}`, 'x', at, [at + 90, 'committed']),
    ...bare(`newer-${number}`, 'x', at + 5, [at + 20, 'committed']),
  ]
}
const races = (count) => Array.from({ length: count }, (_, number) => race(number)).flat()

test.each([
  ['race', ['stale-write']],
  ['hot-resource', ['convoy']],
  ['steady', ['late-success']],
  ['rollback-storm', ['rollback-storm']],
  ['flaky-network', ['convoy', 'stall']],
  ['stale-connection', ['stall']],
  ['burst', ['convoy']],
  ['healthy', []],
])('the %s scenario has the findings %j', async (scenario, kinds) => {
  const { groups } = await reportFindings(dataOf(await runDemo({ scenario })), {}, startJob())
  expect([...new Set(groups.map(({ kind }) => kind))]).toEqual(kinds)
})

test.each([
  ['burst', 'slotQueue'],
  ['stale-connection', 'stalledOnStale'],
])('the finding of %s names its cause', async (scenario, variant) => {
  const { groups } = await reportFindings(
    dataOf(await runDemo({ scenario, duration: 12_000 })),
    {},
    startJob(),
  )
  expect(groups.map(({ examples }) => examples[0].variant)).toEqual([variant])
})

test('faults that one change would fix are one group, with the latest as evidence and a bounded size', async () => {
  const data = dataOf([...bare('twice', 'y', 0, [1, 'committed'], [2, 'committed']), ...races(500)])
  const { total, groups } = await reportFindings(data, {}, startJob())

  expect(total).toBe(501)
  expect(groups.map(({ kind, count, examples }) => [kind, count, examples.length])).toEqual([
    ['stale-write', 500, 20],
    ['duplicate-execution', 1, 1],
  ])
  expect(groups[0].examples[0]).toMatchObject({
    lanes: [{ id: 'older-499' }, { id: 'newer-499' }],
    moments: [
      { step: 'started' },
      { step: 'started' },
      { step: 'landed', lane: 1 },
      { step: 'overwrote', fault: true },
    ],
  })
})

test('a time range keeps the findings whose instruction was under way in it', async () => {
  const { groups } = await reportFindings(dataOf(races(5)), { range: { start: 2050, end: 2060 } }, startJob())
  expect(groups.map(({ instructionIds }) => instructionIds)).toEqual([['older-2', 'newer-2']])
})

test('each check says what the recording lacks', async () => {
  const { checks } = await reportFindings(
    dataOf(bare('a', '', 0, [0, 'optimistic.applied'], [1, 'committed'])),
    {},
    startJob(),
  )
  expect(Object.fromEntries(checks.map(({ kind, missing }) => [kind, missing]))).toEqual({
    'stale-write': 'resources',
    'clobbered-update': 'someResources',
    'late-success': 'server',
    'duplicate-execution': null,
    'unsafe-retry': 'requests',
    stuck: null,
    convoy: 'waits',
    'double-submit': 'requests',
    'duplicate-request': 'requests',
    'request-storm': 'requests',
    'n-plus-one': 'requests',
    waterfall: 'causes',
    'left-pending': 'writes',
    'unhandled-failure': 'uncaught',
    'slow-interaction': 'timing',
    'rollback-storm': null,
    stall: null,
  })
})

test("a healthy pipeline's report does not claim to have compared its requests", async () => {
  const { checks } = await reportFindings(
    dataOf(await runDemo({ scenario: 'healthy', duration: 2000 })),
    {},
    startJob(),
  )
  expect(checks.find(({ kind }) => kind === 'double-submit')).toMatchObject({
    ran: 'no',
    missing: 'orderedRequests',
  })
})

test('a scan reports its progress, can be cancelled, and starts again if the recording is cleared', async () => {
  const data = dataOf(races(500))
  const fractions = []
  await reportFindings(data, {}, { pause: async (fraction) => void fractions.push(fraction) })
  expect(fractions.length).toBeGreaterThan(2)
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))

  await expect(reportFindings(data, {}, startJob({ signal: AbortSignal.abort() }))).rejects.toThrow(/abort/)
  const cleared = dataOf(races(500))
  const clearing = { pause: async (fraction) => void (fraction > 0.3 && cleared.clear()) }
  expect(await reportFindings(cleared, {}, clearing)).toMatchObject({ total: 0, instructions: 0 })
})

test('any events in any order give findings that are whole', async () => {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom('a', 'b', 'POST', 'timeout', 'SEND', ['a'], ['x'], 200, 900),
  )
  const keys = [
    'snapshot',
    'reapplied',
    'method',
    'status',
    'error',
    'phase',
    'headers',
    'waitTime',
    'changes',
    'requestId',
  ]
  const fields = [...keys, 'conflictingInstructions', 'conflictingResources']
  const event = fc.record({
    eventType: fc.constantFrom(...Object.values(CPUEventType)),
    instructionId: fc.constantFrom('a', 'b', 'c', '__proto__', ''),
    timestamp: fc.constantFrom(0, 1, 2, 500, 3000, 90_000),
    payload: fc.oneof(
      junk,
      fc.record(Object.fromEntries(fields.map((key) => [key, junk])), { requiredKeys: [] }),
    ),
    metadata: fc.constantFrom(undefined, { resourceIds: ['x'] }, { retryCount: 1 }),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(event, { maxLength: 60, size: 'max' }), async (events) => {
      const data = dataOf(events)
      for (const { summary } of findingsOf(data))
        expect(summary).not.toMatch(/NaN|Infinity|undefined|-\d+ ms/)
      const { groups } = await reportFindings(data, {}, startJob())
      for (const { moments } of groups.flatMap(({ examples }) => examples))
        expect(moments.filter(({ lane, time }) => lane < 0 || !Number.isFinite(time))).toEqual([])
    }),
    { seed: 1, numRuns: 300 },
  )
})
