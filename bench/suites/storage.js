// Recording and storage beside their peers, in Chromium with a profile on disk, from a production build, on
// the steady demo's events with 500 bytes of text in every instruction's payload.
//
// - Main-thread costs are the thread's CPU time (DevTools' ThreadTime), as medians of rounds taken in turn.
//   "Live" runs the demo on the real clock with the collector on and off, so it includes building the events,
//   tracing the phases and finding call sources. "Paced" and "hot loop" give the same prepared events to the
//   collector and to the OpenTelemetry web SDK (a span per instruction, stage and phase; batch processor; OTLP
//   exporter to loopback), flush included, less the cost of a loop that records nothing.
// - Dexie gets a row per event with three indexes, in bulkAdds of 1,000, on 20,000 events; its reading is scaled
//   to a million. Ours is timed from the first event given to the collector until the last is stored. Disk is
//   the origin's usage, by navigator.storage.estimate().
// - Reopening runs from starting the worker in a reloaded page to the answer of getStats().
// - Memory is heap, array buffers and external strings after a collection, of the page and its worker, less
//   those of an empty page. Ours is the larger of the page that wrote the events and the page that reopened them.
//   Network events are folded into rows only when a question reads them, so it is taken again after getFindings().
// - Storing and reopening are medians of three rounds, and queries of 21 calls, with the sides taken in turn.
//   Ours include the round trip to the worker; neither side caches.
//
// FRONTCPU_BENCH_PART=capture or =scale runs one half.
import { createServer } from 'node:http'
import { median, withBuiltPage } from '../harness.js'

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

const call = (page, name, argument) =>
  page.evaluate(([name, argument]) => window[name](argument), [name, argument])
const figure = (value, unit) => `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`

async function repeat(times, measure) {
  const results = []
  for (let round = 0; round < times; round++) results.push(await measure(round))
  return results
}

/** Reports how many times better ours is. */
function ratioReporter(report) {
  return (measure, unit, ours, peer, theirs, target) => {
    const ratio = unit.endsWith('/s') ? ours / theirs : theirs / ours
    const beside = `${figure(theirs, unit)}, ${peer}`
    report({
      measure,
      ours: figure(ours, unit),
      beside,
      result: `${ratio.toFixed(1)}×`,
      target: `${target}×`,
      met: ratio >= target,
    })
  }
}

async function measureCapture(report, page) {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable')
  const threadTime = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value *
    1e6
  const perInstruction = async (name, argument) => {
    const before = await threadTime()
    const instructions = await call(page, name, argument)
    return ((await threadTime()) - before) / instructions
  }

  const collector = createServer((request, response) => {
    const headers = {
      'Access-Control-Allow-Origin': '*',
      'Access-Control-Allow-Headers': '*',
      'Access-Control-Max-Age': 600,
    }
    request.resume().on('end', () => response.writeHead(200, headers).end('{}'))
  })
  await new Promise((resolve) => collector.listen(0, '127.0.0.1', resolve))
  const collectorUrl = `http://127.0.0.1:${collector.address().port}/v1/traces`
  const compare = async (rounds, events, paced) => {
    const results = await repeat(rounds, async () => {
      const costs = {}
      for (const side of ['nothing', 'ours', 'otel']) {
        await call(page, 'prepare', { events, side, collectorUrl })
        costs[side] = await perInstruction('replay', paced)
      }
      return costs
    })
    return ['ours', 'otel'].map((side) => median(results.map((costs) => costs[side] - costs.nothing)))
  }
  const hot = await compare(5, 60_000, false)
  const paced = await compare(7, 5_000, true)
  collector.close()

  await call(page, 'runLive', { recording: true, seconds: 3, seed: 0 })
  const live = await repeat(11, async (seed) => {
    const run = (options) => perInstruction('runLive', { seconds: 3, seed, ...options })
    const off = await run({ recording: false })
    const whole = (await run({ recording: true })) - off
    const lean = (await run({ recording: true, callSources: false })) - off
    return { off, whole, lean, bare: (await run({ recording: false, bare: true })) - off }
  })
  for (const [side, measure] of [
    ['whole', 'Main thread, live at 100 instructions a second'],
    ['lean', 'The same with `callSources: false`'],
    ['bare', 'No recording: only a stack frame a dispatch and an empty message every 50 ms'],
  ]) {
    const cost = median(live.map((round) => round[side]))
    report({
      measure,
      ours: `+${figure(cost, 'µs')} an instruction`,
      beside: `${figure(median(live.map(({ off }) => off)), 'µs')}, recording off`,
      result: `${(cost / 100).toFixed(2)}% of the thread`,
      ...(side !== 'bare' && { target: 'under 1%', met: cost < 100 }),
    })
  }
  const ratio = ratioReporter(report)
  ratio('One instruction, paced', 'µs', paced[0], 'OpenTelemetry', paced[1], 2)
  ratio('One instruction, in a hot loop', 'µs', hot[0], 'OpenTelemetry', hot[1], 4)
}

/** In MB, of a page and its workers. */
async function memoryOf(page) {
  const session = await page.context().newCDPSession(page)
  const workers = []
  session.on('Target.attachedToTarget', ({ sessionId }) => workers.push(sessionId))
  await session.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: false,
  })
  if (workers.length !== page.workers().length) throw new Error('A worker could not be measured.')
  const senders = workers.map((sessionId) => (method) => {
    const reply = new Promise((resolve) =>
      session.once('Target.receivedMessageFromTarget', ({ message }) => resolve(JSON.parse(message).result)),
    )
    return session
      .send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id: 1, method }) })
      .then(() => reply)
  })
  let bytes = 0
  for (const send of [(method) => session.send(method), ...senders]) {
    await repeat(2, () => send('HeapProfiler.collectGarbage'))
    const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage')
    bytes += usedSize + backingStorageSize
  }
  await session.detach()
  return bytes / 1e6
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

/** A tab of its own. Unless `keepStored`, the origin has nothing stored. */
async function freshTab(context, url, keepStored = false) {
  const page = await context.newPage()
  const session = await context.newCDPSession(page)
  if (!keepStored)
    await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' })
  await page.goto(url)
  const empty = await memoryOf(page)
  return { page, memory: async () => (await memoryOf(page)) - empty }
}

async function inFreshTab(context, url, measure) {
  const tab = await freshTab(context, url)
  const result = await measure(tab)
  await tab.page.close()
  return result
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
  for (const { page } of tabs) await page.close()
  return [
    { answers: answers[0] },
    { answers: answers[2], reopened, analysed },
    { answers: answers[1], memory: theirMemory },
  ]
}

async function measureScale(report, context, url) {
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

export default (report) =>
  withBuiltPage('bench/pages/storage.html', async ({ context, url }) => {
    const part = process.env.FRONTCPU_BENCH_PART
    if (part !== 'scale') await inFreshTab(context, url, ({ page }) => measureCapture(report, page))
    if (part !== 'capture') await measureScale(report, context, url)
  })
