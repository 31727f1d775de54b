import { describe, expect, test } from 'vitest'
import { ticksOf } from '../../../../src/components/timeline/ticks'
import { timelinePage } from '../../../../src/analysis/timeline/timeline'
import { keptWithin, lengthOf, zoomed } from '../../../../src/ui/time-window'
import { dataOf } from '../../../support/recording'
import { running, waiting } from '../../../support/timeline'

const ask = (data, viewport = {}) => timelinePage(data, { mode: 'auto', lines: 20, top: 0, ...viewport })
const ids = ({ rows }) => rows.map(({ id }) => id)
const many = Array.from({ length: 5000 }, (_, at) =>
  running(`i${at}`, 'a', 'x', at * 100, at * 100 + (at === 3333 ? 90 : 10)),
).flat()
const large = dataOf(many)

describe('a page of the timeline', () => {
  test('an empty recording has none', () => expect(ask(dataOf([]))).toBeNull())

  test('has what was under way in the range, by start, with the way to its blockers', () => {
    const data = dataOf([
      ...waiting('B', 'b', 'x', 'A', 10, 100, 150),
      ...running('A', 'a', 'x', 0, 100),
      ...running('C', 'c', 'y', 20, 30),
    ])
    const page = ask(data, { range: { start: 50, end: 60 } })
    expect(ids(page)).toEqual(['A', 'B'])
    expect(page.rows[1]).toMatchObject({
      bounds: [10, 10, 100, 150, 150, 150],
      blockers: [{ id: 'A', index: 0 }],
    })
    expect(ask(data, { range: { start: 120, end: 130 } }).rows[0].blockers).toMatchObject([
      { id: 'A', index: -1 },
    ])
  })

  test('zoomed out it stays small, and keeps the outlier', () => {
    const page = ask(large)
    expect([page.fit, page.total, page.rows.length]).toEqual([true, 5000, 500])
    expect(ids(page)).toContain('i3333')
  })

  test('at full height it stays small, and reaches the last row', () => {
    const page = ask(large, { mode: 'detail', top: 1e9 })
    expect([page.top, page.rows.length, ids(page).at(-1)]).toEqual([4980, 60, 'i4999'])
  })

  test('an anchor puts an instruction, or an instant, on a line', () => {
    expect(ask(large, { mode: 'detail', top: { id: 'i700', time: 0, line: 5 } }).top).toBe(695)
    expect(ask(large, { mode: 'detail', top: { time: 69_950, line: 5 } }).top).toBe(695)
    expect(ask(large, { mode: 'detail', top: { time: 70_000, line: 5 } }).top).toBe(695)
  })

  test('a live recording shows its latest rows, and counts apart those that came since it was held', () => {
    const page = ask(dataOf(many, { live: true, wallClock: () => 500_000 }), { top: 'end', since: 499_650 })
    expect([lengthOf(page.range), ids(page).at(-1), page.fresh]).toEqual([2000, 'i4996', 3])
  })

  test('has the reloads and gaps of its range', () => {
    const marks = [
      { kind: 'reload', time: 50 },
      { kind: 'gap', time: 9000, events: 7, cause: 'dropped' },
    ]
    expect(ask(dataOf(many.slice(0, 400), { marks }), { range: { start: 0, end: 100 } }).marks).toEqual([
      marks[0],
    ])
  })
})

describe('the time axis', () => {
  test('zooms about an instant, down to a millisecond', () => {
    expect(zoomed({ start: 0, end: 100 }, 0.5, 20)).toEqual({ start: 10, end: 60 })
    expect(lengthOf(zoomed({ start: 0, end: 100 }, 1e-9, 20))).toBeCloseTo(1)
  })

  test('does not stray from the recording', () => {
    expect(keptWithin({ start: -500, end: -400 }, { start: 0, end: 1000 })).toEqual({ start: -10, end: 90 })
    expect(keptWithin({ start: -1e6, end: 1e6 }, { start: 0, end: 1000 })).toEqual({ start: -10, end: 1100 })
  })

  test.each([1, 7, 450, 3000, 90_000, 7_200_000, 3e9, 1.7e12])(
    'over %d ms has a few distinct labels',
    (length) => {
      const labels = ticksOf({ start: 1_750_000_000_999.3, end: 1_750_000_000_999.3 + length }, 1000).map(
        ({ label }) => label,
      )
      expect(new Set(labels).size).toBe(labels.length)
      expect(labels.length).toBeGreaterThanOrEqual(3)
      expect(labels.length).toBeLessThanOrEqual(10)
    },
  )
})
