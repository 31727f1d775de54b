import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { SCENARIO_NAMES } from '../../../../src/demo'
import { choicesOf } from '../../../../src/analysis/what-if/choices'
import { predict } from '../../../../src/analysis/what-if/predict'
import { Study } from '../../../../src/analysis/what-if/study'
import { startJob } from '../../../../src/model/job'
import { simulate } from '../../../support/pipeline'
import { dataOf, instruction } from '../../../support/recording'
import { runDemo } from '../../../support/run-demo'

const whatIf = (events, change = {}, scope = {}) => predict(dataOf(events), { ...scope, change }, startJob())
const choices = (events) => choicesOf(dataOf(events), {}, startJob())

/** Compares the unchanged replay with the events themselves. */
async function expectReproduced(events) {
  const { counted, baseline } = await Study.open(dataOf(events), {}, startJob(), 0)
  const issues = events.filter(({ eventType }) => eventType === 'instruction.issued')
  const starts = new Map(issues.map(({ instructionId, timestamp }) => [instructionId, timestamp]))
  const recorded = events
    .filter(({ eventType }) => /^instruction\.(committed|failed|cancelled)$/.test(eventType))
    .map(({ instructionId: id, timestamp, instructionStatus }) => [
      id,
      [starts.get(id) ?? NaN, timestamp, instructionStatus === 'cancelled'],
    ])
  const replayed = counted.map(({ row, index }) => [
    row.id,
    [baseline.start[index], baseline.end[index], baseline.cancelled[index] === 1],
  ])
  expect(recorded.length).toBeGreaterThan(0)
  expect(Object.fromEntries(replayed)).toEqual(Object.fromEntries(recorded))
}

describe('with nothing changed, every start and end is reproduced exactly', () => {
  test.each(SCENARIO_NAMES)('in %s', async (scenario) => {
    for (const seed of [1, 2]) await expectReproduced(await runDemo({ scenario, seed }))
  })

  test.each(['out-of-order', 'latest', 'read-write'] as const)(
    'in a crowded run under %s',
    async (strategy) => {
      const strategies = [{ pattern: 'task:*', strategy }]
      await expectReproduced(
        await runDemo({ scenario: 'burst', profile: '4g', slots: 4, strategies, duration: 12_000 }),
      )
      await expectReproduced(
        await runDemo({ scenario: 'rollback-storm', rate: 40, strategies, duration: 6000 }),
      )
    },
  )

  test('in a run that is cut off with instructions in flight', async () => {
    await expectReproduced(
      await runDemo({ scenario: 'stale-connection', slots: 2, duration: 12_000, finish: false }),
    )
  })

  test('in random stories with priorities, timeouts and cancellations', async () => {
    const line = fc.record({
      access: fc.constantFrom('serial', 'read', 'write', 'latest', 'unordered'),
      resources: fc.constantFrom('-', 'x', 'y', 'x,y'),
      at: fc.nat(50),
      takes: fc.nat(30),
      priority: fc.nat(2),
      timeout: fc.nat(60),
      cancelAfter: fc.nat(200),
    })
    const property = fc.asyncProperty(
      fc.array(line, { minLength: 1, size: 'medium', maxLength: 12 }),
      async (lines) => {
        // Each line has its own fractions, as the order of events at one instant is not in the rows.
        const story = lines.map(({ access, resources, at, takes, priority, timeout, cancelAfter }, index) => {
          const [tick, tock] = [2 ** -(index + 2), 2 ** -(index + 16)]
          return `I${index} ${access} ${resources} at ${at + tick} takes ${takes + tock} priority ${priority} timeout ${timeout + 0.5 + tock} cancelled ${at + cancelAfter + 1.5 + tick}`
        })
        await expectReproduced((await simulate(story.join('\n'), { maxConcurrency: 2 })).events)
      },
    )
    await fc.assert(property, { seed: 8, numRuns: 150 })
  })
})

const QUEUE = `
  A  serial task:1  at 0  takes 100
  B  serial task:1  at 0  takes 20
  C  serial task:2  at 0  takes 10`

test('another slot shortens the wait for a slot, but not the wait for a resource', async () => {
  const { events } = await simulate(QUEUE, { maxConcurrency: 1 })
  const { recorded, before, after, affected, races } = await whatIf(events, { slots: 2 })
  expect(recorded).toEqual({ p50: 120, p95: 130, totalWait: 220, cancelled: 0 })
  expect(before).toEqual(recorded)
  expect(after).toEqual({ p50: 100, p95: 120, totalWait: 100, cancelled: 0 })
  expect(affected).toMatchObject([{ type: 'C', before: 130, after: 10 }])
  expect(races.count).toBe(0)
})

test('a faster type also helps those that waited for it', async () => {
  const { types } = await whatIf((await simulate(QUEUE)).events, { faster: { type: 'A', factor: 4 } })
  expect(Object.fromEntries(types.map(({ type, after }) => [type, after.p95]))).toEqual({
    A: 25,
    B: 45,
    C: 10,
  })
})

test('out-of-order removes the wait, and warns of the writes that would race', async () => {
  const change = { resource: { pattern: 'task:*', strategy: 'out-of-order' } }
  const { after, races } = await whatIf((await simulate(QUEUE)).events, change)
  expect(after.totalWait).toBe(0)
  expect(races).toMatchObject({
    count: 1,
    resources: [{ resource: 'task:1', example: [{ type: 'A' }, { type: 'B' }] }],
  })
})

