import { expect, test } from 'vitest'
import RequestWaterfall from '../../src/components/network/RequestWaterfall.vue'
import OptimisticDiff from '../../src/components/rollbacks/OptimisticDiff.vue'
import { optimisticChangeOf } from '../../src/analysis/rollbacks/optimistic-change'
import { requestTraces } from '../../src/analysis/network/request-trace'
import { mountInDashboard } from '../support/mount'
import { request } from '../support/panels'
import { dataOf, instruction } from '../support/recording'

async function waterfallOf(events, state = {}) {
  const data = dataOf(events, state)
  const props = { requests: requestTraces(data, data.rows[0]) }
  return (await mountInDashboard(RequestWaterfall, { props })).wrapper
}

test('spans that race are both drawn, and their phase is timed once', async () => {
  const edge = (time, kind, spanId, more = {}) => [
    time,
    'network.phase',
    { requestId: 'r', phase: 'CONNECT', edge: kind, spanId, ...more },
  ]
  const waterfall = await waterfallOf(
    instruction(
      'A',
      'load',
      [0, 'created'],
      edge(0, 'START', 1),
      edge(250, 'START', 2),
      edge(280, 'END', 2),
      edge(300, 'END', 1, { error: 'lost' }),
    ),
  )
  const bars = waterfall.findAll('[title^="Connect"]')
  expect(bars.map((bar) => bar.attributes('title'))).toEqual(['Connect · 300 ms · lost', 'Connect · 30 ms'])
  expect(bars.map(({ element }) => element.style.top)).toEqual(['0%', '50%'])
  expect(waterfall.get('[aria-label="Attempt 1"]').text()).toBe('Connect300 ms')
})

test('an open request says where it is, and that its time is not final', async () => {
  const events = request('A', 0, { TTFB: 20, READ: null }, { ends: false })
  const waterfall = await waterfallOf(events, { live: true, wallClock: () => 2020 })
  expect(waterfall.text()).toContain('Now in Read, for 2,000 ms.')
  expect(waterfall.text()).toContain('≥ 2,000 ms')
})

test('a measured request says what the browser does not tell, and how to reveal what it hides', async () => {
  const textOf = async (details) =>
    (await waterfallOf(request('A', 0, { TTFB: 20 }, { source: 'measured', ...details }))).text()
  expect(await textOf({})).toMatch(/Measured.*Send is unknown/)
  expect(await textOf({ timingHidden: true })).toMatch(/https:\/\/api\.test.*Timing-Allow-Origin/)
})

test('a diff with only a snapshot shows the rest as unknown, and says how to record it', async () => {
  const data = dataOf(
    instruction(
      'A',
      'edit',
      [0, 'optimistic.applied', { snapshot: { n: 2 } }],
      [40, 'optimistic.rolled_back'],
    ),
  )
  const { wrapper } = await mountInDashboard(OptimisticDiff, {
    props: { change: optimisticChangeOf(data, data.rows[0]) },
  })
  expect(wrapper.findAll('th, td').map((cell) => cell.text())).toEqual([
    ...['Field', 'Before', 'Shown for 40 ms', 'After rollback'],
    ...['n', '2', 'unknown', 'unknown'],
  ])
  expect(wrapper.text()).toContain('optimistic.read')
})
