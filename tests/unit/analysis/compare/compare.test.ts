import { expect, test } from 'vitest'
import { startedIn } from '../../../../src/components/performance/queries'
import { seededRandom } from '../../../../src/model/random'
import { compare } from '../../../../src/analysis/compare/compare'
import {
  fisherTwoSided,
  normalTwoSided,
  studentTwoSided,
} from '../../../../src/analysis/compare/distributions'
import { survivors } from '../../../../src/analysis/compare/significance'
import { performanceReport } from '../../../../src/analysis/performance/performance-report'
import { predict } from '../../../../src/analysis/what-if/predict'
import { startJob } from '../../../../src/model/job'
import { selectInstructions } from '../../../../src/query/select-instructions'
import { plainInstructions } from '../../../support/instructions'
import { dataOf, instruction } from '../../../support/recording'
import { runDemo } from '../../../support/run-demo'

/** Compares two recordings whole, neither of them the open one. */
function compareAll(before, after) {
  const sides = { before: { recording: 'before', part: 'all' }, after: { recording: 'after', part: 'all' } }
  return compare(dataOf([]), sides, startJob(), async (id) => ({ before, after })[id])
}

const marksOf = ({ overall, types, findings }) =>
  [
    ...[overall, ...types].flatMap(({ type, outcomes, stages }) =>
      Object.entries({ ...outcomes, ...stages }).map(
        ([name, { verdict }]) => `${type ?? 'all'} ${name} ${verdict}`,
      ),
    ),
    ...findings.map(({ kind, verdict }) => `${kind} ${verdict}`),
  ].filter((mark) => /(better|worse)$/.test(mark))

/** One busy queue in changing weather, so that neighbours wait, slow down and fail together. */
function queue(seed, { speed = { save: 1 }, failures = 0.03, count = 240, from = 0 } = {}) {
  const random = seededRandom(seed)
  const bell = () => random() + random() + random() - 1.5
  let [now, free, weather] = [from, from, 0]
  return Array.from({ length: count }, (_, number) => {
    const type = ['save', 'load', 'search'][Math.floor(random() * 3)]
    now -= 70 * Math.log(1 - random())
    weather = 0.8 * weather + 0.25 * bell()
    const begins = Math.max(now, free)
    free = begins + 40 * Math.exp(bell() * 0.6 + weather) * (speed[type] ?? 1)
    const ending = random() < failures * Math.exp(3 * weather) ? 'failed' : 'committed'
    return instruction(
      `${seed}-${number}`,
      type,
      [now, 'created'],
      [now, 'issued'],
      [begins, 'executing'],
      [free, ending],
    )
  }).flat()
}

async function shareOf(pairs, outcome) {
  let hits = 0
  for (let seed = 1; seed <= pairs; seed++) hits += Number(await outcome(seed))
  return hits / pairs
}

test('the distributions agree with their tables', () => {
  expect(studentTwoSided(12.706, 1)).toBeCloseTo(0.05, 4)
  expect(studentTwoSided(2.262, 9)).toBeCloseTo(0.05, 4)
  expect(studentTwoSided(-3.922, 18)).toBeCloseTo(0.001, 5)
  expect(normalTwoSided(1.96)).toBeCloseTo(0.05, 3)
  // The lady tasting tea: all four cups right is 1 in 70 on one side.
  expect(fisherTwoSided({ hits: 4, count: 4 }, { hits: 0, count: 4 })).toBeCloseTo(2 / 70, 10)
  expect(fisherTwoSided({ hits: 50_000, count: 100_000 }, { hits: 50_000, count: 100_000 })).toBe(1)
  expect(survivors([{ p: 0.04 }, { p: 0.01 }, { p: 0.03 }], 0.05)).toEqual([{ p: 0.01 }])
})

test('two runs of one workload get any mark at all less than 5% of the time', async () => {
  const rate = await shareOf(
    150,
    async (seed) => marksOf(await compareAll(dataOf(queue(seed)), dataOf(queue(-seed)))).length > 0,
  )
  expect(rate).toBeLessThan(0.05)
})

test('a type that takes half the time is found, in the stage that changed', async () => {
  const power = await shareOf(40, async (seed) => {
    const comparison = await compareAll(dataOf(queue(seed)), dataOf(queue(-seed, { speed: { save: 0.5 } })))
    return marksOf(comparison).includes('save EX better')
  })
  expect(power).toBeGreaterThanOrEqual(0.9)
})

test('five times the failures is worse', async () => {
  const power = await shareOf(20, async (seed) => {
    const [before, after] = [queue(seed, { count: 500 }), queue(-seed, { count: 500, failures: 0.15 })]
    return (await compareAll(dataOf(before), dataOf(after))).verdict === 'worse'
  })
  expect(power).toBeGreaterThanOrEqual(0.9)
})

test('the demo differs by nothing between seeds, and its race is cured by a lock', async () => {
  const run = async (options) => dataOf(await runDemo({ scenario: 'race', duration: 60_000, ...options }))
  const racy = await run({ seed: 1 })
  expect((await compareAll(racy, await run({ seed: 2 }))).verdict).toBe('same')

  const fixed = await compareAll(
    racy,
    await run({ seed: 2, strategies: [{ pattern: 'task:1', strategy: 'read-write' }] }),
  )
  expect(fixed.findings).toMatchObject([{ kind: 'stale-write', counts: [15, 0], verdict: 'better' }])
})

