import { generate } from '../../../src/demo'

const PAYLOAD_BYTES = 500

let runs = 0

/** Events as the pipeline hands them to a sink, and their times. Each run has instructions of its own. */
export async function demoEvents(count, seed = ++runs) {
  const [events, times] = [[], []]
  const sink = { enabled: true, record: (event, at) => (events.push(event), times.push(at)) }
  await generate({ events: count, sink, seed, payloadBytes: PAYLOAD_BYTES })
  return { events, times }
}

export async function timed(work) {
  const start = performance.now()
  const result = await work()
  return { ms: performance.now() - start, result }
}

const FILTER = { instructionType: 'task.update', eventType: 'instruction.committed', minLatency: 500 }

/** The questions, for any logger with these methods. Each returns the size of its answer. */
export const questionsFor = (logger, cpuDebugger) => ({
  filter: async () => (await logger.query(FILTER)).length,
  percentiles: async () => (await logger.analyzeInstructionPerformance('task.update')).count,
  slowest: async () => (await cpuDebugger.getSlowestInstructions(10)).length,
})
