// A Vue app under Vite's dev server, with the plugin's defaults and without the plugin, in turn.
// - Render: the main thread's processor time to put 10,000 new reactive rows on screen; and that of the script
//   alone, without style, layout and paint.
// - Hot update: from saving a component's file until the page shows its new text, on the clock.
// Each figure is the median of the rounds' ratios, with its 90% interval, after three rounds to warm up.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'

const WARM_UP = 3
const ROUNDS = roundsOr(40)

const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))

async function render({ page, devtools, processorTime }) {
  await page.evaluate(() => window.showRows(0))
  await page.evaluate(painted)
  await devtools.send('HeapProfiler.collectGarbage')
  const before = await processorTime()
  const script = await page.evaluate(async () => {
    const start = performance.now()
    await window.showRows(10_000)
    return performance.now() - start
  })
  await page.evaluate(painted)
  return { script, whole: (await processorTime()) - before }
}

async function hotUpdate({ page }, { root }, edition) {
  const file = join(root, 'PageTitle.vue')
  const text = `edition ${edition}`
  await page.evaluate((text) => {
    window.shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector('h1').textContent !== text) return
        observer.disconnect()
        resolve(performance.timeOrigin + performance.now())
      })
      observer.observe(document.body, { subtree: true, childList: true, characterData: true })
    })
  }, text)
  // The file watcher drops a change that follows another too closely.
  await sleep(100)
  const source = readFileSync(file, 'utf8').replace(/edition \d+/, text)
  const savedAt = performance.timeOrigin + performance.now()
  writeFileSync(file, source)
  return { whole: (await page.evaluate(() => window.shown)) - savedAt }
}

export default (report) =>
  withDevApp({}, async ({ watched, unwatched, open }) => {
    const [on, off] = [await open(watched), await open(unwatched)]
    function compare(measure, all, field, percent) {
      const rounds = all.slice(WARM_UP)
      const more = medianWithInterval(rounds.map((round) => 100 * (round.on[field] / round.off[field] - 1)))
      const typical = (side) => `${median(rounds.map((round) => round[side][field])).toFixed(1)} ms`
      report({
        measure,
        ours: typical('on'),
        beside: `${typical('off')} unwatched`,
        result: withInterval(more, '% more', 1),
        ...(percent && { target: `within ${percent}%`, met: more.value <= percent }),
      })
    }

    const updates = await inTurn(WARM_UP + 3 * ROUNDS, {
      on: (round) => hotUpdate(on, watched, round + 1),
      off: (round) => hotUpdate(off, unwatched, round + 1),
    })
    compare('A hot update', updates, 'whole', 10)
    const renders = await inTurn(WARM_UP + ROUNDS, { on: () => render(on), off: () => render(off) })
    compare('A render of 10,000 rows', renders, 'whole', 5)
    compare('Its script alone, on the clock', renders, 'script')
  })
