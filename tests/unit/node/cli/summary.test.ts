import { join } from 'node:path'
import { expect, test } from 'vitest'
import { overviewOf } from '../../../../src/analysis/overview/overview'
import { statsOf } from '../../../../src/analysis/shared/recording-stats'
import { summary } from '../../../../src/node/cli/summary'
import { open, sample } from '../../../support/files'
import { instruction } from '../../../support/recording'
import { runner, temporaryFiles } from './support'

const { folder, fileOf } = temporaryFiles()
const run = runner(summary)

const lines = [
  ...instruction('A', 'save', [0, 'created'], [10, 'committed']),
  ...instruction('B', 'save', [0, 'created'], [1200, 'optimistic.rolled_back'], [1200, 'failed']),
  ...instruction('C', '\x1b[2J', [0, 'created'], [5, 'cancelled']),
  ...instruction('D', '__proto__', [0, 'created']),
].map((event) => JSON.stringify(event))
const events = fileOf(lines.join('\n'), 'events.jsonl')

test('prints counts and percentiles, with no figure where there is none and no control character', async () => {
  const result = await run(events)
  expect({ ...result, out: result.out.replace(/but .*/, 'but N checks could not run.') }).toEqual({
    code: 0,
    err: '',
    out: `List of events: 8 events, 4 instructions
1 committed, 1 failed, 1 cancelled, 1 unfinished, 1 rolled back
Findings: Nothing found, but N checks could not run.

count  success  avg ms  p50 ms  p95 ms  p99 ms  type
    0        -       -       -       -       -  \\u001b[2J
    0        -       -       -       -       -  __proto__
    2    50.0%   605.0    10.0  1200.0  1200.0  save`,
  })
})

test('counts only what a query matches, even one that starts with a minus', async () => {
  const figures = JSON.parse((await run('--query', '-status:failed', events, '--json')).out)
  expect(figures).toMatchObject({
    events: 5,
    instructions: 3,
    failed: 0,
    byType: { save: { count: 1, p99: 10 } },
  })
  expect(Object.keys(figures.byType)).toContain('__proto__')
})

test('warns of a bad line apart from the JSON, and succeeds', async () => {
  const { code, out, err } = await run(fileOf(lines.with(2, '{').join('\n')), '--json')
  expect([code, JSON.parse(out).partial, err]).toEqual([
    0,
    1,
    expect.stringContaining('warning: Skipped line 3'),
  ])
})

test('leaves one whose start is missing out of the counts, as the overview and getStats do', async () => {
  const text = lines.toSpliced(2, 1).join('\n')
  const { data } = await open(text)
  const counts = { instructions: 3, committed: 1, failed: 0, rolledBack: 0, partial: 1 }
  expect(JSON.parse((await run(fileOf(text), '--json')).out)).toMatchObject(counts)
  expect(overviewOf(data, {}).totals).toMatchObject(counts)
  expect((await run(fileOf(text))).out).toContain('1 partial: the start is missing')
  expect(statsOf(data).totalInstructions).toBe(3)
})

test.each([
  [[fileOf('null', 'null.json')], 1, 'null.json: The file holds only "null"'],
  [[join(folder, 'absent')], 1, 'There is no such file'],
  [[folder], 1, 'It is a folder'],
  [[], 2, 'Or give a file'],
  [[events, '--query', 'staus:failed'], 2, 'Did you mean "status"'],
  [[events, '--yaml'], 2, '--yaml'],
])('fails with the cause (%#)', async (args, code, cause) => {
  expect(await run(...args)).toEqual({ code, out: '', err: expect.stringContaining(cause) })
})

test('gives the figures of a real front-cpu export', async ({ skip }) => {
  const { out } = await run(fileOf(sample('front-cpu/task-board.json', skip)), '--json')
  expect(JSON.parse(out)).toMatchObject(JSON.parse(sample('front-cpu/task-board.expected.json', skip)))
})
