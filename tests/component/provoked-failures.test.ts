import { expect, test, vi } from 'vitest'
import CompareView from '../../src/views/CompareView.vue'
import OverviewView from '../../src/views/OverviewView.vue'
import PerformanceView from '../../src/views/PerformanceView.vue'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'
import { request } from '../unit/analysis/timeline/app-events'

vi.mock('vue-echarts', () => ({ default: { render: () => null } }))

const broken = (id, name, at) =>
  request(id, name, at, at + 5, { status: 500, steps: [[at, 'provoke.applied', { mode: 'fail', delay: 0 }]] })

// In each half, one save of four fails by itself. In the second, provoking breaks twenty more, and a read.
const EVENTS = [
  ...[0, 1000].flatMap((half) =>
    [200, 200, 200, 500].flatMap((status, index) =>
      request(`${half}-${index}`, 'POST /save', half + index * 10, half + index * 10 + 5, { status }),
    ),
  ),
  ...Array.from({ length: 20 }, (_, index) => broken(`p${index}`, 'POST /save', 1100 + index * 10)).flat(),
  ...broken('read', 'GET /read', 1400),
]

async function shown(view, selector) {
  const { wrapper } = await mountInDashboard(view, { client: localClient(EVENTS) })
  await vi.waitFor(() => wrapper.get(selector), { timeout: 20_000 })
  return wrapper
}

const cellsOf = (wrapper, type) =>
  wrapper
    .findAll('tbody tr')
    .find((row) => row.text().startsWith(type))
    .findAll('td')
    .map((cell) => cell.text())

test('the overview tells provoked failures apart from the rate', async () => {
  const wrapper = await shown(OverviewView, '[aria-label="Error rate"]')
  expect(wrapper.text()).toContain('25% of requests failed. Provoking caused 21 failures')
  expect(wrapper.get('[aria-label="Error rate"]').text()).toContain('25%')
})

test('the success rate leaves out provoked failures, and is not given where there is nothing else', async () => {
  const wrapper = await shown(PerformanceView, 'tbody tr')
  expect(cellsOf(wrapper, 'POST /save').slice(2, 4)).toEqual(['28', '75%'])
  expect(cellsOf(wrapper, 'GET /read').slice(2, 4)).toEqual(['1', 'Provoked'])
})

test('a comparison does not take provoked failures for a change', async () => {
  const wrapper = await shown(CompareView, 'tbody tr')
  expect(cellsOf(wrapper, 'POST /save').at(-1)).toBe('25%')
  expect(wrapper.text()).toContain('the error rates leave out its failures')
})
