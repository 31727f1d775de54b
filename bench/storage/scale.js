import { median } from '../harness.js'
import { call, figure, ratioReporter, repeat } from './rounds.js'
import { freshTab, inFreshTab } from './tabs.js'

const MILLION = 1_000_000
const ROWS = 20_000
const STORE_ROUNDS = 3
const QUERY_ROUNDS = 21
const OURS = ['store', 'reopen']
const QUESTIONS = {
  filter: 'A three-condition filter',
  percentiles: "One type's percentiles",
  slowest: 'The ten slowest',
}

const diskUsage = (page) => page.evaluate(async () => (await navigator.storage.estimate()).usage)

/** Asks each side in turn, so that a slow spell of the machine falls on all alike. */
async function askInTurn(sides) {
  const answers = sides.map(() => ({}))
  for (const question of [...Object.keys(QUESTIONS), 'search']) {
    const runs = sides.map(() => [])
    for (let round = 0; round < QUERY_ROUNDS; round++) {
      for (const [side, [page, name]] of sides.entries()) runs[side].push(await call(page, name, question))
    }
    runs.forEach((times, side) => {
      answers[side][question] = {
        ms: median(times.map(({ ms }) => ms)),
        first: times[0].ms,
        size: times[0].result,
      }
    })
  }
  return answers
}

async function reopening(page, name, events) {
  const runs = await repeat(3, async () => {
    await page.reload()
    return call(page, name)
  })
  if (runs.some(({ result }) => result !== events)) throw new Error('Not every event was read back.')
  return median(runs.map(({ ms }) => ms))
}

async function storeAndReopen({ page, memory }, [store, reopen], count) {
  const { ms, events } = await call(page, store, count)
  const written = await memory()
  const disk = (await diskUsage(page)) / events
  return { store: ms, events, written, disk, reopen: await reopening(page, reopen, events) }
}

const medians = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]))

async function measureStoring(context, url) {
  const run = (names, count) => inFreshTab(context, url, (tab) => storeAndReopen(tab, names, count))
  const rounds = await repeat(STORE_ROUNDS, async () => [
    await run(['storeRows', 'readRows'], ROWS),
    await run(OURS, MILLION / 10),
    await run(OURS, MILLION),
  ])
  return [0, 1, 2].map((side) => medians(rounds.map((round) => round[side])))
}

async function measureReading(context, url) {
  const tabs = [
    await freshTab(context, url),
    await freshTab(context, url, true),
    await freshTab(context, url, true),
  ]
  const [small, ours, theirs] = tabs
  await storeAndReopen(small, OURS, MILLION / 10)
  await storeAndReopen(ours, OURS, MILLION)
  await call(theirs.page, 'fillTheirs', MILLION)
  const theirMemory = await theirs.memory()
  const answers = await askInTurn([
    [small.page, 'askOurs'],
    [theirs.page, 'askTheirs'],
    [ours.page, 'askOurs'],
  ])
  const reopened = await ours.memory()
  await call(ours.page, 'readRequests')
  const analysed = await ours.memory()
  const whole = await call(ours.page, 'readAll')
  for (const { page } of tabs) await page.close()
  return [
    { answers: answers[0] },
    { answers: answers[2], reopened, analysed, whole },
    { answers: answers[1], memory: theirMemory },
  ]
}

export async function measureScale(report, context, url) {
  const [rows, small, ours] = await measureStoring(context, url)
  const [smallRead, oursRead, theirs] = await measureReading(context, url)
  Object.assign(small, smallRead)
  Object.assign(ours, oursRead, { memory: Math.max(ours.written, oursRead.reopened) })
  if (ours.answers.filter.size !== theirs.answers.filter.size)
    throw new Error('The filters found different events.')

  const ratio = ratioReporter(report)
  const rate = ({ events, store }) => (events / store) * 1000
  ratio('Events stored', 'events/s', rate(ours), 'Dexie rows', rate(rows), 50)
  ratio('Disk per event', 'B', ours.disk, 'Dexie rows', rows.disk, 6)
  ratio(
    'Reopening 1,000,000 events',
    'ms',
    ours.reopen,
    'Dexie rows',
    (rows.reopen * ours.events) / rows.events,
    20,
  )
  ratio('Memory at 1,000,000 events', 'MB', ours.memory, 'front-cpu', theirs.memory, 4)
  ratio('The same, once every request has been analysed', 'MB', ours.analysed, 'front-cpu', theirs.memory, 4)
  for (const [question, title] of Object.entries(QUESTIONS)) {
    const { ms, size } = ours.answers[question]
    ratio(`${title} (${figure(size, 'found')})`, 'ms', ms, 'front-cpu', theirs.answers[question].ms, 20)
  }
  const { search, filter } = ours.answers
  report({
    measure: 'The same filter with `limit: 0`, which finds the events and returns none',
    ours: figure(search.ms, 'ms'),
    beside: `${figure(filter.ms, 'ms')} with them`,
  })
  const threeOf = ({ answers }) => Object.keys(QUESTIONS).map((question) => answers[question])
  const firsts = (side) =>
    threeOf(side)
      .map(({ first }) => figure(first, 'ms'))
      .join(', ')
  report({
    measure: 'The first call of each of the three',
    ours: firsts(ours),
    beside: `${firsts(theirs)}, front-cpu`,
  })
  report({
    measure: '`query()` with no filter, which returns all 1,000,000 events',
    ours: `${figure(ours.whole.ms, 'ms')}; the page waits at most ${figure(ours.whole.held, 'ms')}`,
  })
  const query = (side) => threeOf(side).reduce((sum, { ms }) => sum + ms, 0)
  for (const [name, timeOf] of [
    ['Ingest', ({ store }) => store],
    ['Reopening', ({ reopen }) => reopen],
    ['The three queries', query],
  ]) {
    const growth = timeOf(ours) / timeOf(small)
    report({
      measure: `${name}, from 100,000 to 1,000,000 events`,
      ours: figure(timeOf(ours), 'ms'),
      beside: `${figure(timeOf(small), 'ms')} at 100,000`,
      result: `${growth.toFixed(1)}×`,
      target: 'at most 12×',
      met: growth <= 12,
    })
  }
}
