import { SCENARIO_NAMES } from '../../src/demo'
import { resolveSettings } from '../../src/demo/run'
import { Simulation } from '../../src/demo/simulation'
import { distributionOf } from '../../src/model/statistics'
import { choicesOf } from '../../src/analysis/what-if/choices'
import { predict } from '../../src/analysis/what-if/predict'
import { startJob } from '../../src/model/job'
import { dataOf } from '../../tests/support/recording'
import { DEMO_ORIGIN, runDemo } from '../../tests/support/run-demo'

const DURATION = 60_000
/** More than a run draws. */
const SKIPPED_DRAWS = 1_000_000

/** The p95 of the demo when it is really run with the change. `otherLuck` keeps the people and redraws the delays. */
async function rerun(settings, { slots, resource, faster }, { otherLuck = false } = {}) {
  const latencies = []
  const record = ({ eventType, latency }) => {
    if (eventType === 'instruction.committed' || eventType === 'instruction.failed') latencies.push(latency)
  }
  const simulation = new Simulation(resolveSettings(settings), {
    origin: DEMO_ORIGIN,
    sink: { enabled: true, record },
    slots,
    strategies: resource && [resource],
  })
  const { server, network } = simulation.traffic.app
  for (let draw = 0; otherLuck && draw < SKIPPED_DRAWS; draw++) {
    server.random()
    network.random()
  }
  const serve = server.serve.bind(server)
  server.serve = (request) => {
    const reply = serve(request)
    return request.owner.type === faster?.type
      ? { ...reply, thinkTime: reply.thinkTime / faster.factor }
      : reply
  }
  await simulation.run({ duration: DURATION })
  await simulation.finish()
  return distributionOf(latencies).p95
}

window.scenarios = SCENARIO_NAMES

/** For each change, the p95 that was recorded, the one predicted, and those of two reruns. */
window.tryChanges = async (settings, changes) => {
  const data = dataOf(await runDemo({ ...settings, duration: DURATION }))
  const results = []
  for (const change of changes) {
    const { recorded, after } = await predict(data, { change }, startJob())
    results.push({
      recorded: recorded.p95,
      predicted: after.p95,
      actual: await rerun(settings, change),
      again: await rerun(settings, change, { otherLuck: true }),
    })
  }
  return results
}

window.timeLargeRecording = async (events) => {
  const data = dataOf(await runDemo({ events }))
  const time = async (question, args) => {
    window.gc()
    const start = performance.now()
    // A job reports its progress just before each turn that it gives up.
    const marks = [start]
    await question(data, args, startJob({ onProgress: () => marks.push(performance.now()) }))
    marks.push(performance.now())
    const slices = marks.slice(1).map((mark, index) => mark - marks[index])
    return { elapsed: marks.at(-1) - start, longestSlice: Math.max(...slices) }
  }
  return {
    instructions: data.rows.length,
    choices: await time(choicesOf, {}),
    prediction: await time(predict, {
      change: { resource: { pattern: 'task:*', strategy: 'out-of-order' } },
    }),
  }
}
