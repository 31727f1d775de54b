import * as theirs from 'front-cpu'
import { generate } from '../../src/demo'
import * as ours from '../../src/index'

const libraries = { ours, theirs }
const discard = ours.pipelineSink({ enabled: true, record() {} })
let ids = 0

// front-cpu prints when it starts and stops, even without its debug entry.
console.log = () => {}

for (const library of Object.values(libraries)) {
  library.setCorrelationIdGenerator({ generate: () => `c${++ids}` })
  library.registerISA({
    noop: {
      meta: { description: '', category: 'task', priority: 5, resourceIdentifier: ({ key }) => [`r:${key}`] },
      execute: async () => {},
    },
  })
}

/** Dispatches `count` no-ops in one go, `repeat` times, and returns the milliseconds until the last ended. */
window.runNoops = async ({ library, count, oneResource, slots, repeat = 1, recording }) => {
  const pipeline = new libraries[library].Pipeline({ maxConcurrency: slots, sink: recording && discard })
  pipeline.start()
  const start = performance.now()
  for (let round = 0; round < repeat; round++) {
    await Promise.all(
      Array.from({ length: count }, (_, index) =>
        pipeline.dispatch('noop', { key: oneResource ? 0 : index }),
      ),
    )
  }
  const elapsed = performance.now() - start
  pipeline.stop()
  return elapsed
}

window.runGenerate = async (events) => {
  const start = performance.now()
  const slices = []
  let sliceStart
  const sink = { enabled: true, record: () => (sliceStart ??= performance.now()) }
  const onProgress = () => {
    if (sliceStart) slices.push(performance.now() - sliceStart)
    sliceStart = undefined
  }
  await generate({ events, sink, onProgress })
  return { elapsed: performance.now() - start, longestSlice: Math.max(...slices) }
}
