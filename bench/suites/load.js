// The load of a Vue app under Vite's dev server, with the plugin's defaults, in a tab whose recording holds
// 1,000,000 events and in one whose recording is new, reloaded in turn. The time runs from the navigation until
// the app is mounted. Processor time is that of the page's whole process, the worker included, until a second
// after the recorder is ready. Memory is the heap and buffers of the page and its worker then, after a collection.
// Each figure is the median of the rounds' ratios, with its 90% interval.
import { gzipSync } from 'node:zlib'
import { memoryOf } from '../../tests/support/page-memory.js'
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'

const ROUNDS = roundsOr(24)
const HISTORY = 1_000_000
/** "The same", allowing for noise. */
const SAME = 1.1

/** Runs in the page. */
async function fillRecording(events) {
  const { collector, logger } = window.frontcpu
  for (let id = 0; id < events / 4; id++) {
    const address = {
      instructionId: `old-${id}`,
      instructionType: `task.kind${id % 20}`,
      correlationId: `c-${id}`,
    }
    collector.emit({
      ...address,
      eventType: 'instruction.created',
      payload: { payload: { id, title: `Task ${id}` } },
    })
    for (const step of ['executing', 'responded', 'committed'])
      collector.emit({ ...address, eventType: `instruction.${step}`, payload: {} })
    if (id % 10_000 === 0) await logger.flush()
  }
  await logger.flush()
}

async function reload({ page, processorTime }) {
  const before = await processorTime('ProcessTime')
  await page.reload()
  const mounted = await (await page.waitForFunction(() => window.mountedAt)).jsonValue()
  await page.evaluate(() => window.frontcpu?.ready)
  await page.waitForTimeout(1000)
  return {
    mounted,
    processor: (await processorTime('ProcessTime')) - before,
    memory: (await memoryOf(page)).total / 1e6,
  }
}

/** Of the scripts that the plugin adds to the page's HTML, and all that they import. */
async function addedScriptBytes(watchedPage, unwatchedPage) {
  const scriptsOf = (page) =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .filter(({ initiatorType, startTime }) => initiatorType === 'script' && startTime < window.mountedAt)
        .map(({ name }) => name),
    )
  const pathOf = (url) => new URL(url).pathname
  const own = new Set((await scriptsOf(unwatchedPage)).map(pathOf))
  const added = (await scriptsOf(watchedPage)).filter(
    (url) =>
      /frontcpu|__cpu/.test(pathOf(url)) && !own.has(pathOf(url)) && !url.includes('/node_modules/.vite/'),
  )
  const sizes = await Promise.all(
    added.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  )
  return sizes.reduce((sum, size) => sum + size)
}

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const [full, empty, off] = [await open(watched), await open(watched), await open(unwatched)]
    const bytes = await addedScriptBytes(empty.page, off.page)
    report({
      measure: "What the page loads before the app's first line, gzipped",
      ours: `${(bytes / 1000).toFixed(1)} kB`,
      target: 'under 40 kB',
      met: bytes < 40_000,
    })

    await full.page.evaluate(fillRecording, HISTORY)
    const [, ...rounds] = await inTurn(1 + ROUNDS, {
      full: () => reload(full),
      empty: () => reload(empty),
      off: () => reload(off),
    })
    const { totalEvents } = await full.page.evaluate(() => window.frontcpu.logger.getStats())
    if (totalEvents < HISTORY) throw new Error(`The history has only ${totalEvents} events.`)

    for (const [field, unit, measure] of [
      ['mounted', 'ms', 'Time until the app is mounted'],
      ['processor', 'ms', 'Processor time of the load, worker included'],
      ['memory', 'MB', 'Memory after the load, worker included'],
    ]) {
      const typical = (side) => `${median(rounds.map((round) => round[side][field])).toFixed(1)} ${unit}`
      const ratio = medianWithInterval(rounds.map((round) => round.full[field] / round.empty[field]))
      report({
        measure: `${measure}, 1,000,000 events of history`,
        ours: typical('full'),
        beside: `${typical('empty')} with none; ${typical('off')} unwatched`,
        result: withInterval(ratio, '×', 2),
        target: 'the same, within 10%',
        met: ratio.value <= SAME,
      })
    }
  })