test('a write that would overtake a waiting one races with it, though they never run together', async () => {
  const { events } = await simulate(`
    A  serial y    at 0  takes 100
    B  serial x,y  at 1  takes 10
    C  serial x    at 2  takes 10`)
  const { races } = await whatIf(events, { resource: { pattern: 'x', strategy: 'out-of-order' } })
  expect(races.resources).toMatchObject([{ resource: 'x', example: [{ type: 'B' }, { type: 'C' }] }])
})

test('writes that never met are still said to lose their order; reads are not', async () => {
  const { events } = await simulate(`
    A  serial x  at 0   takes 10
    B  serial x  at 50  takes 10
    C  read   y  at 0   takes 10`)
  const unorder = (pattern) => whatIf(events, { resource: { pattern, strategy: 'out-of-order' } })
  expect(await unorder('x')).toMatchObject({ races: { count: 0 }, unordersWrites: true })
  expect(await unorder('y')).toMatchObject({ unordersWrites: false })
})

test('latest says how many writes it would drop', async () => {
  const change = { resource: { pattern: 'task:1', strategy: 'latest' } }
  expect(await whatIf((await simulate(QUEUE)).events, change)).toMatchObject({
    droppedWrites: 1,
    after: { cancelled: 1, p95: 20 },
  })
})

test('a superseded instruction that would now complete takes as long as others of its type', async () => {
  const events = await runDemo()
  const { before, after, estimated, types } = await whatIf(events, {
    resource: { pattern: 'search', strategy: 'out-of-order' },
  })
  const search = types.find(({ type }) => type === 'task.search')
  expect(before.cancelled).toBeGreaterThan(0)
  expect([after.cancelled, estimated]).toEqual([0, before.cancelled])
  expect(search.after.p50 / search.before.p50).toBeCloseTo(1, 0)
})

test('a time range counts its own instructions, with the queue that formed before it', async () => {
  const { events } = await simulate(QUEUE)
  expect(await whatIf(events, {}, { range: { start: 110, end: 200 } })).toMatchObject({
    instructions: 1,
    before: { p50: 120, totalWait: 100 },
  })
})

test('pipelines are replayed apart', async () => {
  const [first, second] = [await simulate(QUEUE), await simulate(QUEUE)]
  await expectReproduced([...first.events, ...second.events])
})

test('the choices name what was waited for, and try the obvious changes', async () => {
  const { slots, resources, types, ideas, before, missing, locks } = await choices(
    await runDemo({ scenario: 'hot-resource', slots: 2 }),
  )
  expect([missing, locks, slots]).toEqual([null, 'recorded', 2])
  expect(resources).toEqual(expect.arrayContaining(['task:*', 'task:2', 'board']))
  expect(types).toContain('task.update')
  expect(
    ideas.map(({ change, races }) => [change.slots ?? change.resource?.strategy ?? 'faster', races > 0]),
  ).toEqual([
    [4, false],
    ['out-of-order', true],
    ['faster', false],
    ['faster', false],
  ])
  for (const { after } of ideas) expect(after.totalWait).toBeLessThan(before.totalWait)
})

test('a recording says what it lacks', async () => {
  const staged = (metadata) =>
    instruction('a', 'save', [0, 'created', {}, { metadata }], [5, 'executing'], [9, 'committed'])
  expect(await choices([])).toMatchObject({ missing: 'instructions', before: { p95: null } })
  expect(await choices(instruction('a', 'save', [0, 'created'], [9, 'committed']))).toMatchObject({
    missing: 'stages',
  })
  expect(await choices(staged({}))).toMatchObject({ missing: null, locks: 'none', slots: null })
  expect(await choices(staged({ resourceIds: ['__proto__'] }))).toMatchObject({
    locks: 'assumed',
    resources: ['__proto__'],
  })
  expect(await whatIf(staged({ resourceIds: ['x'] }))).toMatchObject({
    recorded: { p50: 9 },
    before: { p50: 4 },
  })
})

test('a wait whose cause was not recorded is kept as it was', async () => {
  const events = instruction('a', 'save', [0, 'created'], [5, 'executing'], [9, 'committed'])
  expect(await whatIf(events, { faster: { type: 'save', factor: 2 } })).toMatchObject({
    before: { p50: 9, totalWait: 5 },
    after: { p50: 7, totalWait: 5 },
  })
})

test('odd locks and limits from a file cannot stall a replay', async () => {
  const lock = { id: 'x', mode: 'append', strategy: 'fifo' }
  const events = instruction(
    'a',
    'save',
    [0, 'created', { locks: [lock, lock], slots: 0 }],
    [0, 'issued'],
    [0, 'executing'],
    [9, 'committed'],
  )
  expect((await whatIf(events)).before.p50).toBe(9)
})

test.each([
  [{ slots: 0 }, 'must be 1 or more'],
  [{ faster: { type: 'A', factor: NaN } }, 'must be above 0'],
  [{ resource: { pattern: 'x', strategy: 'fifo' } }, 'Use one of serial'],
])('the change %j is refused', async (change, message) => {
  await expect(whatIf([], change)).rejects.toThrow(message)
})

test('a replay reports rising progress, and can be cancelled', async () => {
  const data = dataOf(await runDemo({ events: 50_000 }))
  const pause = vi.fn(async () => {})
  await predict(data, { change: { slots: 2 } }, { pause })
  const fractions = pause.mock.calls.flat()
  expect(fractions.length).toBeGreaterThan(8)
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
  expect(fractions.at(-1)).toBe(1)
  await expect(
    predict(data, { change: {} }, startJob({ signal: AbortSignal.abort(new Error('Enough')) })),
  ).rejects.toThrow('Enough')
})