test('a change that is certain but tiny is not marked, and a few instructions are not tested', async () => {
  const steady = (count, takes) =>
    dataOf(
      Array.from({ length: count }, (_, at) =>
        instruction(`${at}`, 'save', [at, 'created'], [at + takes, 'committed']),
      ).flat(),
    )
  expect((await compareAll(steady(200, 100), steady(200, 102))).verdict).toBe('same')
  expect((await compareAll(steady(8, 100), steady(8, 50))).verdict).toBe('better')
  expect(await compareAll(steady(7, 100), steady(200, 10))).toMatchObject({
    verdict: 'rare',
    overall: {
      outcomes: { p50: { before: 100, after: 10, verdict: 'untested' }, rollbackRate: { before: null } },
    },
  })
})

test('parts of one recording: its halves, either side of a reload, and any two ranges', async () => {
  const data = dataOf([...queue(1, { count: 100 }), ...queue(2, { count: 60, from: 60_000 })], {
    marks: [{ kind: 'reload', time: 50_000 }],
  })
  const parts = (before, after) =>
    compare(data, { before: { part: before }, after: { part: after } }, startJob(), undefined)
  for (const sides of [
    ['first-half', 'second-half'],
    ['before-reload', 'since-reload'],
    [
      { start: 0, end: 3e4 },
      { start: 4e4, end: 9e4 },
    ],
  ]) {
    expect(await parts(...sides)).toMatchObject({ overall: { counts: [100, 60] }, overlapping: false })
  }
  expect((await parts('all', 'second-half')).overlapping).toBe(true)
})

const runs = (count, type, takes, first = 0) =>
  plainInstructions(count, { first, shape: (n) => ({ type, takes: takes + (n % 3) }) })

test.each([1, 3, 7])(
  'a large change in a type of %i runs is too rare to test, and not "no change"',
  async (count) => {
    const [before, after] = [2_002, 102].map((takes) =>
      dataOf([...runs(200, 'load', 20), ...runs(count, 'export', takes, 200)]),
    )
    const { verdict, types } = await compareAll(before, after)
    expect(verdict).toBe('rare')
    expect(types.find(({ type }) => type === 'export').outcomes.p50).toMatchObject({
      verdict: 'untested',
      rare: true,
    })
  },
)

test('recordings that share no type get no verdict and no mark', async () => {
  const comparison = await compareAll(dataOf(runs(100, 'load', 2_000)), dataOf(runs(100, 'save', 20)))
  expect([comparison.verdict, marksOf(comparison)]).toEqual(['unrelated', []])
})

test('a count lists exactly what it counted, in a first look too', async () => {
  const data = dataOf(runs(2_501, 'load', 950))
  for (const quick of [false, true]) {
    const sides = { before: { part: 'first-half' }, after: { part: 'second-half' }, quick }
    const { firstLook, ranges, overall } = await compare(data, sides, startJob())
    expect([firstLook, overall.counts[0] + overall.counts[1]]).toEqual([quick, 2_501])
    expect(ranges.map((range) => selectInstructions(data, { query: startedIn(range) }).length)).toEqual(
      overall.counts,
    )
  }
})

test('more of a slow type and less of a quick one is no change in either', async () => {
  const mix = (quick, slow) => dataOf([...runs(quick, 'load', 20), ...runs(slow, 'export', 2_000, quick)])
  const comparison = await compareAll(mix(180, 20), mix(20, 180))
  expect([comparison.verdict, comparison.otherMix, marksOf(comparison)]).toEqual(['same', true, []])
})

/** 100 saves of 100 ms, of which `shape` changes some. */
const saves = (shape = () => {}) =>
  dataOf(
    Array.from({ length: 100 }, (_, at) => {
      const { type = 'save', takes = 100 + (at % 20), ending = 'committed' } = shape(at) ?? {}
      return instruction(
        `${at}`,
        type,
        [at * 1e4, 'created'],
        [at * 1e4, 'executing'],
        [at * 1e4 + takes, ending],
      )
    }).flat(),
  )

test.each([
  ['scattered cancellations', (at) => at % 5 < 3 && { ending: 'cancelled' }, 'changed', 'cancelRate'],
  ['a run of cancellations', (at) => at < 30 && { ending: 'cancelled' }, 'rare', 'cancelRate'],
  ['six stalls', (at) => at % 17 === 0 && { takes: 3_756 }, 'rare', 'p95'],
  ['a slow new type', (at) => at === 50 && { type: 'export', takes: 9_000 }, 'rare', 'p50'],
  ['a new type that fails', (at) => at === 50 && { type: 'export', ending: 'failed' }, 'rare', 'errorRate'],
])('%s reach the headline, whether they come or go', async (_, shape, expected, figure) => {
  for (const sides of [
    [saves(), saves(shape)],
    [saves(shape), saves()],
  ]) {
    const { verdict, types } = await compareAll(...sides)
    expect(verdict).toBe(expected)
    expect(types.some(({ outcomes }) => outcomes[figure].rare || outcomes[figure].verdict === verdict)).toBe(
      true,
    )
  }
})

test('a type has one count on Performance, What if and Compare', async () => {
  const data = saves((at) => at < 30 && { ending: at < 20 ? 'cancelled' : 'executing' })
  const countsOf = (types) =>
    Object.fromEntries(types.map(({ type, count, counts }) => [type, count ?? counts[0]]))
  const counts = countsOf(performanceReport(data, {}).types)
  expect(counts).toEqual({ save: 70 })
  expect(countsOf((await predict(data, { change: {} }, startJob())).types)).toMatchObject(counts)
  expect(countsOf((await compareAll(data, data)).types)).toMatchObject(counts)
})
