import { median } from '../harness.js'
import { roundsOr } from '../intervals.js'
import { call, figure, ratioReporter, repeat } from './rounds.js'
import { freshTab, inFreshTab } from './tabs.js'

const MILLION = 1_000_000
const ROWS = 20_000
const STORE_ROUNDS = roundsOr(3)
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
  for (const question of Object.keys(QUESTIONS)) {
    const runs = sides.map(() => [])
    for (let round = 0; round < QUERY_ROUNDS; round++) {
      for (const [side, [page, name]] of sides.entries()) runs[side].push(await call(page, name, question))
    }
    runs.forEach((times, side) => {
      answers[side][question] = { ms: median(times.map(({ ms }) => ms)), size: times[0].result }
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

async function storeAndReopen({ page }, [store, reopen], count) {
  const { ms, events } = await call(page, store, count)
  const disk = (await diskUsage(page)) / events
  return { store: ms, events, disk, reopen: await reopening(page, reopen, events) }
}

const medians = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]))

async function measureStoring(context, url) {
  const run = (names, count) => inFreshTab(context, url, (tab) => storeAndReopen(tab, names, count))
  const rounds = await repeat(STORE_ROUNDS, async () => [
    await run(['storeRows', 'readRows'], ROWS),
    await run(OURS, MILLION),
  ])
  return [0, 1].map((side) => medians(rounds.map((round) => round[side])))
}

async function measureReading(context, url) {
  const ours = await freshTab(context, url)
  const theirs = await freshTab(context, url, true)
  await storeAndReopen(ours, OURS, MILLION)
  await call(theirs.page, 'fillTheirs', MILLION)
  const theirMemory = await theirs.memory()
  const [ourAnswers, theirAnswers] = await askInTurn([
    [ours.page, 'askOurs'],
    [theirs.page, 'askTheirs'],
  ])
  await call(ours.page, 'readRequests')
  const ourMemory = await ours.memory()
  for (const { page } of [ours, theirs]) await page.close()
  return [
    { answers: ourAnswers, memory: ourMemory },
    { answers: theirAnswers, memory: theirMemory },
  ]
}

export async function reportStoring(report, context, url) {
  const [rows, ours] = await measureStoring(context, url)
  const ratio = ratioReporter(report)
  const rate = ({ events, store }) => (events / store) * 1000
  ratio('Storing a burst', 'events/s', rate(ours), 'Dexie rows', rate(rows))
  ratio('Disk per event', 'B', ours.disk, 'Dexie rows', rows.disk)
  ratio('Reopening', 'ms', ours.reopen, 'Dexie rows', (rows.reopen * ours.events) / rows.events)
}

export async function reportReading(report, context, url) {
  const [ours, theirs] = await measureReading(context, url)
  if (ours.answers.filter.size !== theirs.answers.filter.size)
    throw new Error('The filters found different events.')
  const ratio = ratioReporter(report)
  ratio('Memory of an analysed recording', 'MB', ours.memory, 'front-cpu', theirs.memory)
  for (const [question, title] of Object.entries(QUESTIONS)) {
    const { ms, size } = ours.answers[question]
    ratio(`${title} (${figure(size, 'found')})`, 'ms', ms, 'front-cpu', theirs.answers[question].ms)
  }
}
