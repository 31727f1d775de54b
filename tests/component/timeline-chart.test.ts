import { expect, test } from 'vitest'
import TimelineChart from '../../src/components/timeline/TimelineChart.vue'
import { timelinePage } from '../../src/analysis/timeline/timeline'
import { mountInDashboard } from '../support/mount'
import { dataOf } from '../support/recording'
import { running } from '../support/timeline'

async function chartOf(range, marks = []) {
  const data = dataOf([...running('A', 'a', 'x', 0, 10), ...running('B', 'b', 'x', 90, 100)], { marks })
  const page = timelinePage(data, { range, mode: 'auto', lines: 10, top: 0 })
  return (await mountInDashboard(TimelineChart, { props: { page, view: range, scroll: 0 } })).wrapper
}

test('a gap says how many events were lost, and how', async () => {
  const chart = await chartOf({ start: 0, end: 100 }, [
    { kind: 'gap', time: 20, events: 1200, cause: 'dropped' },
    { kind: 'gap', time: 60, events: 1, cause: 'damaged' },
  ])
  expect(chart.findAll('.mark').map((mark) => mark.text())).toEqual([
    '1,200 events dropped',
    '1 event unreadable',
  ])
})

test('a range in which nothing ran says what to do', async () => {
  expect((await chartOf({ start: 40, end: 50 })).text()).toContain('Zoom out, or show the whole recording.')
})
