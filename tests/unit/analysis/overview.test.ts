import { expect, test } from 'vitest'
import { activityOf } from '../../../src/analysis/overview/activity'
import { inFlightOf } from '../../../src/analysis/overview/in-flight'
import { overviewOf } from '../../../src/analysis/overview/overview'
import { performanceReport } from '../../../src/analysis/performance/performance-report'
import { eventResults } from '../../../src/analysis/query/query-results'
import { vitalsOf } from '../../../src/analysis/overview/vitals'
import { queryInstructions } from '../../../src/query/select-instructions'
import { RecordingReader } from '../../../src/logging/recording-api'
import { plainInstructions, START } from '../../support/instructions'
import { dataOf, instruction } from '../../support/recording'
import { DEMO_ORIGIN, runDemo } from '../../support/run-demo'

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0)

test('the totals count each instruction once, and keep those without a start apart', () => {
  const data = dataOf([
    ...instruction('a', 'save', [0, 'created'], [5, 'committed'], [6, 'failed']),
    ...instruction(
      'b',
      'save',
      [1, 'created'],
      [2, 'optimistic.applied'],
      [8, 'optimistic.rolled_back'],
      [9, 'failed'],
    ),
    ...instruction('c', '__proto__', [2, 'created'], [3, 'cancelled']),
    ...instruction('d', '__proto__', [3, 'created']),
    ...instruction('e', 'save', [4, 'committed']),
  ])
  const { totals, types, missing } = overviewOf(data, {})
  expect(totals).toEqual({
    events: 11,
    instructions: 4,
    committed: 1,
    failed: 1,
    cancelled: 1,
    unfinished: 1,
    rolledBack: 1,
    partial: 1,
  })
  expect(types).toEqual([
    { type: 'save', count: 2 },
    { type: '__proto__', count: 2 },
  ])
  expect(missing).toEqual(['stages', 'slots', 'conflicts', 'requests', 'phases'])
})

test("a busy live recording's cards agree with the API's last five seconds", async () => {
  const data = dataOf(await runDemo({ finish: false }), { live: true, wallClock: () => DEMO_ORIGIN + 20_000 })
  const reader = new RecordingReader(data)
  const { instructionsPerSecond, avgLatency, errorRate } = reader.getRealtimeStats(5)
  expect(vitalsOf(data, {})).toMatchObject({
    over: 'recent',
    perSecond: instructionsPerSecond,
    latency: avgLatency,
    errorRate,
    utilisation: reader.analyzeThroughput(5000).avgPipelineUtilization,
  })
})

test('a recording that has gone quiet is summed up whole, and what was not measured is unknown', () => {
  const data = dataOf(plainInstructions(10), { live: true, wallClock: () => START + 60_000 })
  expect(vitalsOf(data, {})).toMatchObject({
    over: 'recording',
    latency: 20,
    errorRate: 0,
    utilisation: null,
  })
  const between = { range: { start: START + 30, end: START + 90 } }
  expect(vitalsOf(data, between)).toMatchObject({ perSecond: 0, latency: null, errorRate: null })
})

test('what is in flight comes oldest first, with what it waits for', () => {
  const conflict = { conflictingInstructions: ['holder'], conflictingResources: ['task:1'], waitTime: 0 }
  const data = dataOf([
    ...instruction(
      'waiter',
      'move',
      [5, 'created'],
      [5, 'scheduler.instruction_queued', { waitingFor: 'resource' }],
      [50, 'scheduler.conflict_detected', conflict],
    ),
    ...instruction('holder', 'save', [0, 'created'], [1, 'issued'], [1, 'executing']),
  ])
  const { rows, stages } = inFlightOf(data, {})
  expect(rows).toMatchObject([
    { id: 'holder', age: 50, stage: 'EX' },
    { id: 'waiter', age: 45, stage: 'SCH', waitingFor: 'resource', resources: ['task:1'] },
  ])
  expect(stages.map(({ count }) => count)).toEqual([0, 1, 1, 0, 0, 0])
})

test('each bar of the histogram holds what its query finds, and the charts lose no instruction', async () => {
  const data = dataOf(await runDemo({ scenario: 'flaky-network' }))
  const { histogram, overall, types } = performanceReport(data, {})
  for (const { from, to, committed, failed } of histogram) {
    const query = `status:committed,failed duration>=${from}ms duration<${to}ms`
    expect(queryInstructions(data, { query }).total).toBe(committed + failed)
  }
  expect(sum(histogram.map(({ committed, failed }) => committed + failed))).toBe(overall.count)
  expect(sum(activityOf(data).started)).toBe(data.rows.length)
  for (const { stages, avgLatency } of types) expect(sum(Object.values(stages))).toBeCloseTo(avgLatency, 3)
})

test('answers stay small with thousands of types spread over years', () => {
  const data = dataOf(plainInstructions(3000, { every: 86_400_000, shape: (n) => ({ type: `type.${n}` }) }))
  const report = performanceReport(data, {})
  expect([report.types.length, report.typeCount]).toEqual([200, 3000])
  expect(report.buckets.count).toBeLessThanOrEqual(61)
  expect(activityOf(data).started.length).toBeLessThanOrEqual(241)
})

test('an event is listed with one line of its payload, whatever that holds', () => {
  const data = dataOf(instruction('a', 'save', [0, 'created', { id: 10n, text: 'x'.repeat(5000) }]))
  const [{ payload }] = eventResults(data, {}).rows
  expect(payload).toMatch(/^\{id: 10n, text: "x+…$/)
  expect(payload.length).toBeLessThan(500)
})
