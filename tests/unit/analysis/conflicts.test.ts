import { describe, expect, test } from 'vitest'
import { conflictSummary } from '../../../src/analysis/conflicts/conflict-summary'
import { conflictList } from '../../../src/analysis/conflicts/conflict-waits'
import { conflictsByResource } from '../../../src/analysis/conflicts/resource-conflicts'
import { resourceLanes } from '../../../src/analysis/conflicts/resource-lanes'
import { graphOf } from '../../../src/components/conflicts/graph-model'
import { holder, waiter } from '../../support/panels'
import { dataOf, instruction } from '../../support/recording'
import { runDemo } from '../../support/run-demo'

const PAGE = { offset: 0, limit: 100 }

const queue = () => [
  ...holder('A', 'save', 'doc', 0, 100),
  ...waiter('B', 'edit', 'doc', 'A', { from: 10, until: 100, end: 150 }),
  ...waiter('C', 'edit', 'doc', 'B', { from: 20, until: 150, end: 160 }),
]

test('the summary names the hot resource, the longest wait and the root of its chain', () => {
  expect(conflictSummary(dataOf(queue()), {})).toMatchObject({
    conflicts: 2,
    ranking: [{ resource: 'doc', count: 2, total: 220, average: 110, longest: 130 }],
    longest: { waiter: { id: 'C' }, blocker: { id: 'B' }, root: { id: 'A', type: 'save' }, time: 130 },
  })
})

test('in hot-resource the root is the rebuild, and the ranking agrees with the logger', async () => {
  const data = dataOf(await runDemo({ scenario: 'hot-resource' }))
  const { longest, ranking } = conflictSummary(data, {})
  expect(longest.root.type).toBe('schedule.rebuild')
  expect(ranking.map(({ resource, count, average }) => [resource, count, average])).toEqual(
    conflictsByResource(data.rows).map((row) => [row.resource, row.conflictCount, row.avgWaitTime]),
  )
})

test('a wait that goes on has a time so far, and is in no average', () => {
  const events = [...holder('A', 'save', 'doc', 0), ...waiter('B', 'edit', 'doc', 'A', { from: 10 })]
  const summary = conflictSummary(dataOf(events, { live: true, wallClock: () => 5010 }), {})
  expect(summary.longest).toMatchObject({ waiting: true, time: 5000 })
  expect(summary.ranking).toEqual([{ resource: 'doc', count: 1, total: null, average: null, longest: null }])
})

test('no conflicts differs from no record of resources', () => {
  expect(conflictSummary(dataOf(holder('A', 'save', 'doc', 0, 1)), {}).recorded).toBe(true)
  expect(conflictSummary(dataOf(instruction('A', 'save', [0, 'created'])), {}).recorded).toBe(false)
})

describe('with thousands of conflicts', () => {
  const data = dataOf(
    Array.from({ length: 3000 }, (_, index) => {
      const [at, resource] = [index * 10, index % 3 ? `item:${index % 400}` : '__proto__']
      return [
        ...holder(`h${index}`, `holds.${index % 11}`, resource, at, at + 5),
        ...waiter(`w${index}`, `waits.${index % 13}`, resource, `h${index}`, {
          from: at + 1,
          until: at + 5,
          end: at + 9,
        }),
      ]
    }).flat(),
  )
  const summary = conflictSummary(data, {})
  const countBehind = (filter) => conflictList(data, { ...PAGE, ...filter, limit: 0 }).total

  test('the graph keeps seven nodes a column, and loses no conflict', () => {
    const { nodes } = graphOf(summary.flows)
    for (const column of ['waiter', 'resource', 'blocker']) {
      const counts = nodes.filter((node) => node.column === column).map(({ count }) => count)
      expect(counts).toHaveLength(7)
      expect(counts.reduce((a, b) => a + b)).toBe(3000)
    }
    expect(summary.ranking[0]).toMatchObject({ resource: '__proto__', count: 1000 })
  })

  test('every node, band and cell lists exactly the conflicts that it counts', () => {
    const { nodes, links } = graphOf(summary.flows)
    for (const { filter, count } of nodes) expect(countBehind(filter)).toBe(count)
    for (const { filter, flow } of links) expect(countBehind(filter)).toBe(flow.count)
    const { start, step, rows } = summary.heatmap
    rows[0].counts.forEach((count, index) => {
      const began = { start: start + index * step, end: start + (index + 1) * step }
      expect(countBehind({ resource: rows[0].resource, began })).toBe(count)
    })
  })
})

test('a lane shows each wait and hold around the longest wait, overlapping ones on their own tracks', () => {
  const { focus, lanes } = resourceLanes(dataOf(queue()), {})
  expect(focus.id).toBe('C')
  expect(lanes).toEqual([
    {
      resource: 'doc',
      tracks: 3,
      bars: [
        { id: 'A', type: 'save', wait: null, hold: { start: 0, end: 100 }, track: 0 },
        { id: 'B', type: 'edit', wait: { start: 10, end: 100 }, hold: { start: 100, end: 150 }, track: 1 },
        { id: 'C', type: 'edit', wait: { start: 20, end: 150 }, hold: { start: 150, end: 160 }, track: 2 },
      ],
    },
  ])
})

test('a queue too deep for its lane still shows the wait in question, and counts the rest', () => {
  const events = Array.from({ length: 50 }, (_, index) =>
    waiter(`w${index}`, 'edit', 'doc', `w${index - 1}`, {
      from: index,
      until: 100 + index * 10,
      end: 110 + index * 10,
    }),
  )
  const { lanes, omitted } = resourceLanes(dataOf(events.flat()), {})
  expect(lanes[0].bars.map(({ id }) => id)).toEqual(expect.arrayContaining(['w48', 'w49']))
  expect(lanes[0].bars.length + omitted).toBe(50)
})

test('the table names the blocker of the band that was picked, where a wait has two', () => {
  const conflict = {
    conflictingInstructions: ['a', 'b'],
    conflictingResources: ['task', 'day'],
    waitTime: 80,
  }
  const data = dataOf([
    ...holder('a', 'move', 'task', 0, 50),
    ...holder('b', 'rebuild', 'day', 0, 90),
    ...instruction(
      'c',
      'plan',
      [10, 'created'],
      [10, 'scheduler.conflict_detected', conflict],
      [99, 'committed'],
    ),
  ])
  const bands = graphOf(conflictSummary(data, {}).flows).links.filter(({ filter }) => filter.blocker)
  const blockerOf = (filter) => conflictList(data, { ...filter, offset: 0, limit: 1 }).rows[0].blocker.type
  expect(bands.map(({ filter }) => blockerOf(filter))).toEqual(['move', 'rebuild'])
  expect([{}, { resource: 'task' }].map(blockerOf)).toEqual(['rebuild', 'move'])
})
