import { expect, test } from 'vitest'
import DataTable from '../../src/components/kit/DataTable.vue'
import QueryLink from '../../src/components/kit/QueryLink.vue'
import StageBar from '../../src/components/kit/StageBar.vue'
import VitalCards from '../../src/components/overview/VitalCards.vue'
import { mountInDashboard } from '../support/mount'

async function table(rows) {
  const columns = [
    { key: 'name', label: 'Name', text: (row) => row.name },
    { key: 'ms', label: 'Time', numeric: true, sortBy: (row) => row.ms },
  ]
  const props = { label: 'Times', columns, rows, rowKey: (row) => row.name }
  const { wrapper } = await mountInDashboard(DataTable, { props })
  return { wrapper, names: () => wrapper.findAll('td:first-child').map((cell) => cell.text()) }
}

test('a column of figures sorts from the largest, then back, with the unknown last both ways', async () => {
  const { wrapper, names } = await table([
    { name: 'a', ms: null },
    { name: 'b', ms: 2 },
    { name: 'c', ms: 10 },
  ])
  await wrapper.get('th button').trigger('click')
  expect(names()).toEqual(['c', 'b', 'a'])
  await wrapper.get('th button').trigger('click')
  expect(names()).toEqual(['b', 'c', 'a'])
  expect(wrapper.get('[aria-sort]').attributes('aria-sort')).toBe('ascending')
})

test('sorted rows keep their order while the pointer is on them', async () => {
  const { wrapper, names } = await table([
    { name: 'a', ms: 2 },
    { name: 'b', ms: 1 },
  ])
  await wrapper.get('th button').trigger('click')
  await wrapper.get('tbody').trigger('pointermove')
  await wrapper.setProps({
    rows: [
      { name: 'a', ms: 2 },
      { name: 'b', ms: 9 },
    ],
  })
  expect(names()).toEqual(['a', 'b'])
  await wrapper.get('tbody').trigger('pointerleave')
  expect(names()).toEqual(['b', 'a'])
})

test('a stage bar says its stages in words, and says when there are none', async () => {
  const { wrapper } = await mountInDashboard(StageBar, { props: { stages: { IF: 0, SCH: 814, EX: 43 } } })
  expect(wrapper.get('[role="img"]').attributes('aria-label')).toBe('Schedule 814 ms, Execute 43 ms')
  await wrapper.setProps({ stages: null })
  expect(wrapper.text()).toBe('unknown')
})

test("a link to a query keeps the recording and the range, and leaves the panel's own settings behind", async () => {
  const at = '/performance?recording=r&from=1&to=2&type=x'
  const { wrapper } = await mountInDashboard(QueryLink, { at, props: { query: 'status:failed' } })
  expect(wrapper.attributes('href')).toBe('/query?recording=r&from=1&to=2&q=status:failed')
})

test.each([
  [0.05, false],
  [0.051, true],
])('an error rate of %d is marked as dangerous: %s', async (errorRate, marked) => {
  const figures = { perSecond: 3, latency: 20, errorRate, utilisation: null }
  const vitals = { ...figures, over: 'recording', window: { start: 0, end: 1 }, history: [] }
  const { wrapper } = await mountInDashboard(VitalCards, {
    props: { vitals, imported: true, pipeline: true },
  })
  expect(wrapper.get('[aria-label="Error rate"]').find('.icon').exists()).toBe(marked)
  expect(wrapper.get('[aria-label="Utilisation"]').text()).toContain('Not in this file')
})
