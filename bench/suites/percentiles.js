// A type's percentiles by selection, beside sorting the same latencies. Selection is written by hand, and this is
// what it earns. Each time is the median of many runs, taken in turn.
import { fileURLToPath } from 'node:url'
import { runnerImport } from 'vite'
import { median } from '../harness.js'

const COUNTS = [10_000, 100_000]
const RUNS = 41
const STATISTICS = fileURLToPath(new URL('../../src/model/statistics.ts', import.meta.url))

function timed(run) {
  const start = performance.now()
  run()
  return performance.now() - start
}

export default async (report) => {
  const { distributionOf, sorted } = (await runnerImport(STATISTICS)).module
  for (const count of COUNTS) {
    const latencies = Float64Array.from({ length: count }, () => 40 * Math.exp(2 * Math.random()))
    const runs = Array.from({ length: RUNS }, () =>
      [distributionOf, sorted].map((way) => timed(() => way(latencies))),
    )
    const [selecting, sorting] = [0, 1].map((way) => median(runs.map((run) => run[way])))
    report({
      measure: `Percentiles of ${count.toLocaleString('en')} latencies`,
      ours: `${selecting.toFixed(2)} ms`,
      beside: `${sorting.toFixed(2)} ms, sorting`,
      result: `${(sorting / selecting).toFixed(1)}×`,
    })
  }
}
