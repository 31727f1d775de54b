// What it costs that the dev server keeps recordings: the plugin's defaults beside `relay: false`, in turn, while a
// Vue app runs 100 pipeline instructions a second. The dev server's own work is to compile and serve a component
// that it has not seen, on the clock, with the client in the same process. Each figure is the median of the
// rounds' differences or ratios, with its 90% interval.
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withDevApp } from '../dev-app.js'
import { median } from '../harness.js'
import { inTurn, medianWithInterval, roundsOr, withInterval } from '../intervals.js'
import { checkRecorded, pacedRounds } from '../paced.js'

const ROUNDS = roundsOr(10)
const COMPONENTS = 20
const PAUSE_MS = 35
/** "The same", allowing for noise. */
const SAME = 1.1

let components = 0

/** The mean, so that one long wait behind the relay counts. */
async function compileTime({ root, url }) {
  let total = 0
  for (let count = 0; count < COMPONENTS; count++) {
    const name = `Copy${++components}.vue`
    copyFileSync(join(root, 'TaskRows.vue'), join(root, name))
    await sleep(PAUSE_MS)
    const start = performance.now()
    const code = await (await fetch(url + name)).text()
    total += performance.now() - start
    if (!code.includes('_sfc_main')) throw new Error(`${name} was not compiled.`)
  }
  return total / COMPONENTS
}

async function sideOf(server, browser) {
  const round = await pacedRounds(browser, 'pipeline')
  return {
    async alone() {
      const [start, cpu, worker] = [
        performance.now(),
        process.cpuUsage(),
        await browser.processorTime('ProcessTime'),
      ]
      const page = await round()
      const share = (ms) => (100 * ms) / (performance.now() - start)
      const { user, system } = process.cpuUsage(cpu)
      const renderer = share((await browser.processorTime('ProcessTime')) - worker)
      return { page, server: share((user + system) / 1000), renderer }
    },
    compiling: async () => ({ compile: (await Promise.all([compileTime(server), round()]))[0] }),
  }
}

export default (report) =>
  withDevApp({ beside: { relay: false } }, async ({ watched, unwatched, open }) => {
    const browser = await open(watched)
    const [on, off] = [await sideOf(watched, browser), await sideOf(unwatched, await open(unwatched))]
    const [, ...alone] = await inTurn(1 + ROUNDS, { on: on.alone, off: off.alone })
    const [, ...compiling] = await inTurn(1 + ROUNDS, { on: on.compiling, off: off.compiling })
    await checkRecorded(browser, 'task.update', 2 + 2 * ROUNDS)

    function compare(measure, rounds, field, unit, digits) {
      const typical = (side) => `${median(rounds.map((round) => round[side][field])).toFixed(digits)}${unit}`
      const added = medianWithInterval(rounds.map((round) => round.on[field] - round.off[field]))
      const beside = `${typical('off')} with \`relay: false\``
      return { measure, ours: typical('on'), beside, result: `${withInterval(added, unit, digits)} more` }
    }
    for (const row of [
      ["The page's main thread, for one instruction", alone, 'page', ' µs', 0],
      ['The dev server compiles and serves a component', compiling, 'compile', ' ms', 2],
    ]) {
      const [, rounds, field] = row
      const met = median(rounds.map((round) => round.on[field] / round.off[field])) <= SAME
      report({ ...compare(...row), target: 'the same, within 10%', met })
    }
    report(compare("The page's process with its worker, as a share of one core", alone, 'renderer', '%', 1))
    report(compare("The dev server's process with the relay's thread, likewise", alone, 'server', '%', 1))
  })
