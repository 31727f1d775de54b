import { expect, test } from 'vitest'
import { RecordingReader } from '../../../src/logging/recording-api'
import { durationOf, stagesOf } from '../../../src/recording/row'
import { eventsIn, open, sample, save } from '../../support/files'

const count = (rows, test) => rows.filter(test).length

function expectTaskBoardFigures(data, expected) {
  const reader = new RecordingReader(data)
  expect(data.rows).toHaveLength(expected.instructions)
  for (const status of ['committed', 'failed', 'cancelled']) {
    expect(count(data.rows, (row) => row.status === status)).toBe(expected[status])
  }
  expect(reader.analyzeOptimisticRollbackRate().rollbackCount).toBe(expected.rolledBack)
  for (const [type, figures] of Object.entries(expected.byType)) {
    expect(reader.analyzeInstructionPerformance(type)).toEqual(figures)
  }
  expect(reader.getSlowestInstructions(5)).toMatchObject(expected.slowest)
}

test('a real front-cpu export gives its figures, and the same events after a round trip', async ({
  skip,
}) => {
  const expected = JSON.parse(sample('front-cpu/task-board.expected.json', skip))
  const { format, data, warnings } = await open(sample('front-cpu/task-board.json', skip))
  expect({ format, warnings, events: data.table.length }).toEqual({
    format: 'front-cpu',
    warnings: [],
    events: expected.events,
  })
  expectTaskBoardFigures(data, expected)
  expect(eventsIn((await open(await save(data, 'json'))).data)).toEqual(eventsIn(data))
})

test('the HAR of the same run adds phases and changes no figure', async ({ skip }) => {
  const { data: alone } = await open(sample('front-cpu/task-board.json', skip))
  const { data, warnings } = await open(sample('front-cpu/task-board.har', skip), { joinTo: alone })
  expectTaskBoardFigures(data, JSON.parse(sample('front-cpu/task-board.expected.json', skip)))
  expect(data.rows.map((row) => stagesOf(row))).toEqual(alone.rows.map((row) => stagesOf(row)))
  expect(data.rows.flatMap((row) => row.requests)).toHaveLength(152)
  expect(warnings).toEqual(['Left out 11 of 163 entries: no instruction has their X-Correlation-ID.'])
})

test.for(['browsertime.har', 'charles.har', 'chrome-devtools.har', 'firefox.har'])(
  '%s gives its figures',
  async (name, { skip }) => {
    const expected = JSON.parse(sample('har/expected.json', skip))[name]
    const { format, data, warnings } = await open(sample(`har/${name}`, skip))
    const durations = data.rows.map(durationOf)
    expect({ format, warnings }).toEqual({ format: 'har', warnings: [] })
    expect(data.rows).toHaveLength(expected.entries)
    expect(count(data.rows, (row) => row.status === 'failed')).toBe(expected.status400plus + expected.status0)
    expect(Math.max(...durations)).toBeCloseTo(expected.maxTime, 3)
    expect(Math.abs(durations.reduce((sum, time) => sum + time) - expected.sumTime)).toBeLessThan(0.001)
  },
)
