import { Pipeline, SimulatedNetwork } from 'frontcpu-devtools'

const PACE_MS = 10

function dispatcher({ seed, slots }) {
  const pipeline = new Pipeline({
    maxConcurrency: slots,
    transport: new SimulatedNetwork({ seed, profile: 'wifi', server: ({ body }) => ({ body }) }),
    isa: {
      'task.update': {
        meta: { resourceIdentifier: ({ id }) => [`task:${id}`] },
        request: { method: 'PATCH', url: ({ id }) => `/api/tasks/${id}` },
      },
    },
  })
  pipeline.start()
  return (id) => pipeline.dispatch('task.update', { id, title: `Task ${id}` })
}

/** The mean, in ms. */
export async function latency({ count, seed }) {
  const dispatch = dispatcher({ seed, slots: Infinity })
  const latencies = await Promise.all(
    Array.from({ length: count }, async (_, id) => {
      await new Promise((resolve) => setTimeout(resolve, id * PACE_MS))
      const start = performance.now()
      await dispatch(id)
      return performance.now() - start
    }),
  )
  return latencies.reduce((sum, each) => sum + each) / count
}

/** In instructions a second. */
export async function throughput({ count, ...options }) {
  const dispatch = dispatcher(options)
  const start = performance.now()
  await Promise.all(Array.from({ length: count }, (_, id) => dispatch(id)))
  return (1000 * count) / (performance.now() - start)
}
